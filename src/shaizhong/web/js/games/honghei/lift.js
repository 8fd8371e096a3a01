// The cups lift: which dice go, and how many each player has left.
import { t } from "../../lib/i18n.js";
import { classes, html } from "../../lib/ui.js";
import { CupArt } from "../../parts/cup-art.js";
import { Dice } from "../../parts/die.js";
import { useTable } from "../../table/context.js";
import { picked, verdict } from "./game.js";

/** @typedef {import("../../lib/protocol.js").HongHeiRound} Round */

const MANY = 5;

/** @param {{round: Round, lift: Round["lifts"][number]}} props */
export function Lift({ round, lift }) {
  const view = useTable();
  const faces = round.picks[lift.move];
  const isLast = lift.cups.some(({ left }) => !left);
  return html`<div class=${classes("count lift", lift.cups.length > MANY && "many")}>
    <p class="claimed">
      <b>${picked(lift, view)}</b><${Dice} dice=${faces} />
      ${lift.auto && html`<em class="auto">${t("trail.auto")}</em>`}
    </p>
    <ul class="hands">
      ${lift.cups.map(({ player, dice, left }, place) => {
        const sorted = [...dice].sort();
        return html`<li class=${classes("hand", !left && "loser")} style=${{ "--place": place }}>
          <span class="hand-name"><bdi>${view.name(player)}</bdi></span>
          <${Dice} dice=${sorted} lit=${sorted.map((face) => !faces.includes(face))} />
          <b class="hand-count" role="img" aria-label=${t("honghei.left", { count: left })}>${left}</b>
          <${CupArt} />
        </li>`;
      })}
    </ul>
    ${
      isLast &&
      html`<div class=${classes("verdict", !lift.cups.some(({ player, left }) => !left && view.isYou(player)) && "won")}>
      <h2 class="display">${verdict(round, view)}</h2><p>${t("honghei.no_dice")}</p>
    </div>`
    }
  </div>`;
}

/** A finished round: its last lift, or with `whole` every one. @param {{round: Round, whole?: boolean}} props */
export function Recap({ round, whole = true }) {
  if (round.void) {
    return html`<h2 class="display void-notice">${t("round.void", { number: round.ordinal })}</h2>`;
  }
  return round.lifts
    .slice(whole ? 0 : -1)
    .map((lift) => html`<${Lift} round=${round} lift=${lift} />`);
}
