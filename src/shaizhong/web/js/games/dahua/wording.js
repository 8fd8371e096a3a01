// How a finished round of Da Hua is told.
import { moveText, t } from "../../lib/i18n.js";

/** @typedef {import("../../lib/protocol.js").DaHuaRound} DaHuaRound */
/** @typedef {import("../../table/context.js").Wording} Wording */

/** Who loses. @param {DaHuaRound} round @param {Wording} wording */
export function verdict({ result, unit }, { about, amount }) {
  return result ? about("reveal.loses", result.loser, { amount: amount(result.stake, unit) }) : "";
}

/** And why. @param {DaHuaRound} round @param {Wording} wording */
export function reason({ result, last, caller, moves }, { about }) {
  if (!result) return "";
  if (result.ending === "straight") return about("reveal.straight", result.loser);
  if (result.ending === "give up") return about("reveal.gave_up", result.loser);
  const fields = { call: moveText(last ?? ""), count: result.count };
  const isFalse = result.loser === caller;
  if (result.stake === 1) {
    return about(isFalse ? "reveal.false" : "reveal.true", result.challenger, fields);
  }
  const pis = moves.filter(({ move }) => move === "pi");
  const replies = pis.slice(1).map(({ player }) => about("reveal.pi_back", player));
  // After a pi either side may have the last word, and only the count decides.
  return t(isFalse ? "reveal.pi.false" : "reveal.pi.true", {
    pi: [about("reveal.pi", result.challenger, fields), ...replies].join(t("reveal.pi.then")),
    opened: about("reveal.pi.opened", moves[moves.length - 1].player),
    count: result.count,
  });
}
