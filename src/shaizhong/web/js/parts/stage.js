// The middle of a screen. It takes the height that is left, and sizes what stands on it to fit.
import { classes, html } from "../lib/ui.js";

/** @param {{class?: string, children: import("../lib/ui.js").Children}} props */
export const Stage = ({ class: extra, children }) =>
  html`<div class="stage"><div class=${classes("stage-set", extra)}>${children}</div></div>`;
