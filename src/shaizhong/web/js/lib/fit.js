// For a box that cannot scroll or grow, such as a television's screen.
import { useLayoutEffect, useRef } from "./ui.js";

const SCALES = [1, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.65, 0.6, 0.55, 0.5];

/** By the layout, since an animation may pass the edge for a moment. @param {Element} box */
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
