// How a finished old game came out.
import { html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { net, scoresWithAnte, signed, Standings } from "../table/tally.js";

/** @typedef {import("../lib/protocol.js").BowlRound} BowlRound */

/** Who did best: by the net where there is a pot, else by what was won.
 * @param {BowlRound} round @param {import("../table/context.js").Wording} wording */
export function leaders(round, { name, amount }) {
  const rows = scoresWithAnte(round);
  const measure = round.pot === null ? (/** @type {{won: number}} */ row) => row.won : net;
  const count = Math.max(...rows.map(measure));
  const names = rows.filter((row) => measure(row) === count).map((row) => name(row.player));
  if (round.pot === null) {
    return count
      ? t("bowl.won_most", { names, amount: amount(count, round.unit) })
      : t("bowl.nobody_won");
  }
  return t("bowl.ahead", { names, net: signed(count) });
}

/** @param {{round: BowlRound}} props */
export const FinalStandings = ({ round }) =>
  html`<${Standings} game=${round.game} rows=${scoresWithAnte(round)} />
    ${round.pot !== null && html`<p class="aside">${t("bowl.pot_left", { pot: round.pot })}</p>`}`;
