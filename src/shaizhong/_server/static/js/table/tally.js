// The evening's standings, game by game.
import { classes, html } from "../lib/ui.js";
import { t } from "../lib/words.js";
import { UNITS, useTable } from "./context.js";

/** @typedef {import("../lib/protocol.js").GameName} GameName */
/** @typedef {import("../lib/protocol.js").Score} Score */
/** @typedef {import("../lib/protocol.js").TallyRow} TallyRow */

/** @param {number} number */
export const signed = (number) => (number < 0 ? `−${-number}` : number ? `+${number}` : "0");

/** Each game's columns, and what ranks its players, lowest first. Zui Lü's two are never netted.
 * @type {Record<GameName, {columns: Record<string, (row: any) => unknown>, rank: (row: Score) => number[]}>} */
const LAYOUTS = {
  dahua: {
    columns: { lost: (row) => row.lost, won: (row) => row.won, rounds: (row) => row.rounds },
    rank: (row) => [row.lost, -row.won],
  },
  zuilu: {
    columns: { won: (row) => row.won, fined: (row) => row.lost },
    rank: (row) => [-row.won, row.lost],
  },
  chuhong: {
    columns: {
      net: (row) => signed(row.won - row.lost),
      won: (row) => row.won,
      paid: (row) => row.lost,
    },
    rank: (row) => [row.lost - row.won, 0],
  },
};

/** @param {{game: GameName, rows: Score[], caption?: string}} props */
export function Standings({ game, rows, caption }) {
  const { you, name } = useTable();
  const { columns, rank } = LAYOUTS[game];
  const ranked = [...rows].sort((a, b) => rank(a)[0] - rank(b)[0] || rank(a)[1] - rank(b)[1]);
  return html`<table class="standings">
    ${caption && html`<caption>${caption}</caption>`}
    <thead><tr>
      <th scope="col">${t("tally.player")}</th>
      ${Object.keys(columns).map((column) => html`<th scope="col">${t(`tally.${column}`)}</th>`)}
    </tr></thead>
    <tbody>
      ${ranked.map(
        (row) => html`<tr key=${row.player} class=${classes(row.player === you.player && "me")}>
          <th scope="row"><bdi>${name(row.player)}</bdi></th>
          ${Object.values(columns).map((cell) => html`<td>${cell(row)}</td>`)}
        </tr>`,
      )}
    </tbody>
  </table>`;
}

export function Tally() {
  const { tally, settings } = useTable().table;
  const games = /** @type {[GameName, TallyRow[]][]} */ (Object.entries(tally));
  const played = games.filter(([, rows]) => rows.length);
  const unit = UNITS.includes(settings.unit) ? t(`unit.${settings.unit}`) : settings.unit;
  if (!played.length) return html`<p class="aside">${t("tally.empty")}</p>`;
  return played.map(
    ([game, rows]) => html`<${Standings} key=${game} game=${game} rows=${rows}
      caption="${t(`game.${game}`)} · ${game === "chuhong" ? t("unit.stakes") : unit}" />`,
  );
}
