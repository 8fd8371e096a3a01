// Zui Lü and Chu Hong, as the shared screens see them.
import { t } from "../../lib/i18n.js";
import { lazy } from "../../lib/lazy.js";
import { net, signed } from "../../lib/scores.js";
import { leaders, throwSentence } from "./wording.js";

/** @typedef {import("../descriptor.js").Game<import("../../lib/protocol.js").BowlRound>} Game */

const NamedThrowsScreen = lazy(async () => (await import("./named.js")).NamedThrowsScreen, "learn");

/** @type {Omit<Game, "position" | "guide">} */
const bowlGame = {
  Screen: lazy(async () => (await import("./round.js")).BowlGame),
  Recap: lazy(async () => (await import("./standings.js")).Recap),
  headline: (round, wording) => `${t(`game.${round.game}`)} · ${leaders(round, wording)}`,
  commentary(round, _earlier, wording) {
    const lines = round.throws.slice(-1).map((thrown) => throwSentence(thrown, round, wording));
    return { lines: round.phase === "over" ? [...lines, t("bowl.over")] : lines, cue: "bowl" };
  },
  title: ({ game }) => t(`game.${game}`),
  simultaneousPhases: ["order"],
  countsIfCutShort: ({ throws }) => throws.length > 0,
  startLabel: () => t("start.again"),
  hasSettledOrder: ({ order }) => order.every((tied) => tied.length === 1),
  guests: true,
  referenceSheets: { named: lazy(async () => (await import("./named.js")).NamedThrows, "learn") },
};

/** @type {Game} */
export const zuilu = {
  ...bowlGame,
  position: 2,
  // What is won and what is fined are never netted.
  tally: {
    columns: { won: (row) => row.won, fined: (row) => row.lost },
    rank: (row) => [-row.won, row.lost],
  },
  awards: [{ name: "zuilu", seal: "醉", measure: (row) => row.won, inUnits: true }],
  guide: {
    words: "rules",
    sections: ["round", "throws", "contest", "rulings", "history", "sources"],
    links: [["/throws/zuilu", "sheet.named"]],
  },
  routes: [[/^\/throws\/(?<game>zuilu)$/, NamedThrowsScreen]],
};

/** @type {Game} */
export const chuhong = {
  ...bowlGame,
  position: 3,
  tally: {
    columns: {
      net: (row) => signed(net(row)),
      won: (row) => row.won,
      paid: (row) => row.lost,
      ante: (row) => row.ante,
    },
    rank: (row) => [-net(row)],
  },
  ownUnit: "unit.stakes",
  // The pot often keeps more than anybody wins.
  awards: [{ name: "chuhong", seal: "帖", measure: net, always: true }],
  guide: {
    words: "rules",
    sections: ["round", "throws", "modern", "manual", "rulings", "history", "sources"],
    links: [["/throws/chuhong", "sheet.named"]],
  },
  routes: [[/^\/throws\/(?<game>chuhong)$/, NamedThrowsScreen]],
  tiles: [["/throws/chuhong", "bowl", "sheet.named"]],
};
