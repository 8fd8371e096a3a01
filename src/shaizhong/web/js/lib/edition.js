// Keeps the page at the server's edition, so that one that outlives an upgrade reloads itself, and
// decides when the service worker may download that edition's offline copy.
import { path } from "./router.js";
import { Store } from "./store.js";
import { listen } from "./ui.js";

/** The folder of this edition's files, `static/EDITION/`. */
export const STATIC = new URL("../..", import.meta.url).href;
const EDITION = STATIC.split("/").at(-2);

/** False on the site that `shaizhong site` writes, which must show nothing that needs a server. */
export const HAS_SERVER = !document.querySelector("meta[name=static-site]");

/** The server is out of reach, and the service worker stands in for it. */
export const offline = new Store(false);

const AGAIN_MS = { current: 60_000, unreachable: 5000, stale: 1000 };
const PATIENCE_MS = 5000;
/** How long a reload waits after each of these. */
const QUIET_MS = { input: 10_000, pointerdown: 2000 };
/** Two editions may share an address for a while, and must not set the page spinning. */
const BETWEEN_RELOADS_MS = 5000;

let timer = 0;
let checks = 0;
let quietAt = 0;
/** At a table, whether a command has yet to be answered. @type {(() => boolean) | undefined} */
let tableIsBusy;

/** @returns {Promise<string | undefined>} */
const servedEdition = () =>
  fetch("page/edition", { cache: "no-store" })
    .then((answer) => (answer.ok ? answer.json() : undefined))
    .catch(() => undefined);

function mayReload() {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const earliest = Math.max(quietAt, arrival?.type === "reload" ? BETWEEN_RELOADS_MS : 0);
  return performance.now() >= earliest && !tableIsBusy?.();
}

export async function checkEdition() {
  const check = ++checks;
  // Silence counts as no server, but an answer counts however late it comes.
  const silence = setTimeout(() => check === checks && actOn(undefined), PATIENCE_MS);
  const served = await servedEdition();
  clearTimeout(silence);
  if (served || check === checks) actOn(served);
}

/** @param {string | undefined} served */
function actOn(served) {
  const worker = navigator.serviceWorker?.controller;
  const isOffline = Boolean(worker && !served);
  if (isOffline !== offline.value) offline.set(isOffline);

  const state = served === EDITION ? "current" : served ? "stale" : "unreachable";
  if (state === "stale") worker?.postMessage({ served });
  if (state === "stale" && mayReload()) return location.reload();
  clearTimeout(timer);
  // An upgrade drops a table's socket, which checks on its return.
  const isDue = () => state === "stale" || !(document.hidden || (tableIsBusy && served));
  timer = setTimeout(() => isDue() && checkEdition(), AGAIN_MS[state]);
}

/** Puts off any reload while `isBusy`, until the function that it returns is called.
 * @param {() => boolean} isBusy */
export function noteConnection(isBusy) {
  tableIsBusy = isBusy;
  return () => void (tableIsBusy === isBusy && (tableIsBusy = undefined));
}

export function followEdition() {
  for (const [type, wait] of Object.entries(QUIET_MS)) {
    listen(document, type, () => (quietAt = Math.max(quietAt, performance.now() + wait)));
  }
  // A screen that has only just opened has nothing to lose.
  path.follow(() => {
    quietAt = 0;
    checkEdition();
  });
  listen(document, "visibilitychange", () => document.hidden || checkEdition());
  listen(window, "online", checkEdition);
  listen(window, "offline", checkEdition);
  checkEdition();
}

/** True at a table while no round is in play, when a download gets in nobody's way. */
export const tableIsIdle = new Store(false);

/** Long enough for a screen to load, or for its visitor to leave for a table. */
const IDLE_MS = 3000;
/** A quick tunnel's address lasts one evening, so its guests have no use for a copy. */
const IS_LASTING = !location.hostname.includes(".trycloudflare.com");

function wantsCopy() {
  if (matchMedia("(display-mode: standalone)").matches) return true;
  if (/** @type {any} */ (navigator).connection?.saveData) return false;
  return !path.value.startsWith("/t/") || (IS_LASTING && tableIsIdle.value);
}

/** A download that fails changes nothing, and is tried again on the next screen. */
const storeCopy = () =>
  navigator.serviceWorker
    .register("service-worker.js")
    .then((registration) => registration.update())
    .catch(() => {});

export function keepOffline() {
  let waiting = 0;
  const storeWhenIdle = () => {
    clearTimeout(waiting);
    waiting = setTimeout(() => wantsCopy() && storeCopy(), IDLE_MS);
  };
  path.follow(storeWhenIdle);
  offline.follow(storeWhenIdle);
  tableIsIdle.follow(() => navigator.serviceWorker.controller || storeWhenIdle());
  listen(window, "appinstalled", storeCopy);
  // Another tab may have brought an upgrade, and this one's files are gone with it.
  listen(navigator.serviceWorker, "controllerchange", checkEdition);
  storeWhenIdle();
}
