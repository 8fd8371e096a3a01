// What every hand does in a position: by the kind of hand, and by the hands behind each move.
import { useCoach } from "../coach/asking.js";
import { percent } from "../coach/wording.js";
import { Move } from "../games/dahua/call.js";
import { parseCall } from "../lib/calls.js";
import { list, t } from "../lib/i18n.js";
import { recall, remember } from "../lib/store.js";
import { classes, html, useState } from "../lib/ui.js";
import { Dice } from "../parts/die.js";
import { addressOf, queryOf } from "./address.js";

/** @typedef {import("./answers.js").Exploration} Exploration */
/** @typedef {import("./answers.js").Share} Share */
/** @typedef {import("./answers.js").Callers} Behind */
/** @typedef {import("./address.js").Place} Place */
/** @typedef {import("../lib/ui.js").Children} Children */

/** A share that is smaller than this gets no figure. */
export const SLIGHT = 0.005;
/** A piece of a bar has room for its figure from this share up. */
const ROOM_FOR_FIGURE = 0.13;
const UNFOLDED_KEPT = 30;

/** @param {Place} place @returns {{answer?: Exploration, standIn: Children}} */
export const useExploration = (place) => useCoach(`page/explore?${queryOf(place)}`);

/** @param {string} dice */
export const facesOf = (dice) => [...dice].map(Number);

/** @param {Exploration} position @param {string} dice in any order */
export function handWith({ hands }, dice) {
  const sorted = [...dice].sort().join("");
  return hands.find((hand) => hand.dice === sorted);
}

/** @param {{position: Exploration, place: Place}} props */
export function Kinds({ position, place }) {
  const everywhere = [position, ...position.kinds].flatMap(({ sorts }) =>
    sorts.map(({ of }) => of),
  );
  return html`<div class="panel all-hands">
      <b>${t("explorer.all_hands")}</b>
      <${Bar} sorts=${position.sorts} />
      <ul class="legend">
        ${[...new Set(everywhere)].map((sort) => html`<li><i class="sort ${sort}" />${t(`explorer.sort.${sort}`)}</li>`)}
      </ul>
    </div>
    <div class="rows">
      ${position.kinds.map(
        (
          kind,
        ) => html`<${Row} place=${place} name=${kind.traits.join()} summary=${html`<${Kind} ...${kind} />`}>
          ${kind.hands.map(
            (dice) => html`<${HandLink} place=${place} dice=${dice}>
              <${Mix} moves=${handWith(position, dice)?.moves} most=${2} />
            <//>`,
          )}
        <//>`,
      )}
    </div>
    <small>${t("explorer.kinds_note")}</small>`;
}

/** @param {import("./answers.js").Kind} props */
const Kind = ({ traits: [main, ...others], reach, sorts, moves, hands: [commonest], lit }) =>
  html`<span class="hand-kind">
    <span>${t(main)}<small>${[...others.map((trait) => t(trait)), t("explorer.of_hands", { share: percent(reach) })].join(" · ")}</small></span>
    <${Dice} dice=${facesOf(commonest)} lit=${lit} />
    <${Bar} sorts=${sorts} />
    <${Mix} moves=${moves} most=${3} />
  </span>`;

/** Each sort has a pattern of its own besides its colour. @param {{sorts: Share[]}} props */
const Bar = ({ sorts }) =>
  html`<span class="sorts" role="img"
    aria-label=${list(sorts.map(({ of, share }) => `${t(`explorer.sort.${of}`)} ${percent(share)}`))}>
    ${sorts.map(
      ({ of, share }) => html`<span class="sort ${of}" style=${{ width: `${100 * share}%` }}>
        ${share >= ROOM_FOR_FIGURE && html`<b>${share >= 3 * ROOM_FOR_FIGURE && `${t(`explorer.sort.${of}`)} `}${percent(share)}</b>`}
      </span>`,
    )}
  </span>`;

/** @param {{position: Exploration, place: Place}} props */
export function Callers({ position, place }) {
  const { other_cup: other, moves } = position;
  return html`<small>${t("explorer.callers_note")}</small>
    ${
      other &&
      html`<div class="panel other-cup">
      <h3>${t("explorer.other_cup")}</h3>
      <${Row} place=${place} name="other" summary=${html`<${Holdings} ...${other} />`}>
        ${other.hands.map(({ of, share }) => html`<p class="hand-link"><${Dice} dice=${facesOf(of)} />${percent(share)}</p>`)}
      <//>
    </div>
    <h3>${t("explorer.callers")}</h3>`
    }
    <div class="rows">
      ${moves.map(
        (
          each,
        ) => html`<${Row} place=${place} name=${each.move} summary=${html`<${Holdings} ...${each} often />`}>
          ${each.hands.map(({ of, share }) => html`<${HandLink} place=${place} dice=${of}>${percent(share)}<//>`)}
        <//>`,
      )}
    </div>`;
}

/** With `often`, it also says how often the move is made. @param {Behind & {often?: boolean}} props */
function Holdings({ move, share, holdings, honest_from, often }) {
  const bluffs = holdings.slice(0, honest_from).reduce((sum, part) => sum + part, 0);
  const sort = parseCall(move) ? "honest" : move.replace(" ", "_");
  const tallest = Math.max(...holdings, 0.5);
  const said = holdings.flatMap((part, count) =>
    part < SLIGHT ? [] : t("explorer.held", { count, share: percent(part) }),
  );
  return html`<span class="behind">
      <${Move} move=${move} />
      ${often && html`<small>${t("explorer.of_the_time", { share: percent(share) })}</small>`}
      ${bluffs >= SLIGHT && html`<small>${t("explorer.bluffs", { share: percent(bluffs) })}</small>`}
    </span>
    <span class="columns" role="img" aria-label=${list(said)}>
      ${holdings.map(
        (part, count) => html`<span>
          ${part >= SLIGHT && html`<small>${percent(part)}</small>`}
          <i class=${classes("sort", count < honest_from ? "bluff" : sort)}
            style=${{ "--part": part / tallest }} />
          <b>${count}</b>
        </span>`,
      )}
    </span>`;
}

/** The commonest few of some moves. @param {{moves: Share[], most: number}} props */
const Mix = ({ moves, most }) =>
  html`<span class="mix">
    ${moves.slice(0, most).map(({ of, share }) => html`<span><${Move} move=${of} /> ${percent(share)}</span>`)}
    ${moves.length > most && html`<span aria-hidden="true">…</span>`}
  </span>`;

/** @param {{place: Place, dice: string, children: Children}} props */
const HandLink = ({ place, dice, children }) =>
  html`<a class="hand-link" href=${addressOf({ ...place, view: "hand", dice })}>
    <${Dice} dice=${facesOf(dice)} />${children}
  </a>`;

/** @returns {string[]} */
const unfolded = () => recall("unfolded-rows", [], "sessionStorage");

/** It is as it was left, after Back or a reload.
 * @param {{place: Place, name: string, summary: Children, children: Children}} props */
function Row({ place, name, summary, children }) {
  const id = `${queryOf(place)}/${name}`;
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
