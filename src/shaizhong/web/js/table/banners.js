// What needs attention whatever is on the table: a lost connection, an absent host, a moved seat.
import { toast } from "../lib/notices.js";
import { html, useEffect, useRef, useState } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../parts/icon.js";
import { Claims } from "./claims.js";
import { useTable } from "./context.js";
import { isAway, useTimeLeft } from "./turn.js";

/** After this long offline, the server may have come back at another address. */
const LOST_MS = 20_000;

export function Banners() {
  const { you, isHost } = useTable();
  useNoticeOnBecoming(isHost, "host.now_you");
  useNoticeOnBecoming(you.removed, "watch.removed");
  return html`<div class="banners" aria-live="polite">
    <${OfflineBanner} /><${SeatChanges} /><${HostAway} /><${Claims} />
  </div>`;
}

/** @param {boolean} is @param {string} key */
function useNoticeOnBecoming(is, key) {
  const was = useRef(is);
  useEffect(() => {
    if (is && !was.current) toast(t(key));
    was.current = is;
  }, [is]);
}

function OfflineBanner() {
  const { table, online, storage, busy } = useTable();
  const [lost, setLost] = useState(false);
  useEffect(() => {
    setLost(false);
    const timer = online ? 0 : setTimeout(() => setLost(true), LOST_MS);
    return () => clearTimeout(timer);
  }, [online]);
  if (online && storage) return null;
  return html`<div class="banner offline">
    <p>${t(storage ? "table.offline" : "table.storage_away")} ${busy && html`<b>${t("table.queued")}</b>`}</p>
    ${lost && storage && html`<p>${t("table.new_address", { code: table.code })}</p>`}
  </div>`;
}

/** @param {import("../lib/protocol.js").SeatChange[]} changes @param {import("./context.js").Wording} wording */
export function seatChangesText(changes, { name }) {
  const cause = changes.find(({ voided }) => voided);
  if (cause) return t("moved.twice", { name: name(cause.player) });
  const names = [...new Set(changes.map(({ player }) => player))].map(name);
  const midRound = changes.some((change) => change.in_play);
  return t(midRound ? "moved.during" : "moved.between", { names, count: names.length });
}

/** It stays until it is tapped away, or a later round begins. */
function SeatChanges() {
  const view = useTable();
  const changes = view.table.seat_changes;
  const [read, setRead] = useState("");
  if (!changes.length || read === JSON.stringify(changes)) return null;
  return html`<button class="banner moved" onClick=${() => setRead(JSON.stringify(changes))}>
    <span>${seatChangesText(changes, view)}</span>
    <${Icon} name="close" />
  </button>`;
}

/** Shown only while something waits for the host. A claimant is told more, by claims.js. */
function HostAway() {
  const { table, you, name, about, player } = useTable();
  const { round, host_away: away } = table;
  const time = useTimeLeft(away?.until);
  if (!away || away.successor === null || you.own_claim !== null) return null;
  const held = !round || table.ended || round.awaited.some((id) => isAway(player(id)));
  if (!held && !away.claimed.length) return null;
  return html`<p class="banner" aria-live="off">
    ${about("away.successor", away.successor, { host: name(table.host), time })}
    ${away.claimed.length > 0 && ` ${t("away.claimed", { names: [...new Set(away.claimed)].map(name) })}`}
  </p>`;
}
