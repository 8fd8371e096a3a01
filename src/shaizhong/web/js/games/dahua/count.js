// The cups lift: which dice count, their sum, and who loses and why.
import { parseCall } from "../../lib/calls.js";
import { classes, html } from "../../lib/ui.js";
import { t } from "../../lib/i18n.js";
import { CupArt } from "../../parts/cup-art.js";
import { Dice } from "../../parts/die.js";
import { WildChip } from "./board.js";
import { Move } from "./call.js";
import { reason, verdict } from "./wording.js";

const [FEW, MANY] = [3, 5];

/** @param {{round: import("../../lib/protocol.js").DaHuaRound, wording: import("../../table/context.js").Wording}} props */
export function Count({ round, wording }) {
  const { result, last } = round;
  if (!result) return null;
  const cups = result.cups ?? [];
  return html`<div class=${classes("count", cups.length > MANY && "many", cups.length <= FEW && "few")}>
    ${
      last &&
      html`<div class="claimed">
      <p class="by">${wording.about("board.by", round.caller)}</p>
      <${Move} move=${last} /><${WildChip} round=${round} />
    </div>`
    }
    ${
      cups.length
        ? html`<ul class="hands">
            ${cups.map(
              (
                cup,
                place,
              ) => html`<${Hand} cup=${cup} place=${place} name=${wording.name(cup.player)}
              called=${parseCall(last)?.face} loser=${cup.player === result.loser} />`,
            )}
          </ul>
          <p class="sum">${cups.map((cup) => cup.count).join(" + ")} = <b>${result.count}</b></p>`
        : html`<${CupArt} />`
    }
    <div class=${classes("verdict", wording.isYou(result.winner) && "won")}>
      <h2 class="display">${verdict(round, wording)}</h2>
      <p>${reason(round, wording)}</p>
    </div>
  </div>`;
}

/**
 * @param {object} props
 * @param {{dice: number[], matches: boolean[], count: number}} props.cup
 * @param {number} props.place
 * @param {string} props.name
 * @param {number} [props.called] the face that was called
 * @param {boolean} props.loser
 */
function Hand({ cup, place, name, called, loser }) {
  const sorted = cup.dice
    .map((face, i) => ({ face, lit: cup.matches[i] }))
    .sort((a, b) => a.face - b.face);
  const bonus = cup.count - cup.matches.filter(Boolean).length;
  const zeroed = sorted.some(({ face, lit }) => face === called && !lit);
  return html`<li class=${classes("hand", loser && "loser")} style=${{ "--place": place }}>
    <span class="hand-name">
      <bdi>${name}</bdi>
      ${bonus > 0 && html`<em>${t("reveal.bonus", { bonus })}</em>`}
      ${zeroed && html`<em>${t("reveal.zero")}</em>`}
    </span>
    <${Dice} dice=${sorted.map(({ face }) => face)} lit=${sorted.map(({ lit }) => lit)} />
    <b class="hand-count"><span class="visually-hidden">${t("reveal.gives")} </span>${cup.count}</b>
    <${CupArt} />
  </li>`;
}
