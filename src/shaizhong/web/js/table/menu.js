// The table's menu: its sheets, the host's commands, and leaving.
import { gameOf } from "../games/index.js";
import { request } from "../lib/http.js";
import { toastRefusal } from "../lib/notices.js";
import { html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Guarded } from "../parts/sheet.js";
import { Icon } from "../parts/icon.js";
import { aboutRound, useTable } from "./context.js";
import { RenameButton } from "./players.js";
import { hasRoundsToReview } from "./tally.js";
import { MoveOn } from "./seats.js";

/** WeChat, and the browser inside any Android app, drop a blob: download without a word. */
const IGNORES_DOWNLOADS = /MicroMessenger|; wv\)/.test(navigator.userAgent);

/** @type {[sheet: string, icon: import("../parts/icon.js").IconName][]} */
const TILES = [
  ["tally", "tally"],
  ["history", "clock"],
  ["players", "people"],
  ["invite", "qr"],
  ["say", "speaker"],
  ["prefs", "globe"],
];

export function Menu() {
  const { table, me, isHost, send, show } = useTable();
  /** @param {string} type @param {object} [fields] */
  const command = (type, fields) => async () => (await send(type, fields)) && show("");
  /** @param {string} key @param {string} icon @param {() => void} act */
  const guarded = (key, icon, act, question = t(`${key}.question`)) =>
    html`<${Guarded} key=${question} class="row-button" question=${question}
      action=${t(key)} onConfirm=${act}><${Icon} name=${icon} />${t(key)}<//>`;
  const { round } = table;
  const endQuestion = () => {
    if (table.match) return t("host.end.abandons");
    if (!round || round.phase === "over") return t("host.end.question");
    return gameOf(round.game).countsIfCutShort(round)
      ? t("host.end.cuts_short", { game: t(`game.${round.game}`) })
      : aboutRound("host.end.voids", round.ordinal);
  };
  return html`<div class="tiles">
      ${TILES.map(
        ([sheet, icon]) => html`<button class="tile" onClick=${() => show(sheet)}>
          <${Icon} name=${icon} />${t(`sheet.${sheet}`)}
        </button>`,
      )}
    </div>
    ${
      isHost &&
      html`<h3>${t("menu.host")}</h3>
      <div class="rows">
        <button class="row-button" onClick=${() => show("settings")}><${Icon}
          name="sliders" />${t("sheet.settings")}</button>
        <${MoveOn} class="row-button"><${Icon} name="next" /><//>
        ${table.voidable.map((number) => html`<${VoidButton} key=${number} number=${number} onConfirm=${command("void", { round: number })} />`)}
        ${table.round && !table.ended && guarded("host.end", "moon", command("end"), endQuestion())}
      </div>`
    }
    <h3>${t("menu.table")}</h3>
    <div class="rows">
      <${RenameButton} />
      ${
        hasRoundsToReview(table) &&
        html`<button class="row-button"
        onClick=${() => show("evening")}><${Icon} name="bulb" />${t("sheet.evening")}</button>
        <button class="row-button"
        onClick=${() => show("tells")}><${Icon} name="eye" />${t("sheet.tells")}</button>`
      }
      <a class="row-button" href="t/${table.code}/tv" target="_blank"><${Icon}
        name="tv" />${t("menu.tv")}</a>
      ${table.round && html`<${RecordButton} class="row-button" />`}
      ${me?.seated && guarded("menu.leave", "door", command("leave"))}
      <a class="row-button" href="./"><${Icon} name="home" />${t("app.home")}</a>
    </div>`;
}

/** Two rounds may be voidable at once, so each button says what it would undo.
 * @param {{number: number, onConfirm: () => void}} props */
function VoidButton({ number, onConfirm }) {
  const view = useTable();
  const round = [view.table.round, view.table.previous].find((each) => each?.number === number);
  const note = () => {
    if (round && round.phase !== "over") return t("void.in_play");
    return round ? gameOf(round.game).voidNote(round, view) : t("void.finished");
  };
  const latest = view.table.round;
  const isLatest = number === latest?.number;
  const ordinal = isLatest ? latest.ordinal : view.table.previous_ordinal;
  const action =
    ordinal || isLatest ? aboutRound("host.void", ordinal) : t("host.void.earlier_game");
  const question =
    view.table.voided_together && !isLatest
      ? t("host.void.both", { number: ordinal, next: latest?.ordinal })
      : aboutRound("host.void.question", ordinal);
  return html`<${Guarded} class="row-button" question=${question}
    action=${action} onConfirm=${onConfirm}>
    <${Icon} name="undo" /><span>${action}<small>${note()}</small></span>
  <//>`;
}

/** Fetched and not linked to, because the token must stay out of any address.
 * @param {import("./context.js").TableView} view */
export const requestRecord = ({ table, token }) =>
  request(`api/v1/tables/${table.code}/record`, { headers: { Authorization: `Bearer ${token}` } });

/** @param {{class: string}} props */
export function RecordButton(props) {
  const view = useTable();
  const download = async () => {
    const href = URL.createObjectURL(await (await requestRecord(view)).blob());
    Object.assign(document.createElement("a"), {
      href,
      download: `shaizhong-${view.table.code}.txt`,
    }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  const act = () => (IGNORES_DOWNLOADS ? view.show("record") : download().catch(toastRefusal));
  return html`<button ...${props} onClick=${act}>
    <${Icon} name="download" />${t(IGNORES_DOWNLOADS ? "sheet.record" : "menu.record")}
  </button>`;
}
