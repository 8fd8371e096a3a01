// Advice during a round.
import { html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { useTable } from "../table/context.js";
import { Explanation } from "./advice.js";
import { useCoach } from "./asking.js";

export function Hint() {
  const { table, you } = useTable();
  const { round } = table;
  const maySpeak = round?.game === "dahua" && (you.actions.length || you.calls.length);
  if (!maySpeak) return html`<p class="aside">${t("error.no_move_to_advise")}</p>`;
  return html`<${HintNow} key="${round.number}/${round.step}" players=${round.players} />`;
}

/** @param {{players: number[]}} props */
function HintNow({ players }) {
  const { table, token, name } = useTable();
  const { answer, standIn } = useCoach(`page/tables/${table.code}/hint`, token);
  if (!answer) return standIn;
  return html`<${Explanation} advice=${answer.advice} names=${players.map(name)} />`;
}
