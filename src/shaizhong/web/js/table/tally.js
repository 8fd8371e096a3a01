// The evening's standings, game by game.
import { classes, html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { UNITS, useTable } from "./context.js";

/** @typedef {import("../lib/protocol.js").GameName} GameName */
/** @typedef {import("../lib/protocol.js").Score} Score */
/** @typedef {import("../lib/protocol.js").TallyRow} TallyRow */

/** @param {number} number */
export const signed = (number) => (number < 0 ? `−${-number}` : number ? `+${number}` : "0");

/** @param {Score & {ante?: number}} row */
export const net = ({ won, lost, ante = 0 }) => won - lost - ante;

/** @param {import("../lib/protocol.js").BowlRound} round */
export const scoresWithAnte = ({ scores, ante }) => scores.map((score) => ({ ...score, ante }));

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
      net: (row) => signed(net(row)),
      won: (row) => row.won,
      paid: (row) => row.lost,
      ante: (row) => row.ante,
    },
    rank: (row) => [-net(row), 0],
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

/** Penalties in different units are never added up, so a game has a tally for each.
 * @param {import("../lib/protocol.js").Table} table @param {GameName} game */
export function talliesOf({ tally, tally_by_unit, settings }, game) {
  const rows = tally[game];
  if (!rows) return [];
  if (game === "chuhong") return [{ unit: t("unit.stakes"), rows }];
  return tally_by_unit[game] ?? [{ unit: settings.unit, rows }];
}

export function Tally() {
  const { table } = useTable();
  const games = /** @type {GameName[]} */ (Object.keys(table.tally));
  if (!games.length) return html`<p class="aside">${t("tally.empty")}</p>`;
  return games.flatMap((game) =>
    talliesOf(table, game).map(
      ({ unit, rows }) => html`<${Standings} key="${game} ${unit}" game=${game} rows=${rows}
        caption="${t(`game.${game}`)} · ${UNITS.includes(unit) ? t(`unit.${unit}`) : unit}" />`,
    ),
  );
}
