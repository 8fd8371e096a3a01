// Single hands in a position, and the rows that unfold to list some.
import { percent } from "../coach/wording.js";
import { Move } from "../games/dahua/call.js";
import { recall, remember } from "../lib/store.js";
import { html, useState } from "../lib/ui.js";
import { Dice } from "../parts/die.js";
import { addressOf } from "./address.js";

/** A share that is smaller than this gets no figure. */
export const SLIGHT = 0.005;

/** @typedef {import("./answers.js").Exploration} Exploration */
/** @typedef {import("../lib/ui.js").Children} Children */

const UNFOLDED_KEPT = 30;

/** @param {string} dice */
export const facesOf = (dice) => [...dice].map(Number);

/** @param {Exploration} position @param {string} dice in any order */
export function handWith({ hands }, dice) {
  const sorted = [...dice].sort().join("");
  return hands.find((hand) => hand.dice === sorted);
}

/** @param {Exploration} position @param {import("./answers.js").Hand} hand @param {string} move */
export const winOf = ({ legal }, hand, move) => hand.win[legal.indexOf(move)] / 1000;

/** The commonest few of some moves. @param {{moves: import("./answers.js").Share[], most: number}} props */
export const Mix = ({ moves, most }) =>
  html`<span class="mix">
    ${moves.slice(0, most).map(({ of, share }) => html`<span><${Move} move=${of} /> ${percent(share)}</span>`)}
    ${moves.length > most && html`<span aria-hidden="true">…</span>`}
  </span>`;

/** @param {{place: import("./address.js").Place, dice: string, children: Children}} props */
export const HandLink = ({ place, dice, children }) =>
  html`<a class="hand-link" href=${addressOf({ ...place, view: "hand", dice })}>
    <${Dice} dice=${facesOf(dice)} />${children}
  </a>`;

/** @returns {string[]} */
const unfolded = () => recall("unfolded-rows", [], "sessionStorage");

/** It is as it was left, after Back or a reload.
 * @param {{position: Exploration, name: string, summary: Children, children: Children}} props */
export function Row({ position: { rules, calls }, name, summary, children }) {
  const id = `${rules}/${calls}/${name}`;
  const [open, setOpen] = useState(() => unfolded().includes(id));
  const toggled = (/** @type {Event} */ event) => {
    const { open } = /** @type {HTMLDetailsElement} */ (event.currentTarget);
    const others = unfolded().filter((other) => other !== id);
    remember(
      "unfolded-rows",
      (open ? [...others, id] : others).slice(-UNFOLDED_KEPT),
      "sessionStorage",
    );
    setOpen(open);
  };
  return html`<details class="fold" data-row=${name} open=${open} onToggle=${toggled}>
    <summary>${summary}</summary>
    ${open && html`<div class="hand-list">${children}</div>`}
  </details>`;
}
