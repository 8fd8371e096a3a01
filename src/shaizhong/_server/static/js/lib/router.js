// The address bar, changed without reloading.
import { Store } from "./store.js";
import { listen, useEffect } from "./ui.js";

export const path = new Store(location.pathname);

/** @param {string} to */
export function go(to) {
  history.pushState(null, "", to);
  path.set(location.pathname);
  scrollTo(0, 0);
}

export function followLinks() {
  listen(window, "popstate", () => path.set(location.pathname));
  listen(document, "click", (/** @type {MouseEvent} */ event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (!link || link.origin !== location.origin || link.target || link.download) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.pathname);
  });
}

/** @param {string} title */
export function useTitle(title) {
  useEffect(() => void (document.title = title), [title]);
}
