// What every part of a table's screen may know and do, and how it speaks of players and scores.
import { hasWords, t } from "../lib/i18n.js";
import { toastRefusal } from "../lib/notices.js";
import { createContext, useContext } from "../lib/ui.js";

/** @typedef {import("../lib/protocol.js").PlayerId} PlayerId */
/** @typedef {ReturnType<typeof describeTable>} TableView */
/** @typedef {ReturnType<typeof wording>} Wording */

export const UNITS = ["points", "sips", "cups"];

/** Any unit but these and a match's dice is in the host's own words. @param {string} unit */
const isKnownUnit = (unit) => unit === "dice" || UNITS.includes(unit);

/** A message that names a round by its number, or its `.game` twin for an old game, which has none.
 * @param {string} key @param {number | null} ordinal */
export const aboutRound = (key, ordinal) => t(ordinal ? key : `${key}.game`, { number: ordinal });

export const TableContext = createContext(/** @type {any} */ (null));

/** @returns {TableView} */
export const useTable = () => useContext(TableContext);

/** How one reader speaks of the players and their penalties.
 * @param {{id: PlayerId, name: string}[]} players @param {PlayerId | null} me @param {string} usualUnit */
export function wording(players, me, usualUnit) {
  /** @param {PlayerId | null} id */
  const name = (id) => players.find((player) => player.id === id)?.name ?? "?";
  return {
    name,
    /** @param {PlayerId | null} id */
    isYou: (id) => id !== null && id === me,
    /** A message about a player, or its `.you` twin if that is the reader.
     * @param {string} key @param {PlayerId | null} id @param {Record<string, unknown>} [fields] */
    about: (key, id, fields) => t(id === me ? `${key}.you` : key, { name: name(id), ...fields }),
    /** A finished round has a unit of its own. @param {number} count */
    amount: (count, unit = usualUnit) =>
      isKnownUnit(unit) ? t(`amount.${unit}`, { count }) : t("amount.own", { count, unit }),
  };
}

/** The server names a bot in English, after its kind.
 * @template {{name: string, bot?: string | null}} Player @param {Player} player */
export function inOwnWords(player) {
  const { bot, name } = player;
  if (!bot || !hasWords(`bot.${bot}`)) return player;
  return { ...player, name: t(`bot.${bot}`) + name.slice(bot.length) };
}

/**
 * @param {import("./connection.js").Connection} connection
 * @param {import("../lib/protocol.js").State} state
 * @param {(sheet: string, props?: object) => void} show opens one of sheets.js; "" closes it
 */
export function describeTable(connection, { table: sent, you }, show) {
  const table = { ...sent, players: sent.players.map(inOwnWords) };
  /** A name from the server, as this reader sees it. @param {unknown} name */
  const shownName = (name) =>
    table.players[sent.players.findIndex((each) => each.name === name)]?.name ?? String(name);
  /** @param {PlayerId | null} id */
  const player = (id) => table.players.find((each) => each.id === id);

  /** Resolves to whether the command was accepted. A refusal is shown.
   * @param {string} type @param {object} [fields] */
  async function send(type, fields) {
    const refusal = await connection.send(type, fields);
    if (refusal?.fields?.on_turn) refusal.fields.on_turn = shownName(refusal.fields.on_turn);
    if (refusal) toastRefusal(refusal);
    return !refusal;
  }

  /** A command that answers the position on screen. A second tap before its answer is dropped.
   * @param {string} type @param {object} [fields] */
  async function answer(type, fields) {
    if (connection.status.value.busy) return false;
    return send(type, { round: table.round?.number, step: table.round?.step, ...fields });
  }

  return {
    ...connection.status.value,
    ...wording(table.players, you.player, table.settings.unit),
    table,
    you,
    token: connection.token,
    me: player(you.player),
    isHost: you.player === table.host,
    seated: table.players.filter((each) => each.seated),
    player,
    shownName,
    send,
    /** Like `send`, but gives back the refusal and shows nothing. */
    ask: connection.send.bind(connection),
    answer,
    /** @param {string} move @param {object} [fields] */
    move: (move, fields) => answer("move", { move, ...fields }),
    show,
  };
}

/** @param {number} number */
export const signed = (number) => (number < 0 ? `−${-number}` : number ? `+${number}` : "0");

/** @param {import("../lib/protocol.js").Score & {ante?: number}} row */
export const net = ({ won, lost, ante = 0 }) => won - lost - ante;
