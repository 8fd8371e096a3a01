// The middle of a screen. It takes the height that is left, and sizes what stands on it to fit.
import { classes, html } from "../lib/ui.js";

/** `fit` is from `useFit`, for words whose length the style sheet cannot foresee.
 * @param {{class?: string, fit?: object, children: import("../lib/ui.js").Children}} props */
export const Stage = ({ class: extra, fit, children }) =>
  html`<div class="stage"><div ref=${fit} class=${classes("stage-set", extra)}>${children}</div></div>`;
