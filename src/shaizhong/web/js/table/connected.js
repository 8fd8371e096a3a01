// What a phone and the big screen share: the table's connection, the round on show, and the
// commentary that marks each event in words, sound and vibration.
import { gameOf, gameTitle } from "../games/index.js";
import { SCREENS } from "../games/screens.js";
import { cue, useWakeLock } from "../lib/device.js";
import { offline, tableIsIdle } from "../lib/edition.js";
import { refusalText, t } from "../lib/i18n.js";
import { Failed } from "../lib/lazy.js";
import { announce, toast } from "../lib/notices.js";
import { useStore } from "../lib/store.js";
import { keepToken, noteTable, tidyCode, tokenFor } from "../lib/tokens.js";
import { html, useEffect, useRef, useState } from "../lib/ui.js";
import { Frame } from "../parts/frame.js";
import { Connection } from "./connection.js";
import { aboutRound, describeTable, TableContext, useTable } from "./context.js";
import { HoldingResults, useHeldResult } from "./held-result.js";
import { turnText } from "./seats.js";
import { OpenSheet } from "./sheets.js";

/** @typedef {import("../lib/protocol.js").Round} Round */
/** @typedef {import("./context.js").TableView} TableView */

/** @param {string} segment of an address, which may have been cut short or mistyped */
function unescaped(segment) {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

/** A `stranger` uses no token of this browser's, and so is never sent anyone's dice.
 * @param {{code: string, stranger?: boolean, children: import("../lib/ui.js").Children}} props */
export function Connected({ code: typed, stranger, children }) {
  const code = tidyCode(unescaped(typed));
  const [connection] = useState(() =>
    stranger
      ? new Connection(code, undefined, () => {})
      : new Connection(code, tokenFor(code), (token) => keepToken(code, token)),
  );
  const [sheet, setSheet] = useState({ name: "", props: {} });
  const { state, fatal, storage } = useStore(connection.status);
  useEffect(() => connection.open(), []);
  useEffect(() => void (fatal?.code === "no_such_table" && noteTable(code, null)), [fatal]);
  const isIdle = Boolean(state && (!state.table.round || state.table.round.phase === "over"));
  useEffect(() => {
    tableIsIdle.set(isIdle);
    return () => tableIsIdle.set(false);
  }, [isIdle]);
  useWakeLock();
  const isOffline = useStore(offline);

  if (fatal || !state) {
    return html`<${Frame} title=${t("table.title", { code })}>
      ${
        fatal || isOffline
          ? html`<${Failed} reason=${fatal && refusalText(fatal)} />`
          : html`<p class="loading" role="status">${t(storage ? "table.connecting" : "error.storage_down")}</p>`
      }
    <//>`;
  }
  const view = describeTable(connection, state, (name, props = {}) => setSheet({ name, props }));
  return html`<${TableContext.Provider} value=${view}>
    <${HoldingResults} table=${state.table}>${children}<//>
    ${sheet.name && html`<${OpenSheet} key=${sheet.name} ...${sheet} />`}
  <//>`;
}

/** On the `tv` there is no cup and there are no controls.
 * @param {{round: import("../lib/protocol.js").Round, tv?: boolean}} props */
export function Play({ round, tv }) {
  const shown = useHeldResult().held ?? round;
  return html`<${SCREENS[shown.game].Round} round=${shown} tv=${tv} />`;
}

export function useRoundTitle() {
  const { round: latest, settings, ended } = useTable().table;
  const round = useHeldResult().held ?? (ended ? null : latest);
  return !round ? gameTitle(settings) : gameOf(round.game).title(round);
}

export function useCommentary() {
  const view = useTable();
  const { round } = view.table;
  const before = useRef(round);
  useEffect(() => {
    const earlier = before.current?.number === round?.number ? before.current : null;
    before.current = round;
    if (!round || earlier === round) return;
    const said = earlier ? [] : [gameOf(round.game).title(round)];
    said.push(...news(round, earlier, view));
    if (round.awaited.length) said.push(turnText(round, view));
    if (round.awaited.length === 1 && round.awaited[0] === view.you.player) cue("turn");
    announce(said.join(" \n"));
  }, [round?.number, round?.step, round?.phase, round?.void]);
  useNoticeOfEarlierVoid(view.table);
}

/** Voiding the round before the one on screen changes the tally, and nothing else shows it.
 * @param {import("../lib/protocol.js").Table} table */
function useNoticeOfEarlierVoid({ round, voidable, previous_ordinal }) {
  const before = useRef({ number: round?.number, voidable });
  useEffect(() => {
    const was = before.current;
    before.current = { number: round?.number, voidable };
    // A round also stops being voidable when a later one ends, which is no news.
    if (!round || round.number !== was.number || (round.phase === "over" && !round.void)) return;
    const isVoid = was.voidable.some((each) => each !== round.number && !voidable.includes(each));
    if (isVoid)
      toast(
        previous_ordinal
          ? t("round.void", { number: previous_ordinal })
          : t("round.void.earlier_game"),
      );
  }, [round?.number, voidable.join()]);
}

/** @param {Round} round @param {Round | null} earlier @param {TableView} view */
function news(round, earlier, view) {
  if (round.void) return [aboutRound("round.void", round.ordinal)];
  const { lines, cue: sound } = gameOf(round.game).commentary(round, earlier, view);
  if (sound) cue(sound);
  return lines;
}
