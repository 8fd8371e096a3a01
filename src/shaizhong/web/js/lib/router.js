// The address bar, changed without reloading. Each open sheet has an entry in the browser's
// history, at the address of the screen beneath it, so that Back closes it.
import { Store } from "./store.js";
import { listen, useEffect, useLayoutEffect, useRef } from "./ui.js";

const base = /** @type {HTMLBaseElement} */ (document.querySelector("base"));
/** The front page's whole address, ending in a slash. Every other address is relative to it. */
export const ROOT = base.href;
// It arrives relative, and must not follow the address bar as that changes.
base.href = ROOT;

/** For a request whose answer holds a link to share: behind a proxy, the server cannot know this. */
export const BASE_QUERY = `base=${encodeURIComponent(ROOT)}`;

/** A screen's path below ROOT, such as "/cup". A static host may have added "/" or "/index.html".
 * @param {{pathname: string}} address */
const pathOf = ({ pathname }) =>
  pathname.slice(new URL(ROOT).pathname.length - 1).replace(/\/(index\.html)?$/, "") || "/";

export const path = new Store(pathOf(location));
export const query = new Store(location.search);

/** What closes each open sheet, lowest first. @type {{current: () => void}[]} */
let sheets = [];
/** Where to go once the sheets' entries are gone. @type {{to: string, replace?: boolean} | undefined} */
let destination;
/** The browser goes back in its own time, and nothing may be pushed meanwhile. */
let goingBack = false;

/** @returns {number} */
const sheetEntries = () => history.state?.sheets ?? 0;

/** @param {number} count */
const closeSheetsAbove = (count) => sheets.splice(count).forEach((close) => close.current());

function readAddress() {
  path.set(pathOf(location));
  query.set(location.search);
}

function updateHistory() {
  if (goingBack) return;
  const spare = sheetEntries() - (destination ? 0 : sheets.length);
  if (spare > 0) {
    goingBack = true;
    return history.go(-spare);
  }
  if (destination) {
    history[destination.replace ? "replaceState" : "pushState"](null, "", destination.to);
    destination = undefined;
    readAddress();
    scrollTo(0, 0);
  }
  while (sheetEntries() < sheets.length) history.pushState({ sheets: sheetEntries() + 1 }, "");
}

/** `to` is relative to ROOT, as a link is. With `replace`, Back does not return here.
 * @param {string} to @param {{replace?: boolean}} [how] */
export function go(to, how) {
  destination = { to, ...how };
  closeSheetsAbove(0);
  updateHistory();
}

/** Has Back call `onClose` for as long as the component is shown. @param {() => void} onClose */
export function useBackToClose(onClose) {
  const close = useRef(onClose);
  close.current = onClose;
  useLayoutEffect(() => {
    // Put off until drawing is done, so that a sheet takes over the entry of one that it replaces.
    sheets.push(close);
    queueMicrotask(updateHistory);
    return () => {
      sheets = sheets.filter((other) => other !== close);
      queueMicrotask(updateHistory);
    };
  }, []);
}

export function followLinks() {
  listen(window, "popstate", () => {
    if (!goingBack) closeSheetsAbove(sheetEntries());
    goingBack = false;
    readAddress();
    updateHistory();
  });
  listen(document, "click", (/** @type {MouseEvent} */ event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (!link?.href.startsWith(ROOT) || link.target || link.download) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const here = pathOf(link) === path.value && [location.search, ""].includes(link.search);
    go(here ? location.href : link.href, { replace: here });
  });
  // A reload closes the sheets, but leaves their entries.
  updateHistory();
}

/** @param {string} title */
export function useTitle(title) {
  useEffect(() => void (document.title = title), [title]);
}
