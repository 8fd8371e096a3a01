// The card: the few things to remember at one table, with a picker for its size and rules.
import { TABLE_SIZES, TablePicker } from "../explore/table-picker.js";
import { t, words } from "../lib/i18n.js";
import { Loading, useData } from "../lib/lazy.js";
import { go, query } from "../lib/router.js";
import { recall, remember, useStore } from "../lib/store.js";
import { html } from "../lib/ui.js";

/** @typedef {import("../explore/table-picker.js").Table} Table */
/** By rules, and then by the number of players.
 * @typedef {Record<string, Record<string, import("../lib/protocol.js").CardText>>} Cards */

/** The table in the address, or else the one that was picked last. @returns {Table} */
export function useCardTable() {
  const asked = new URLSearchParams(useStore(query));
  const last = recall("card-table", { players: 4, rules: "dahua" });
  const players = TABLE_SIZES.find((size) => String(size) === asked.get("players"));
  return { players: players ?? last.players, rules: asked.get("rules") || last.rules };
}

/** @param {Table} table */
function pick(table) {
  remember("card-table", table);
  const search = new URLSearchParams({ ...table, players: String(table.players) });
  go(`strategy?${search}`, { replace: true });
}

/** @param {Table} props */
export function Card({ players, rules }) {
  const name = `cards/${words.value.language}`;
  /** @type {Cards | undefined} */
  const ofPresets = useData(name);
  const presets = Object.keys(ofPresets ?? {});
  // Only the presets' cards are kept for use offline. Any other comes from the server.
  const isOwn = ofPresets && !presets.includes(rules);
  /** @type {Cards | undefined} */
  const cards = useData(isOwn ? `${name}/${encodeURIComponent(rules)}` : name);
  if (!ofPresets) return html`<${Loading} />`;
  const card = cards?.[rules]?.[players];
  return html`<section class="panel the-card" aria-label=${t("strategy.card")}>
    <${TablePicker} players=${players} rules=${rules} presets=${presets} onChange=${pick} />
    ${
      card
        ? html`<ol>${card.advice.map((sentence) => html`<li>${sentence}</li>`)}</ol>
          ${card.notes.map((note) => html`<small>${note}</small>`)}`
        : html`<p class="aside">${t("strategy.no_card")}</p>`
    }
  </section>`;
}
