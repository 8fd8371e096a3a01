// What every part of a table's screen may know and do.
import { toastRefusal } from "../lib/notices.js";
import { createContext, useContext } from "../lib/ui.js";
import { t } from "../lib/words.js";

/** @typedef {import("../lib/protocol.js").PlayerId} PlayerId */
/** @typedef {ReturnType<typeof describeTable>} TableView */
/** @typedef {ReturnType<typeof wording>} Wording */

export const UNITS = ["points", "sips", "cups"];

export const TableContext = createContext(/** @type {any} */ (null));

/** @returns {TableView} */
export const useTable = () => useContext(TableContext);

/** How one reader speaks of the players and their penalties.
 * @param {{id: PlayerId, name: string}[]} players @param {PlayerId | null} me @param {string} unit */
export function wording(players, me, unit) {
  /** @param {PlayerId | null} id */
  const name = (id) => players.find((player) => player.id === id)?.name ?? "?";
  return {
    name,
    /** @param {PlayerId | null} id */
    isYou: (id) => id !== null && id === me,
    /** A message about a player, or its `.you` twin if that is the reader.
     * @param {string} key @param {PlayerId | null} id @param {Record<string, unknown>} [fields] */
    about: (key, id, fields) => t(id === me ? `${key}.you` : key, { name: name(id), ...fields }),
    /** @param {number} count */
    amount: (count) =>
      UNITS.includes(unit) ? t(`amount.${unit}`, { count }) : t("amount.own", { count, unit }),
  };
}

/**
 * @param {import("./connection.js").Connection} connection
 * @param {import("../lib/protocol.js").State} state
 * @param {(sheet: string, props?: object) => void} show opens one of sheets.js; "" closes it
 */
export function describeTable(connection, { table, you }, show) {
  /** @param {PlayerId | null} id */
  const player = (id) => table.players.find((each) => each.id === id);

  /** Resolves to whether the command was accepted. A refusal is shown.
   * @param {string} type @param {object} [fields] */
  async function send(type, fields) {
    const refusal = await connection.send(type, fields);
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
    send,
    /** Like `send`, but gives back the refusal and shows nothing. */
    ask: connection.send.bind(connection),
    answer,
    /** @param {string} move @param {object} [fields] */
    move: (move, fields) => answer("move", { move, ...fields }),
    show,
  };
}
