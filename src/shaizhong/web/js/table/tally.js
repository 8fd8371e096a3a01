// The standings, game by game.
import { gameOf, gameTitle, listedAs } from "../games/index.js";
import { classes, html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { UNITS, useTable } from "./context.js";

/** @typedef {import("../lib/protocol.js").GameName} GameName */
/** @typedef {import("../lib/protocol.js").TallyRow} TallyRow */
/** @typedef {import("../lib/protocol.js").Tally} OneTally */

/** @param {{tallies: OneTally[]}} played a table, or one evening of it */
export const hasRoundsToReview = ({ tallies }) => tallies.some(({ game }) => gameOf(game).coach);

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

/** @param {{game: GameName, rows: TallyRow[], unit?: OneTally["unit"], caption?: string}} props */
export function Standings({ game, rows, unit, caption }) {
  const { you, name } = useTable();
  const { columns, rank } = unit === "dice" ? MATCHES : gameOf(game).tally;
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
export const talliesOf = ({ tallies }, game) => tallies.filter((tally) => tally.game === game);

/** @param {OneTally} tally */
export function unitName({ game, unit, penalty }) {
  if (penalty === null) return t(gameOf(game).ownUnit ?? `unit.${unit}`);
  return UNITS.includes(penalty) ? t(`unit.${penalty}`) : penalty;
}

/** Perudo and other matches share the tally of dice, so it names a game only while that is Perudo.
 * @param {OneTally} tally @param {import("../lib/protocol.js").Settings} settings */
function captionOf(tally, settings) {
  if (tally.unit !== "dice") return `${gameTitle(tally)} · ${unitName(tally)}`;
  const hasOwnName = listedAs(settings) !== settings.game;
  return hasOwnName ? `${gameTitle(settings)} · ${unitName(tally)}` : unitName(tally);
}

/** The running tallies, unless others are given. @param {{of?: OneTally[]}} props */
export function Tally({ of }) {
  const { table } = useTable();
  const tallies = of ?? table.tallies;
  if (!tallies.length) return html`<p class="aside">${t("tally.empty")}</p>`;
  return tallies.map(
    (tally) => html`<${Standings} key="${tally.game} ${tally.penalty ?? ""}" ...${tally}
      caption=${captionOf(tally, table.settings)} />`,
  );
}
