// Each game's components, fetched on demand. They are listed apart from the descriptors because they
// use the table's shared parts, which themselves read the descriptors.
import { lazy } from "../lib/lazy.js";

/** @typedef {import("../lib/lazy.js").Lazy} Lazy */

const BOWL = {
  Round: lazy(async () => (await import("./bowl/round.js")).BowlGame),
  Recap: lazy(async () => (await import("./bowl/round.js")).Recap),
};

/** `Round` draws a round in play or just over, with the props `round` and, on the big screen, `tv`.
 * `Recap` draws a past `round`, which may be void.
 * @type {Record<import("../lib/protocol.js").GameName, {Round: Lazy, Recap: Lazy}>} */
export const SCREENS = {
  dahua: {
    Round: lazy(async () => (await import("./dahua/round.js")).DaHua),
    Recap: lazy(async () => (await import("./dahua/round.js")).Recap),
  },
  zuilu: BOWL,
  chuhong: BOWL,
  honghei: {
    Round: lazy(async () => (await import("./honghei/round.js")).HongHei, "honghei"),
    Recap: lazy(async () => (await import("./honghei/round.js")).Recap, "honghei"),
  },
};

/** The sheets that descriptors name in `referenceSheets`. Their props are `game` and `rules`. */
export const GAME_SHEETS = {
  named: lazy(async () => (await import("./bowl/named.js")).NamedThrows, "learn"),
};

/** Screens with addresses of their own, as in routes.js. @type {[RegExp, Lazy][]} */
export const GAME_ROUTES = [
  [
    /^\/throws\/(?<game>zuilu|chuhong)$/,
    lazy(async () => (await import("./bowl/named.js")).NamedThrowsScreen, "learn"),
  ],
];
