// A game's options: what they are called, which of them matter, and what goes with a change.
import { useData } from "../lib/lazy.js";
import { hasWords, t } from "../lib/i18n.js";

/** @typedef {import("../lib/protocol.js").SheetLayout} Layout */
/** @typedef {Record<string, string>} Options */

/** @param {string} game @returns {Layout | undefined} */
export const useLayout = (game) => useData(`sheet/${game}`);

/** What an option's value means. A number with no line of its own shares the option's.
 * @param {string} option @param {string} value */
export function optionNote(option, value) {
  const key = `option.${option}.${value}.note`;
  return hasWords(key) ? t(key) : t(`option.${option}.note`, { value });
}

/** @param {string} option @param {string} value */
export const optionValue = (option, value) =>
  hasWords(`option.${option}.${value}`) ? t(`option.${option}.${value}`) : value;

/** The groups, with only the options that make a difference under these rules.
 * @param {Layout} layout @param {Options} options */
export function groupsOf({ groups, matters_if, usual }, options) {
  /** @param {string} option */
  const matters = (option) =>
    Object.entries(matters_if[option] ?? {}).every(([other, values]) =>
      values.includes(options[other]),
    );
  return Object.entries(groups)
    .map(([group, all]) => {
      const members = all.filter(matters);
      return { group, members, unusual: members.filter((each) => options[each] !== usual[each]) };
    })
    .filter(({ members }) => members.length);
}

/** One option changed. What it needs is set, and what needed its old value is as usual again.
 * @param {Layout} layout @param {Options} options @param {string} changed @param {string} value
 * @returns {Options} */
export function withChange(layout, options, changed, value) {
  let result = { ...options, [changed]: value };
  for (const { option, values, needs } of layout.needs) {
    for (const [other, allowed] of Object.entries(needs)) {
      if (!values.includes(result[option]) || allowed.includes(result[other])) continue;
      if (option === changed) result = withChange(layout, result, other, allowed[0]);
      if (other === changed) result = withChange(layout, result, option, layout.usual[option]);
    }
  }
  return result;
}

/** @param {Options} options */
export const written = (options) => Object.entries(options).map((pair) => pair.join("="));
