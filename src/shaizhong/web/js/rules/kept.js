// The rules that this browser keeps: under names of their own, with links, and for each table.
import { GAME_NAMES, listedAs } from "../games/index.js";
import { recall, remember, Store, useStore } from "../lib/store.js";
import { listen } from "../lib/ui.js";

/** @typedef {Pick<import("../lib/protocol.js").NamedRules, "game" | "rules" | "name">} Kept */

const KEY = "kept-rules";

/** @param {any} entry */
const isWhole = (entry) =>
  GAME_NAMES.includes(entry?.game) &&
  typeof entry.rules === "string" &&
  typeof entry.name === "string";

/** @returns {Kept[]} */
const read = () => [recall(KEY, [])].flat().filter(isWhole);

const kept = new Store(read());
listen(window, "storage", () => kept.set(read()));

/** @param {Kept[]} entries */
function write(entries) {
  remember(KEY, entries);
  kept.set(entries);
}

export const useKept = () => useStore(kept);

/** @param {string} name */
export const keptAs = (name) => read().find((entry) => entry.name === name);

/** @param {Omit<Kept, "name">} one @param {Omit<Kept, "name">} other */
export const playsAlike = (one, other) => one.game === other.game && one.rules === other.rules;

/** Replaces whatever had the name. @param {Kept} entry @param {string} [formerName] */
export function keep({ game, rules, name }, formerName) {
  const others = read().filter((entry) => entry.name !== name && entry.name !== formerName);
  write([{ game, rules, name }, ...others]);
}

/** @param {string} name */
export const forget = (name) => write(read().filter((entry) => entry.name !== name));

/** What follows `house` in their link. @param {Kept} entry */
export const queryOf = ({ game, rules, name }) => `?${new URLSearchParams({ game, rules, name })}`;

/** By listed game, the rules that it last had at a table.
 * @param {string} code @returns {Record<string, string | undefined>} */
export const lastRules = (code) => recall(`rules.${code}`, {});

/** @param {string} code @param {Omit<Kept, "name">} chosen */
export const noteRules = (code, { game, rules }) =>
  remember(`rules.${code}`, { ...lastRules(code), [listedAs({ game, rules })]: rules });
