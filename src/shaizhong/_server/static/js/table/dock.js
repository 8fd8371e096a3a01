// The foot of the screen when there is no move to make: sitting out, or between rounds.
import { toastRefusal } from "../lib/notices.js";
import { classes, html, useEffect, useState } from "../lib/ui.js";
import { t } from "../lib/words.js";
import { IconButton } from "../parts/icon.js";
import { useTable } from "./context.js";
import { awaitsYou } from "./turn.js";

/** @typedef {import("../lib/ui.js").Children} Children */

/** Long enough for the second half of a double tap to miss a button that has just appeared. */
const SETTLE_MS = 600;

/** False for a moment after `key` changes. @param {unknown} key */
export function useSettled(key) {
  const [settled, setSettled] = useState(/** @type {unknown} */ (undefined));
  useEffect(() => {
    const timer = setTimeout(() => setSettled(key), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [key]);
  return settled === key;
}

/** @param {import("./context.js").TableView} view */
export const holdsSeat = ({ me }) => Boolean(me?.seated && !me.stand_in);

/** A round's controls for those who play in it, and a way in for the rest.
 * @param {{round: import("../lib/protocol.js").Round, above?: Children, children: Children}} props */
export function Dock({ round, above, children }) {
  const view = useTable();
  const playing = holdsSeat(view) && round.players.includes(view.you.player ?? -1);
  return html`<div class=${classes("dock stack", playing && awaitsYou(round, view) && "awaited")}>
    ${above}${playing ? children : html`<${SittingOut} />`}
  </div>`;
}

function SittingOut() {
  const view = useTable();
  const { me, send, show } = view;
  if (holdsSeat(view)) return html`<p class="aside">${t("watch.next_round")}</p>`;
  return html`<p class="aside">${t(me?.stand_in ? "watch.bot_has_seat" : "watch.watching")}</p>
    <button class="button primary" onClick=${() => (me ? send("join") : show("join"))}>
      ${t(me?.stand_in ? "watch.take_back" : "watch.sit")}
    </button>`;
}

export function StartButton() {
  const view = useTable();
  const { table, seated, isHost, name, ask, busy } = view;
  const { round, settings } = table;
  const settled = useSettled(round?.number ?? 0);
  if (!holdsSeat(view) && !isHost) return html`<${SittingOut} />`;
  if ((!round || table.ended) && !isHost) {
    return html`<p class="aside">${t("lobby.waiting", { name: name(table.host) })}</p>`;
  }
  if (seated.length < 2) return html`<p class="aside">${t("lobby.need_more")}</p>`;
  const start = async () => {
    const refusal = await ask("start", { round: (round?.number ?? 0) + 1 });
    // Somebody else starting the same round first is no failure.
    if (refusal && refusal.code !== "stale") toastRefusal(refusal);
  };
  const label = () => {
    if (round?.game !== settings.game) return t("start.game", { game: t(`game.${settings.game}`) });
    return t(
      table.ended ? "start.play_on" : round.game === "dahua" ? "start.round" : "start.again",
    );
  };
  return html`${!holdsSeat(view) && html`<${SittingOut} />`}
    <button class="button primary big start" disabled=${busy || (round && !settled)} onClick=${start}>
      ${label()}
    </button>`;
}

export function BetweenRounds() {
  const { show } = useTable();
  return html`<div class="dock between">
    <${IconButton} icon="tally" label=${t("sheet.tally")} onClick=${() => show("tally")} />
    <div class="stack"><${StartButton} /></div>
    <${IconButton} icon="people" label=${t("sheet.players")} onClick=${() => show("players")} />
  </div>`;
}
