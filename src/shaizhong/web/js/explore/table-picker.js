// The pickers for a table's size and rules, which the card and the explorer share.
import { t } from "../lib/i18n.js";
import { html, valueOf } from "../lib/ui.js";
import { useKept } from "../rules/kept.js";

/** @typedef {{players: number, rules: string}} Table */

export const TABLE_SIZES = [2, 3, 4, 5, 6, 7, 8];

/** Besides the `presets` it offers the house rules that this browser keeps. `children` follow the pickers.
 * @param {Table & {presets: string[], onChange: (table: Table) => void,
 *   children?: import("../lib/ui.js").Children}} props */
export function TablePicker({ players, rules, presets, onChange, children }) {
  const kept = useKept().filter(({ game }) => game === "dahua");
  const names = new Map(presets.map((preset) => [preset, t(`preset.${preset}`)]));
  for (const each of [...kept, { rules, name: t("ways.own_rules") }]) {
    if (!names.has(each.rules)) names.set(each.rules, each.name);
  }
  return html`<div class="field table-picker">
    <select aria-label=${t("ways.size")} value=${players}
      onChange=${(/** @type {Event} */ e) => onChange({ players: Number(valueOf(e)), rules })}>
      ${[...new Set([...TABLE_SIZES, players])].map((count) => html`<option value=${count}>${t("ways.players", { count })}</option>`)}
    </select>
    <select aria-label=${t("settings.preset")} value=${rules}
      onChange=${(/** @type {Event} */ e) => onChange({ players, rules: valueOf(e) })}>
      ${[...names].map(([value, name]) => html`<option value=${value}>${name}</option>`)}
    </select>
    ${children}
  </div>`;
}
