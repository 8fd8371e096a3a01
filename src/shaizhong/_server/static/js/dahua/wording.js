// How a finished round of Da Hua is told.
import { moveText } from "../lib/words.js";

/** @typedef {import("../lib/protocol.js").DaHuaRound} DaHuaRound */
/** @typedef {import("../table/context.js").Wording} Wording */

/** Who loses. @param {DaHuaRound} round @param {Wording} wording */
export function verdict({ result }, { about, amount }) {
  return result ? about("reveal.loses", result.loser, { amount: amount(result.stake) }) : "";
}

/** And why. @param {DaHuaRound} round @param {Wording} wording */
export function reason({ result, last, caller }, { about }) {
  if (!result) return "";
  if (result.ending === "straight") return about("reveal.straight", result.loser);
  if (result.ending === "give up") return about("reveal.gave_up", result.loser);
  const fields = { call: moveText(last ?? ""), count: result.count };
  return about(result.loser === caller ? "reveal.false" : "reveal.true", result.challenger, fields);
}
