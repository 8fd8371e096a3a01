// A place in the explorer, and its address.
import { REVERSE, saysFei } from "../lib/calls.js";

/** @typedef {"hand" | "kinds" | "callers" | "evening"} View */
/** `players` is 0 where the address leaves it to the rules: two, unless they give dice to more seats.
 * It is NaN where the address has no number. `also` are moves to judge for the hand, whether it makes them or not. In an evening, `first` is
 * the seat that made the first call.
 * @typedef {{rules: string, players: number, calls: string[], view: View, dice: string,
 *   also: string[], first: string}} Place */

/** After a zhai call, some rules hear any call without this as zhai too. */
const FEI = " fei";

/** @type {View[]} */
export const VIEWS = ["hand", "kinds", "callers", "evening"];

/** @param {string} search @returns {Place} */
export function placeAt(search) {
  const asked = new URLSearchParams(search);
  const moves = (/** @type {string} */ name) => asked.get(name)?.split(",").filter(Boolean) ?? [];
  return {
    rules: asked.get("rules") || "dahua",
    players: Number(asked.get("players")),
    calls: moves("calls").map((move) => move.replace(FEI, "")),
    view: VIEWS.find((view) => view === asked.get("view")) ?? "kinds",
    dice: asked.get("dice") ?? "",
    also: moves("also"),
    first: asked.get("first") ?? "",
  };
}

/** The moves as a record has them. @param {string[]} calls */
export const asSaid = (calls) =>
  calls.map((move, made) => {
    if (!saysFei(move, calls[made - 1])) return move;
    return move.endsWith(REVERSE) ? move.replace(REVERSE, FEI + REVERSE) : move + FEI;
  });

/** It always names the rules, since the router takes a link with no query to mean "stay here".
 * @param {Partial<Place>} place */
export function addressOf({ rules = "dahua", players, calls = [], view, dice, also = [], first }) {
  const fields = {
    rules,
    players: players === 2 ? 0 : players,
    calls: asSaid(calls).join(),
    view: view === "kinds" ? "" : view,
    dice,
    also: also.join(),
    first,
  };
  const given = Object.entries(fields).flatMap(([name, value]) =>
    value ? [[name, `${value}`]] : [],
  );
  return `explore?${String(new URLSearchParams(given)).replaceAll("%2C", ",")}`;
}

/** The same view of the same dice, after other calls. @param {Place} place @param {string[]} calls */
export const addressAfter = (place, calls) => addressOf({ ...place, calls, also: [] });

/** What the server needs to know of a position. @param {Place} place */
export const queryOf = ({ rules, players, calls }) =>
  new URLSearchParams({
    rules,
    players: players === 0 ? "" : `${players}`,
    calls: asSaid(calls).join(),
  });
