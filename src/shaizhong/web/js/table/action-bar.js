// The foot of the screen when there is no move to make: sitting out, or between rounds.
import { gameOf, gameTitle } from "../games/index.js";
import { t } from "../lib/i18n.js";
import { lazy } from "../lib/lazy.js";
import { toastRefusal } from "../lib/notices.js";
import { classes, html } from "../lib/ui.js";
import { IconButton } from "../parts/icon.js";
import { Guarded } from "../parts/sheet.js";
import { useTable } from "./context.js";
import { useHeldResult } from "./held-result.js";
import { abandonsMatch } from "./house-rules.js";
import { awaitsYou } from "./seats.js";

/** @typedef {import("../lib/ui.js").Children} Children */

/** @param {import("./context.js").TableView} view */
export const holdsSeat = ({ me }) => Boolean(me?.seated && !me.stand_in);

/** A round's controls for those who play in it, and a way in for the rest.
 * @param {{round: import("../lib/protocol.js").Round, above?: Children, children: Children}} props */
export function ActionBar({ round, above, children }) {
  const view = useTable();
  const playing = holdsSeat(view) && round.players.includes(view.you.player ?? -1);
  return html`<div class=${classes("action-bar stack", playing && awaitsYou(round, view) && "awaited")}>
    ${above}${playing ? children : html`<${SittingOut} />`}
  </div>`;
}

/** @param {import("./context.js").TableView} view */
function whenYouPlay({ table: { round }, you }) {
  const match = round && "match" in round && round.match;
  if (!match) return "watch.next_round";
  return match.players.includes(you.player ?? -1) ? "watch.out" : "watch.next_match";
}

function SittingOut() {
  const view = useTable();
  const { table, you, me, send, show } = view;
  if (holdsSeat(view)) return html`<p class="aside">${t(whenYouPlay(view))}</p>`;
  const why = you.removed
    ? "watch.removed"
    : me?.stand_in
      ? "watch.bot_has_seat"
      : "watch.watching";
  const barred = you.removed && table.settings.locked;
  return html`<p class="aside">${t(why)}</p>
    ${
      !barred &&
      html`<button class="button primary" onClick=${() => (me ? send("join") : show("join"))}>
      ${t(me?.stand_in ? "watch.take_back" : "watch.sit")}
    </button>`
    }`;
}

export function StartButton() {
  const view = useTable();
  const { table, seated, isHost, name, ask, busy } = view;
  const { round, settings } = table;
  const { held, release } = useHeldResult();
  const next = (held ?? round)?.number ?? 0;
  /** @param {string} style @param {string} label @param {() => void} onClick */
  const button = (style, label, onClick) =>
    html`<button class="button ${style}" data-meaning="start ${next}" disabled=${busy}
      onClick=${onClick}>${label}</button>`;
  if (held)
    return button("primary big start", t(table.ended ? "start.summary" : "start.begun"), release);
  if (!holdsSeat(view) && !isHost) return html`<${SittingOut} />`;
  if ((!round || table.ended) && !isHost) {
    return html`<p class="aside">${t("lobby.waiting", { name: name(table.host) })}</p>`;
  }
  const sittingOut = !holdsSeat(view) && html`<${SittingOut} />`;
  if (seated.length < 2 && !table.match) {
    return sittingOut || html`<p class="aside">${t("lobby.need_more")}</p>`;
  }
  /** @param {boolean} keep_order */
  const start = (keep_order) => async () => {
    release();
    const refusal = await ask("start", { round: next + 1, keep_order });
    // Somebody else starting the same round first is no failure.
    if (refusal && refusal.code !== "stale") toastRefusal(refusal);
  };
  const game = gameTitle(settings);
  if (abandonsMatch(table)) {
    return isHost
      ? html`${sittingOut}<${Guarded} key=${game} class="button primary big start" disabled=${busy}
          question=${t("start.abandons", { game })} action=${t("start.abandon")}
          onConfirm=${start(false)}>${t("start.game", { game })}<//>`
      : html`<p class="aside">${t("start.host_decides", { name: name(table.host), game })}</p>`;
  }
  const label = () => {
    if (round?.game !== settings.game) return t("start.game", { game });
    return gameOf(round.game).startLabel(table);
  };
  // An order can be carried from one game that throws for it to another.
  const hasOrder =
    round && gameOf(settings.game).hasSettledOrder && gameOf(round.game).hasSettledOrder?.(round);
  return html`${sittingOut}
    ${button("primary big start", label(), start(false))}
    ${hasOrder && button("", t("start.same_order"), start(true))}`;
}

export function BetweenRounds() {
  const view = useTable();
  const { table, you, show } = view;
  const cameLate = holdsSeat(view) && table.match?.players.includes(you.player ?? -1) === false;
  return html`${cameLate && html`<p class="aside came-late"><small>${t("watch.next_match")}</small></p>`}
  ${!table.ended && html`<${EveningNote} />`}
  <div class="action-bar between">
    <${IconButton} icon="tally" label=${t("sheet.tally")} onClick=${() => show("tally")} />
    <div class="stack"><${StartButton} /></div>
    <${IconButton} icon="people" label=${t("sheet.players")} onClick=${() => show("players")} />
  </div>`;
}

const Progress = lazy(async () => (await import("./evening-limits.js")).EveningProgress, "evening");

/** Says when the evening will end. Most have no limit, and fetch none of its code or words. */
export function EveningNote() {
  const { end_after_rounds, end_after_minutes, end_at_penalties } = useTable().table.settings;
  const hasLimit = end_after_rounds + end_after_minutes + end_at_penalties > 0;
  return hasLimit && html`<div class="unannounced"><${Progress} /></div>`;
}
