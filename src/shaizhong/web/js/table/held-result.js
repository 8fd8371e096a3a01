// Everybody gets to see how a round ended, however quickly somebody else starts the next.
import { noteOutsideChange } from "../lib/stray-taps.js";
import { createContext, html, useContext, useEffect, useRef, useState } from "../lib/ui.js";

/** @typedef {import("../lib/protocol.js").Round} Round */
/** @typedef {ReturnType<typeof useResultHolder>} Holder */

/** The server holds the turn clock for as long. */
const HOLD_MS = 4500;
export const FURTHER_DUEL_MS = 1500;
/** Longer, since no next round waits behind the one that ends an evening. */
const LAST_HOLD_MS = 12_000;

/** @param {Round} round @param {boolean} isLast */
function holdFor(round, isLast) {
  const further = ("result" in round && round.result?.earlier.length) || 0;
  return (isLast ? LAST_HOLD_MS : HOLD_MS) + further * FURTHER_DUEL_MS;
}

const HeldResult = createContext(/** @type {any} */ (null));

/** @returns {Holder} */
export const useHeldResult = () => useContext(HeldResult);

/** @param {{table: import("../lib/protocol.js").Table, children: import("../lib/ui.js").Children}} props */
export const HoldingResults = ({ table, children }) =>
  html`<${HeldResult.Provider} value=${useResultHolder(table)}>${children}<//>`;

/** `held` is a finished round to show in place of the next, or of the summary.
 * `release` gives up the rest of its time.
 * @param {import("../lib/protocol.js").Table} table */
function useResultHolder({ round, previous, night }) {
  const isLast = Boolean(night?.ended_by);
  const [, redraw] = useState(0);
  const watched = useRef({ number: 0, result: /** @type {Round | null} */ (null), until: 0 });
  const last = watched.current;
  // If the next round followed at once, the watched round is only ever seen to end as `previous`.
  const ended = [previous, round].find((each) => each?.number === last.number);
  if (ended?.phase === "over") {
    watched.current = { number: 0, result: ended, until: Date.now() + holdFor(ended, isLast) };
  }
  if (round && round.phase !== "over") watched.current.number = round.number;

  const { result, until } = watched.current;
  const current = [previous, round].find((each) => each?.number === result?.number) ?? result;
  const overtaken = isLast || (round?.phase !== "over" && round?.number !== result?.number);
  const held = overtaken && !current?.void && Date.now() < until ? current : null;
  const release = () => {
    watched.current.until = 0;
    redraw((count) => count + 1);
  };
  useEffect(() => {
    const runOut = () => {
      noteOutsideChange();
      release();
    };
    const timer = held ? setTimeout(runOut, until - Date.now()) : 0;
    return () => clearTimeout(timer);
  }, [Boolean(held), until]);
  return { held, release };
}
