// The icons, each one SVG path, and a button that shows only an icon.
import { html } from "../lib/ui.js";

const PATHS = {
  back: "M15 5l-7 7 7 7",
  close: "M6 6l12 12M18 6L6 18",
  menu: "M4 7h16M4 12h16M4 17h16",
  up: "M6 15l6-6 6 6",
  down: "M6 9l6 6 6-6",
  next: "M9 5l7 7-7 7",
  cap: "M2 9l10-5 10 5-10 5zM6 11v5q6 5 12 0v-5M22 9v6",
  eye: "M2 12q10-13 20 0q-10 13-20 0zM12 9.5a2.5 2.5 0 1 0 .01 0",
  book: "M12 6q-4-3-9-1v14q5-2 9 1q4-3 9-1V5q-5-2-9 1v14",
  qr: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2M20 14v6h-6",
  people: "M9 4a3.5 3.5 0 1 0 .01 0M2 20q0-6 7-6t7 6M16 4q5 3.5 0 7M19 14q3 1.5 3 6",
  sliders: "M4 7h16M4 17h16M9 4v6M15 14v6",
  tally: "M5 20v-8M12 20V4M19 20V9",
  clock: "M12 3a9 9 0 1 0 .01 0M12 7v5l3 3",
  speaker: "M4 9v6h4l5 4V5L8 9zM17 8q3.5 4 0 8",
  keyboard: "M3 6h18v12H3zM7 10h.1M12 10h.1M17 10h.1M8 14h8",
  tv: "M3 5h18v12H3zM8 21h8",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  door: "M10 4H5v16h5M10 12h11M17 8l4 4-4 4",
  moon: "M20 14A8.5 8.5 0 1 1 10 4a7 7 0 0 0 10 10z",
  undo: "M8 5L4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11h-4",
  cup: "M5 18L7.5 6q4.5-3 9 0L19 18zM2 21h20",
  bowl: "M2 9h20q-1 8-7 9v2H9v-2q-6-1-7-9z",
  home: "M3 11l9-8 9 8M6 9v11h12V9",
  bot: "M5 8h14v11H5zM12 8V4M9 13h.1M15 13h.1",
  globe: "M12 3a9 9 0 1 0 .01 0M3 12h18M12 3q-8 9 0 18q8-9 0-18",
  bulb: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 21h4",
  pen: "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
  away: "M12 3a9 9 0 1 0 .01 0M6 6l12 12",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {{name: IconName}} props */
export const Icon = ({ name }) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;

/** @param {{icon: IconName, label: string, onClick: () => void, disabled?: boolean}} props */
export const IconButton = ({ icon, label, ...rest }) =>
  html`<button type="button" class="icon-button" aria-label=${label} title=${label} ...${rest}>
    <${Icon} name=${icon} />
  </button>`;
