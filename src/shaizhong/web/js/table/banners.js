// What needs attention whatever is on the table: a lost connection, an absent host, a moved seat,
// a change of rules.
import { gameOf, gameTitle } from "../games/index.js";
import { checkEdition } from "../lib/edition.js";
import { lazy } from "../lib/lazy.js";
import { toast } from "../lib/notices.js";
import { recall, remember, useTabState } from "../lib/store.js";
import { html, useEffect, useRef, useState } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../parts/icon.js";
import { Claims } from "./join.js";
import { useTable } from "./context.js";
import { abandonsMatch } from "./house-rules.js";
import { isAway, useTimeLeft } from "./seats.js";

/** After this long offline, the server may have come back at another address. */
const LOST_MS = 20_000;

const WhatChanged = lazy(
  async () => (await import("./rules-in-force.js")).WhatChanged,
  "evening",
  "sheet",
);

export function Banners() {
  const { you, me, isHost } = useTable();
  useNoticeOnBecoming(isHost, "host.now_you");
  useNoticeOnBecoming(you.removed, "watch.removed");
  return html`<div class="banners" aria-live="polite">
    <${OfflineBanner} /><${SeatChanges} /><${HostAway} /><${Claims} />
    ${me && html`<${RuleChanges} /><${GuestsLeftOut} />`}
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
  if (cause) return t("moved.voided", { name: name(cause.player) });
  const names = [...new Set(changes.map(({ player }) => player))].map(name);
  const midRound = changes.some((change) => change.in_play);
  return t(midRound ? "moved.during" : "moved.between", { names, count: names.length });
}

/** Says that a seat changed browser, until it is tapped away or a later round begins. */
function SeatChanges() {
  const view = useTable();
  const changes = view.table.seat_changes;
  const [read, setRead] = useState("");
  if (!changes.length || read === JSON.stringify(changes)) return null;
  return html`<${Dismissible} onRead=${() => setRead(JSON.stringify(changes))}>
    ${seatChangesText(changes, view)}
  <//>`;
}

/** @param {{onRead: () => void, children: import("../lib/ui.js").Children}} props */
const Dismissible = ({ onRead, children }) =>
  html`<button class="banner moved" onClick=${onRead}>
    <span>${children}</span><${Icon} name="close" />
  </button>`;

/** Says what the host changed, until it is tapped away or the new rules have been played. */
function RuleChanges() {
  const { table, isHost, online } = useTable();
  const { code, round, settings } = table;
  const { game, rules, options, spoken, hints, clock, unit } = settings;
  const now = { game, rules, options, spoken, hints, clock, unit };
  const [known, setKnown] = useState(() => recall(`told.${code}`, now));
  const text = JSON.stringify(now);
  const number = round?.number ?? 0;
  const changed = useRef({ text, after: number });
  if (changed.current.text !== text) changed.current = { text, after: number };
  const { after } = changed.current;
  // What was chosen while people arrived is no news once play begins.
  const isOld =
    number > after &&
    (!after || (round?.phase === "over" && round.game === game && round.rules === rules));
  const isNews = !isHost && !isOld && text !== JSON.stringify(known);
  useEffect(() => void (isNews || setKnown(now)), [isNews, text]);
  useEffect(() => remember(`told.${code}`, known), [known]);
  // The banner waits for its words, since a placeholder would shift the table twice.
  const [worded, setWorded] = useState(false);
  useEffect(() => {
    if (isNews && online) WhatChanged.preload().then(() => setWorded(true), checkEdition);
  }, [isNews, online]);
  return (
    isNews &&
    worded &&
    html`<${Dismissible} onRead=${() => setKnown(now)}><${WhatChanged} from=${known} /><//>`
  );
}

/** Tells the host, and the phone that they share, which friends must sit this game out. */
function GuestsLeftOut() {
  const { table, you, seated, isHost } = useTable();
  const { game } = table.settings;
  const names = seated
    .filter(({ owner }) => owner !== null && (isHost || owner === you.player))
    .map(({ name }) => name);
  const [read, setRead] = useTabState("guests", () => "");
  const about = [table.code, game, ...names].join();
  if (!names.length || gameOf(game).guests || read === about) return null;
  return html`<${Dismissible} onRead=${() => setRead(about)}>
    ${t("guest.left_out", { names, count: names.length, game: gameTitle(table.settings) })}
  <//>`;
}

/** Shown only while something waits for the host. A claimant is told more, by claim-banner.js. */
function HostAway() {
  const { table, you, name, about, player } = useTable();
  const { round, host_away: away } = table;
  const time = useTimeLeft(away?.until);
  if (!away || away.successor === null || you.own_claim !== null) return null;
  const held =
    !round || table.ended || abandonsMatch(table) || round.awaited.some((id) => isAway(player(id)));
  if (!held && !away.claimed.length) return null;
  return html`<p class="banner" aria-live="off">
    ${about("away.successor", away.successor, { host: name(table.host), time })}
    ${away.claimed.length > 0 && ` ${t("away.claimed", { names: [...new Set(away.claimed)].map(name) })}`}
  </p>`;
}
