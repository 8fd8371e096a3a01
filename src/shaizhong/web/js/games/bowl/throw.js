// A throw's name and what came of it: large for the latest, a line each for the rest.
import { html } from "../../lib/ui.js";
import { script, t } from "../../lib/i18n.js";
import { Dice } from "../../parts/die.js";
import { useTable } from "../../table/context.js";
import { characters, gloss, outcome } from "./game.js";

/** @typedef {import("../../lib/protocol.js").BowlRound} BowlRound */
/** @typedef {import("../../lib/protocol.js").Throw} Throw */

/** @param {{thrown: import("../../lib/protocol.js").Worth}} props */
export function ThrowName({ thrown: { name, kind } }) {
  if (!name) return html`<b class="throw-name plain">${t(`kind.${kind}`)}</b>`;
  return html`<b class="throw-name" lang=${script()}>${characters(name)}</b>
    <span class="pinyin" lang="zh-Latn">${name.pinyin}</span>
    <span class="gloss">${gloss(name)}</span>`;
}

/** @param {{auto: boolean}} props */
const Auto = ({ auto }) => auto && html` <em class="auto">${t("trail.auto")}</em>`;

/** @param {{round: BowlRound, thrown: Throw}} props */
export function LatestThrow({ round, thrown }) {
  const view = useTable();
  const tone = thrown.won ? "good" : thrown.lost ? "bad" : "";
  return html`<div class="latest">
    <p class="by">${view.about("throw.by", thrown.player)}<${Auto} auto=${thrown.auto} /></p>
    <${ThrowName} thrown=${thrown} />
    <p class="outcome ${tone}">${outcome(thrown, round, view).join(" · ")}</p>
  </div>`;
}

/** @param {{round: BowlRound, throws: Throw[]}} props */
export function ThrowLog({ round, throws }) {
  const view = useTable();
  return html`<ol class="throw-log rows">
    ${throws.map(
      (thrown) => html`<li key=${thrown.step}>
        <${Dice} dice=${thrown.dice} />
        <span>
          <bdi>${view.name(thrown.player)}</bdi><${Auto} auto=${thrown.auto} />
          ${thrown.name && html` <b lang=${script()}>${characters(thrown.name)}</b>`}
          ${thrown.name && html`<small>${gloss(thrown.name)}</small>`}
          <small>${outcome(thrown, round, view).join(" · ")}</small>
        </span>
      </li>`,
    )}
  </ol>`;
}
