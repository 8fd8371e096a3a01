// This browser's token for each table that it has been to.
import { BASE_QUERY } from "./router.js";
import { recall, remember, Store } from "./store.js";

const RECENT = 3;

/** @param {string} code */
export const tokenFor = (code) => recall(`token.${code}`, "") || undefined;

/** @param {string} code @param {string} token */
export const keepToken = (code, token) => remember(`token.${code}`, token);

/** The tables last sat at, newest first. @returns {{code: string, names: string[]}[]} */
export const recentTables = () => recall("recent", []);

/** @param {string} code @param {string[] | null} names the others there, or null to forget it */
export function noteTable(code, names) {
  const others = recentTables().filter((table) => table.code !== code);
  remember("recent", names ? [{ code, names }, ...others].slice(0, RECENT) : others);
}

/** The bot that learns its table, and so is worth going back to. */
export const LEARNER = "shark";

/** By game, the last table hosted with it. @returns {Record<string, string | undefined>} */
export const learnerTables = () => recall("learner", {});

/** @param {string} code @param {string | null} game null if it is no longer such a table */
export function noteLearnerTable(code, game) {
  const others = Object.entries(learnerTables()).filter(([, other]) => other !== code);
  remember("learner", Object.fromEntries(game ? [...others, [game, code]] : others));
}

/** @typedef {{code: string, token: string, learner?: string}} Seat */

/** The seats that the server's cookie last gave back. */
export const restoredSeats = new Store(/** @type {Seat[]} */ ([]));
let syncing = Promise.resolve();

/** Copies recent seats to the server's cookie, and takes back any that storage has lost, as
 * Safari's does after a week. One request at a time, since each rewrites the cookie. */
export const syncSeats = () => (syncing = syncing.then(exchangeSeats).catch(() => {}));

async function exchangeSeats() {
  const learners = Object.entries(learnerTables()).map(([learner, code]) => ({ code, learner }));
  const held = [...recentTables().map(({ code }) => ({ code })), ...learners]
    .map((seat) => ({ ...seat, token: tokenFor(seat.code ?? "") }))
    .filter((seat) => seat.token);
  const options = { method: "POST", body: JSON.stringify(held) };
  /** @type {Seat[]} */
  const kept = await (await fetch(`page/seats?${BASE_QUERY}`, options)).json();
  // A token that differs holds no seat: a table gave it out while an earlier request was failing.
  const lost = kept.filter(({ code, token }) => token !== tokenFor(code)).reverse();
  for (const { code, token, learner } of lost) {
    keepToken(code, token);
    noteTable(code, []);
    if (learner) noteLearnerTable(code, learner);
  }
  if (lost.length) restoredSeats.set(lost);
}

/** A code as people type it, or a pasted link, in the form that the server uses.
 * @param {string} text */
export function tidyCode(text) {
  const typed = text.normalize("NFKC");
  return (/.*\/t\/([^/?#]+)/i.exec(typed)?.[1] ?? typed).replace(/[\s-]/g, "").toUpperCase();
}
