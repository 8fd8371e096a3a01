// Marks each thing that happens: in words for screen readers, and by sound and vibration.
import { gameOf } from "../games/lookup.js";
import { cue } from "../lib/cues.js";
import { announce, toast } from "../lib/notices.js";
import { useEffect, useRef } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { aboutRound, useTable } from "./context.js";
import { turnText } from "./turn.js";

/** @typedef {import("../lib/protocol.js").Round} Round */
/** @typedef {import("./context.js").TableView} TableView */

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
    // It also drops off the list when a later round ends and counts.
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
