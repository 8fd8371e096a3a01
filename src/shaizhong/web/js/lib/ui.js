// The one place that knows where Preact and htm are kept.
import htm from "../../vendor/htm.js";
import { h } from "../../vendor/preact.js";

export { createContext, render } from "../../vendor/preact.js";
export {
  useContext,
  useEffect,
  useErrorBoundary,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from "../../vendor/hooks.js";

/** @typedef {import("../../vendor/preact.js").ComponentChildren} Children */
/** @typedef {import("../../vendor/preact.js").FunctionComponent<any>} Component */

export const html = htm.bind(h);

/** Class names, leaving out those switched off. @param {unknown[]} names */
export const classes = (...names) => names.filter(Boolean).join(" ");

/** The whole numbers from `low` to `high`. @param {number} low @param {number} high */
export const range = (low, high) => Array.from({ length: high - low + 1 }, (_, i) => low + i);

/** What a field holds after an event on it. @param {Event} event */
export const valueOf = (event) => /** @type {HTMLInputElement} */ (event.currentTarget).value;

/** A form's handler that keeps the page from reloading. @param {() => unknown} action */
export const submits = (action) => (/** @type {Event} */ event) => {
  event.preventDefault();
  action();
};

/** Listens until the function that it returns is called.
 * @param {EventTarget} target @param {string} type @param {(event: any) => void} listener */
export function listen(target, type, listener) {
  target.addEventListener(type, listener);
  return () => target.removeEventListener(type, listener);
}
