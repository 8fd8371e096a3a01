// The middle of a screen, which takes the height that is left and sizes its contents to fit.
import { classes, html, useLayoutEffect, useRef } from "../lib/ui.js";

/** `fit` is from `useFit`, for words whose length the style sheet cannot foresee.
 * @param {{class?: string, fit?: object, children: import("../lib/ui.js").Children}} props */
export const Stage = ({ class: extra, fit, children }) =>
  html`<div class="stage"><div ref=${fit} class=${classes("stage-set", extra)}>${children}</div></div>`;

const SCALES = [1, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.65, 0.6, 0.55, 0.5];

/** Whether a box holds its children, by the layout, which animations do not move.
 * @param {Element} box */
function holdsAll(box) {
  const last = /** @type {HTMLElement | null} */ (box.lastElementChild);
  return !last || last.offsetTop + last.offsetHeight <= box.clientHeight + 1;
}

/** A ref for a positioned box. Its `--fit` is kept at the largest scale at which nothing spills from
 * it, or from a `.scroll` within it. The style sheet says what that scales. */
export function useFit() {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    const box = /** @type {HTMLElement} */ (ref.current);
    const fit = () =>
      SCALES.some((scale) => {
        box.style.setProperty("--fit", String(scale));
        return [box, ...box.querySelectorAll(".scroll")].every(holdsAll);
      });
    const [resizes, changes] = [new ResizeObserver(fit), new MutationObserver(fit)];
    resizes.observe(box);
    changes.observe(box, { subtree: true, childList: true, characterData: true });
    return () => [resizes, changes].forEach((observer) => observer.disconnect());
  }, []);
  return ref;
}
