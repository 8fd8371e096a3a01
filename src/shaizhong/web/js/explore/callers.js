// Which hands make each move: a column for each number of dice held toward the call.
import { percent } from "../coach/wording.js";
import { Move } from "../games/dahua/call.js";
import { parseCall } from "../lib/calls.js";
import { classes, html } from "../lib/ui.js";
import { list, t } from "../lib/i18n.js";
import { Dice } from "../parts/die.js";
import { facesOf, HandLink, Row, SLIGHT } from "./hands.js";

/** @typedef {import("./answers.js").Callers} Behind */

/** @param {import("./screen.js").Props} props */
export function Callers({ position, place }) {
  const { other_cup: other, moves } = position;
  return html`<small>${t("explorer.callers_note")}</small>
    ${
      other &&
      html`<div class="panel other-cup">
      <h3>${t("explorer.other_cup")}</h3>
      <${Row} position=${position} name="other" summary=${html`<${Holdings} ...${other} />`}>
        ${other.hands.map(({ of, share }) => html`<p class="hand-link"><${Dice} dice=${facesOf(of)} />${percent(share)}</p>`)}
      <//>
    </div>
    <h3>${t("explorer.callers")}</h3>`
    }
    <div class="rows">
      ${moves.map(
        (
          each,
        ) => html`<${Row} position=${position} name=${each.move} summary=${html`<${Holdings} ...${each} often />`}>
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
