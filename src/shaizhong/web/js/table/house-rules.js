// What a table's game and rules are called.
import { gameOf, gameTitle, listedAs } from "../games/index.js";
import { hasWords, t } from "../lib/i18n.js";

/** @typedef {Pick<import("../lib/protocol.js").Settings, "game" | "rules" | "options">} Chosen */

/** @param {string} rules a preset and overrides, as the server writes them
 * @param {string} [title] in place of the preset's own name */
export function rulesName(rules, title) {
  const [preset, ...changes] = rules.split(" ");
  const name = title ?? (hasWords(`preset.${preset}`) ? t(`preset.${preset}`) : preset);
  return changes.length ? t("rules.changed", { name, count: changes.length }) : name;
}

/** A game with no options has no rules to name. @param {Chosen} chosen */
export const hasOptions = ({ options }) => Object.keys(options).length > 0;

/** A match is played for dice, and some games for a unit of their own. @param {Chosen} chosen */
export const usesPenalty = ({ game, options }) => !gameOf(game).ownUnit && options.lose !== "die";

/** Such as "Da Hua · Nightclub", or "Perudo". @param {Pick<Chosen, "game" | "rules">} chosen */
export function gameAndRules(chosen) {
  const { game, rules } = chosen;
  if (listedAs(chosen) !== game) return rulesName(rules, gameTitle(chosen));
  const hasNamedRules = gameOf(game).presets || rules !== game;
  return hasNamedRules ? `${gameTitle(chosen)} · ${rulesName(rules)}` : gameTitle(chosen);
}

/** Whether the next start would abandon a match, since the host has picked another game.
 * @param {import("../lib/protocol.js").Table} table */
export const abandonsMatch = ({ match, round, settings }) =>
  match !== null && round?.game !== settings.game;
