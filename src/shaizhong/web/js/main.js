// The entry point: loads the words, then draws the screen for the current address.
import { wakeOnTouch } from "./lib/device.js";
import { followEdition, HAS_SERVER, keepOffline, offline } from "./lib/edition.js";
import { Failed } from "./lib/lazy.js";
import { Notices } from "./lib/notices.js";
import { prefs, useStore } from "./lib/store.js";
import { followLinks, path } from "./lib/router.js";
import { ignoreStrayTaps } from "./lib/stray-taps.js";
import { restoredSeats, syncSeats, tidyCode, tokenFor } from "./lib/tokens.js";
import { html, listen, render, useErrorBoundary, useLayoutEffect } from "./lib/ui.js";
import { loadWords, t, words } from "./lib/i18n.js";
import { screenAt } from "./routes.js";

const RETRY_MS = 2000;

function App() {
  // Everything is drawn afresh when the language, the seats or a preference changes.
  useStore(words);
  useStore(restoredSeats);
  const { light } = useStore(prefs);
  const address = useStore(path);
  const [crash] = useErrorBoundary(console.error);
  useLayoutEffect(() => void document.documentElement.classList.toggle("light", light), [light]);
  if (crash) return html`<main><${Failed} reason=${t("app.crashed")} /></main>`;
  const { Screen, props } = screenAt(address);
  return html`<${Screen} key=${address} ...${props} /><${Notices} />`;
}

/** A table must wait for its lost token, or it would be given a new one. The big screen uses none. */
function restoreSeats() {
  if (!HAS_SERVER || path.value.endsWith("/tv")) return undefined;
  const restoring = syncSeats();
  return path.value.startsWith("/t/") && !tokenFor(tidyCode(path.value)) ? restoring : undefined;
}

function start() {
  Promise.all([loadWords(), restoreSeats()]).then(
    () => render(html`<${App} />`, /** @type {Element} */ (document.getElementById("app"))),
    () => setTimeout(start, RETRY_MS),
  );
}

function offerInstalling() {
  // With no service worker, as on plain http, an installed copy would only lose its seats.
  if (!navigator.serviceWorker) return document.querySelector("[rel=manifest]")?.remove();
  keepOffline();
  // A language chosen offline lacks the words of screens that need the server.
  offline.follow((isOffline) => isOffline || loadWords().catch(() => {}));
}

/** A fold that is opened at the foot of the screen would seem to hold nothing. */
function showOpenedFolds() {
  listen(document, "click", ({ target }) => {
    const fold = target.closest("details:not([open]) > summary")?.parentElement;
    if (fold) requestAnimationFrame(() => fold.scrollIntoView({ block: "nearest" }));
  });
}

ignoreStrayTaps();
showOpenedFolds();
followEdition();
offerInstalling();
followLinks();
wakeOnTouch();
start();
