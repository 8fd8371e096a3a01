// Chinese dice: one big red pip for the 1, a red 4, and the rest in blue.
import { classes, html } from "../lib/ui.js";
import { list } from "../lib/i18n.js";

/** Each face's pip radius, then its centres, on a square of 100. */
// prettier-ignore
const FACES = [
  [23, 50,50],
  [12.5, 50,29, 50,71],
  [10.5, 27,27, 50,50, 73,73],
  [12.5, 31,31, 69,31, 31,69, 69,69],
  [10, 27,27, 73,27, 50,50, 27,73, 73,73],
  [9.5, 33,25, 33,50, 33,75, 67,25, 67,50, 67,75],
];

const PIPS = FACES.map(([r, ...centres]) =>
  centres
    .filter((_, i) => i % 2 === 0)
    .map((x, i) => `M${x - r} ${centres[2 * i + 1]}a${r} ${r} 0 1 0 0-.01z`)
    .join(""),
);

/** Drawn only: whatever holds a die says in words what it shows.
 * @param {{face: number, class?: string}} props */
export const Die = ({ face, class: extra }) =>
  html`<svg class=${classes("die", extra)} data-face=${face} viewBox="0 0 100 106" aria-hidden="true">
    <rect class="die-edge" y="6" width="100" height="100" rx="22" />
    <rect class="die-top" width="100" height="100" rx="22" />
    <path class=${face === 1 || face === 4 ? "pips red" : "pips"} d=${PIPS[face - 1]} />
  </svg>`;

/** @param {number[]} dice */
export const diceText = (dice) => list(dice.map(String));

/** A row of dice. With `lit`, those that count stand out.
 * @param {{dice: number[], lit?: boolean[], class?: string}} props */
export const Dice = ({ dice, lit, class: extra }) =>
  html`<span class=${classes("dice", extra)} role="img" aria-label=${diceText(dice)}>
    ${dice.map((face, i) => html`<${Die} face=${face} class=${lit && (lit[i] ? "lit" : "dim")} />`)}
  </span>`;
