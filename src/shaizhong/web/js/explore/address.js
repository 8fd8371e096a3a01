// A place in the explorer, and its address.
import { saysFei } from "../lib/calls.js";

/** @typedef {"kinds" | "callers" | "hand"} View */
/** `also` are moves to judge for the hand, whether it makes them or not.
 * @typedef {{rules: string, calls: string[], view: View, dice: string, also: string[]}} Place */

/** After a zhai call, some rules hear any call without this as zhai too. */
const FEI = " fei";

/** @type {View[]} */
export const VIEWS = ["kinds", "callers", "hand"];

/** @param {string} search @returns {Place} */
export function placeAt(search) {
  const asked = new URLSearchParams(search);
  const moves = (/** @type {string} */ name) => asked.get(name)?.split(",").filter(Boolean) ?? [];
  return {
    rules: asked.get("rules") || "dahua",
    calls: moves("calls").map((move) => move.replace(FEI, "")),
    view: VIEWS.find((view) => view === asked.get("view")) ?? "kinds",
    dice: asked.get("dice") ?? "",
    also: moves("also"),
  };
}

/** It always names the rules, since the router takes a link with no query to mean "stay here".
 * @param {Partial<Place>} place */
export function addressOf({ rules = "dahua", calls = [], view = "kinds", dice = "", also = [] }) {
  const fields = {
    rules,
    calls: calls.map((move, made) => (saysFei(move, calls[made - 1]) ? move + FEI : move)).join(),
    view: view === "kinds" ? "" : view,
    dice,
    also: also.join(),
  };
  const search = new URLSearchParams(Object.entries(fields).filter(([, value]) => value));
  return `explore?${String(search).replaceAll("%2C", ",")}`;
}

/** The same view of the same dice, after other calls. @param {Place} place @param {string[]} calls */
export const addressAfter = (place, calls) => addressOf({ ...place, calls, also: [] });
