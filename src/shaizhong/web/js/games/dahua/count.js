// The cups lift: which dice count, their sum, and who loses and why.
import { parseCall } from "../../lib/calls.js";
import { classes, html } from "../../lib/ui.js";
import { t } from "../../lib/i18n.js";
import { CupArt } from "../../parts/cup.js";
import { Dice } from "../../parts/die.js";
import { WildChip } from "./board.js";
import { Move } from "./call.js";
import { duelsOf, matchNews, reason, whoLoses } from "./game.js";

const [FEW, MANY] = [3, 5];

/** @typedef {{round: import("../../lib/protocol.js").DaHuaRound, wording: import("../../table/context.js").Wording}} Props */

/** @param {number} cups */
export const crowding = (cups) => (cups > MANY ? "many" : cups <= FEW && "few");

/** @param {Props} props */
export function Count({ round, wording }) {
  const { result, last } = round;
  if (!result) return null;
  return html`<div class=${classes("count", crowding(result.cups?.length ?? 0))}>
    ${
      last &&
      html`<div class="claimed">
      <p class="by">${wording.about("board.by", round.caller)}</p>
      <${Move} move=${last} /><${WildChip} round=${round} />
    </div>`
    }
    ${result.cups ? html`<${Hands} duel=${duelsOf(round)[0]} name=${wording.name} />` : html`<${CupArt} />`}
    <${Verdict} round=${round} wording=${wording} />
  </div>`;
}

/** Every cup, as it counts toward one call.
 * @param {{duel: import("../../lib/protocol.js").Duel, name: (player: number) => string}} props */
export function Hands({ duel, name }) {
  const cups = duel.cups ?? [];
  return html`<ul class="hands">
      ${cups.map(
        (cup, place) => html`<${Hand} cup=${cup} place=${place} name=${name(cup.player)}
          called=${parseCall(duel.call)?.face} loser=${cup.player === duel.loser} />`,
      )}
    </ul>
    <p class="sum">${cups.map((cup) => cup.count).join(" + ")} = <b>${duel.count}</b></p>`;
}

/** @param {Props} props */
export function Verdict({ round, wording }) {
  const { isYou } = wording;
  const duels = duelsOf(round);
  // An exact call that is right has no loser and no winner.
  const gains = duels.some((duel) =>
    isYou(duel.loser ? duel.winner : (round.result?.challenger ?? null)),
  );
  const news = matchNews(round, wording);
  return html`<div class=${classes("verdict", gains && !duels.some((duel) => isYou(duel.loser)) && "won")}>
    <h2 class="display">${whoLoses(round, wording).map((line) => html`<span>${line}</span>`)}</h2>
    <p>${reason(round, wording)}</p>
    ${news.length > 0 && html`<p class="match-news">${news.join(" · ")}</p>`}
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
