// The seats of a round in play, with their dice and the way that play is going.
import { classes, html } from "../../../lib/ui.js";
import { t } from "../../../lib/i18n.js";
import { useTable } from "../../../table/context.js";
import { Seats } from "../../../table/seats.js";
import { DiceLeft, diceOf, whoIsOut } from "./match.js";

/** @typedef {import("../../../lib/protocol.js").DaHuaRound} DaHuaRound */

/** The table cannot hear the reversals of a round that is called aloud. @param {DaHuaRound} round */
export const canTurnRound = ({ options, players, spoken }) =>
  options.reverse === "yes" && players.length > 2 && !spoken;

/** @param {{round: DaHuaRound, line: (id: number) => import("../../../lib/ui.js").Children}} props */
export function VariantSeats({ round, line }) {
  const { match, awaited } = round;
  // The arrows take room, so the seats are crowded sooner.
  const isCrowded = (match ?? round).players.length > 3;
  const way =
    canTurnRound(round) &&
    classes("directed", round.reversals % 2 && "backward", isCrowded && "crowded");
  if (!match)
    return html`<${Seats} class=${way} players=${round.players} awaited=${awaited} line=${line} />`;
  return html`<${Seats} class=${way} players=${match.players} out=${whoIsOut(match)} awaited=${awaited}
    line=${(/** @type {number} */ id) => (diceOf(match, id) ? line(id) : html`<small>${t("match.out")}</small>`)}
    mark=${(/** @type {number} */ id) => html`<${DiceLeft} held=${diceOf(match, id)} full=${Number(round.options.dice)} />`} />`;
}

/** One line on what is special about this round. @param {{round: DaHuaRound}} props */
export function RoundNotice({ round }) {
  const { table, amount } = useTable();
  const { match, reversals } = round;
  const way = t(reversals % 2 ? "direction.backward" : "direction.forward");
  const notes = [
    match?.palifico && t("match.palifico"),
    match && !match.palifico && t("match.in_play", { count: match.dice.reduce((a, b) => a + b) }),
    canTurnRound(round) && way,
    reversals > 0 && t("direction.extra", { amount: amount(reversals, round.unit) }),
    match?.rounds && table.settings.spoken && !round.spoken && t("match.on_phones"),
  ].filter(Boolean);
  if (!notes.length) return null;
  const stress = match?.palifico ? "palifico" : reversals % 2 ? "backward" : "";
  return html`<p class="round-notice ${stress}">${notes.join(" · ")}</p>`;
}
