// A match: the dice that each player has left, who is out, and who has won.
import { signed } from "../../../lib/scores.js";
import { classes, html, range } from "../../../lib/ui.js";
import { t } from "../../../lib/i18n.js";
import { useTable } from "../../../table/context.js";
import { Seats } from "../../../table/seats.js";

/** @typedef {import("../../../lib/protocol.js").Match} Match */

/** @param {Match} match @param {number} player */
export const diceOf = ({ players, dice }, player) => dice[players.indexOf(player)];

/** @param {Match} match */
export const whoIsOut = (match) => match.players.filter((player) => !diceOf(match, player));

/** A square for each die of a full cup, filled while it is held.
 * @param {{held: number, full: number}} props */
export const DiceLeft = ({ held, full }) =>
  html`<span class="dice-left" role="img" aria-label=${t("match.dice_left", { count: held })}>
    ${range(1, full).map((die) => html`<i class=${classes(die <= held && "held")} />`)}
  </span>`;

/** Where a finished round leaves its match.
 * @param {{round: import("../../../lib/protocol.js").DaHuaRound}} props */
export function MatchStanding({ round }) {
  const { table } = useTable();
  const { match: before } = round;
  const after = round.void ? round === table.round && table.match : round.match_after;
  if (!before || !after) return null;
  /** @param {number} id */
  const line = (id) => {
    if (id === after.winner) return html`<b>${t("match.winner")}</b>`;
    if (!diceOf(after, id)) return html`<small>${t("match.out")}</small>`;
    const change = round.void ? 0 : diceOf(after, id) - diceOf(before, id);
    return (
      change !== 0 && html`<b class=${change > 0 ? "gained" : "dropped"}>${signed(change)}</b>`
    );
  };
  return html`<${Seats} class="standing" players=${after.players} out=${whoIsOut(after)}
    awaited=${[after.winner]} line=${line}
    mark=${(/** @type {number} */ id) => html`<${DiceLeft} held=${diceOf(after, id)} full=${Number(round.options.dice)} />`} />`;
}
