// The evening's standings, game by game.
import { GAME_NAMES, gameOf } from "../games/lookup.js";
import { classes, html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { DICE, isKnownUnit, useTable } from "./context.js";

/** @typedef {import("../lib/protocol.js").GameName} GameName */
/** @typedef {import("../lib/protocol.js").TallyRow} TallyRow */

/** @param {import("../lib/protocol.js").Table} table */
export const hasRoundsToReview = ({ tally }) =>
  GAME_NAMES.some((game) => tally[game] && gameOf(game).coach);

/** @type {import("../games/descriptor.js").Tally} */
const MATCHES = {
  columns: {
    matches: (row) => row.matches_won,
    lost: (row) => row.lost,
    rounds: (row) => row.rounds,
  },
  rank: (row) => [-row.matches_won, row.lost],
};

/** @param {number[]} a @param {number[]} b */
const firstDifference = (a, b) => a.map((value, place) => value - b[place]).find(Boolean) ?? 0;

/** @param {{game: GameName, rows: TallyRow[], unit?: string, caption?: string}} props */
export function Standings({ game, rows, unit, caption }) {
  const { you, name } = useTable();
  const { columns, rank } = unit === DICE ? MATCHES : gameOf(game).tally;
  const ranked = [...rows].sort((a, b) => firstDifference(rank(a), rank(b)));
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
  const { ownUnit } = gameOf(game);
  if (ownUnit) return [{ unit: t(ownUnit), rows }];
  return tally_by_unit[game] ?? [{ unit: settings.unit, rows }];
}

export function Tally() {
  const { table } = useTable();
  const games = /** @type {GameName[]} */ (Object.keys(table.tally));
  if (!games.length) return html`<p class="aside">${t("tally.empty")}</p>`;
  return games.flatMap((game) =>
    talliesOf(table, game).map(
      ({
        unit,
        rows,
      }) => html`<${Standings} key="${game} ${unit}" game=${game} rows=${rows} unit=${unit}
        caption="${t(`game.${game}`)} · ${isKnownUnit(unit) ? t(`unit.${unit}`) : unit}" />`,
    ),
  );
}
