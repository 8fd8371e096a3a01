// The coach's buttons and notices at a table. This alone of the coach comes with the first load.
import { useJson } from "../lib/lazy.js";
import { html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Icon, IconButton } from "../parts/icon.js";
import { useTable } from "../table/context.js";

/** @typedef {import("../lib/protocol.js").DaHuaRound} DaHuaRound */

/** The server has the last word on who may ask. @param {{round: DaHuaRound}} props */
export function HintButton({ round }) {
  const { you, seated, player, show } = useTable();
  const others = [...round.players, ...seated.map(({ id }) => id)];
  const alone = others.every((id) => id === you.player || player(id)?.bot);
  if (!alone && !round.hints) return null;
  return html`<${IconButton} icon="bulb" label=${t("sheet.hint")} onClick=${() => show("hint")}
    disabled=${!you.actions.length && !you.calls.length} />`;
}

/** Everybody sees that hints are on, the big screen too. */
export const HintsChip = () =>
  useTable().table.round?.hints &&
  html`<p class="wild-chip hints"><${Icon} name="bulb" />${t("hints.on")}</p>`;

/** @param {{round: DaHuaRound}} props */
export function ReviewButton({ round }) {
  const { you, show } = useTable();
  if (round.void || round.spoken || !round.moves.length) return null;
  const lost = round.scores.some((score) => score.player === you.player && score.lost > 0);
  return html`<button class="button" onClick=${() => show("review", { number: round.number })}>
    <${Icon} name="bulb" />${t(lost ? "ask.why" : "ask.review")}
  </button>`;
}

/** What is proved of master. With `always`, it is also said where nothing is.
 * @param {{round?: import("../lib/protocol.js").Round | false, always?: boolean}} props */
export function Guarantee({ round, always }) {
  const { table, seated, player } = useTable();
  const { game, rules, options, spoken } = /** @type {any} */ (round || table.settings);
  // The last two of a larger match did not begin it as two.
  const players = round && options.lose !== "die" ? round.players.map(player) : seated;
  const master = players.find((each) => each?.bot === "master");
  if (!master || game !== "dahua" || spoken) return null;
  const none =
    always && html`<p class="guarantee">${t("guarantee.none", { name: master.name })}</p>`;
  if (players.length !== 2) return none;
  return html`<${Proved} rules=${rules} name=${master.name} options=${options} none=${none} />`;
}

/** @param {{rules: string, name: string, options: Record<string, string>, none: unknown}} props */
function Proved({ rules, name, options, none }) {
  const most = useJson(`page/guarantee?rules=${encodeURIComponent(rules)}`)?.exploitability;
  if (most === undefined) return null;
  if (most === null) return none;
  // Both are rounded up, so that they stay true.
  const share = `${(Math.ceil(5000 + 5000 * most) / 100).toFixed(2)}%`;
  const gain = (Math.ceil(10_000 * most) / 100).toFixed(2);
  let words = t("guarantee.rounds", { name, share });
  if (options.lose === "die") words = t("guarantee.matches", { name, share });
  else if (options["max-stake"] !== "1") words = t("guarantee.stakes", { name, gain });
  return html`<p class="guarantee">${words}</p>`;
}
