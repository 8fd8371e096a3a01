// How a finished old game came out.
import { html } from "../../lib/ui.js";
import { t } from "../../lib/i18n.js";
import { Standings } from "../../table/tally.js";
import { ThrowLog } from "./throw.js";
import { scoresWithAnte } from "./wording.js";

/** @typedef {import("../../lib/protocol.js").BowlRound} BowlRound */

/** @param {{round: BowlRound}} props */
export const FinalStandings = ({ round }) =>
  html`<${Standings} game=${round.game} rows=${scoresWithAnte(round)} />
    ${round.pot !== null && html`<p class="aside">${t("bowl.pot_left", { pot: round.pot })}</p>`}`;

/** @param {{round: BowlRound}} props */
export const Recap = ({ round }) =>
  html`${!round.void && html`<${FinalStandings} round=${round} />`}
    <${ThrowLog} round=${round} throws=${round.throws} />`;
