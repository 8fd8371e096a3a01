// The games that the page knows. Shared screens ask here for a game's descriptor, and name no game.
import { t } from "../lib/i18n.js";

/** @typedef {import("../lib/protocol.js").GameName} GameName */
/** @typedef {import("./descriptor.js").Game} Game */

import { chuhong, zuilu } from "./bowl/game.js";
import { dahua } from "./dahua/game.js";
import { honghei } from "./honghei/game.js";

/** Under the server's names for the games, in the order of lists. The first is the default.
 * @type {Record<GameName, import("./descriptor.js").Game<any>>} */
const DESCRIPTORS = { dahua, zuilu, chuhong, honghei };

/** @satisfies {Partial<Game>} */
const DEFAULTS = {
  title: ({ ordinal }) => t("round.number", { number: ordinal }),
  simultaneousPhases: [],
  turnText: ({ awaited }, { about }) => about("turn.now", awaited[0]),
  voidNote: () => t("void.finished"),
  countsIfCutShort: () => false,
  startLabel: ({ ended }) => t(ended ? "start.play_on" : "start.round"),
  hasSettledOrder: null,
  tally: {
    columns: { lost: (row) => row.lost, won: (row) => row.won, rounds: (row) => row.rounds },
    rank: (row) => [row.lost, -row.won],
  },
  ownUnit: null,
  awards: [],
  spoken: false,
  coach: false,
  guests: false,
  presets: false,
  listedPresets: {},
  referenceSheets: [],
};

export const GAME_NAMES = /** @type {GameName[]} */ (Object.keys(DESCRIPTORS));

export const [DEFAULT_GAME] = GAME_NAMES;

/** @param {GameName} name @returns {Required<Game>} */
export const gameOf = (name) => ({ ...DEFAULTS, ...DESCRIPTORS[name] });

/** What people choose among, by name: each game, and each of its `listedPresets`.
 * @type {Map<string, {game: GameName, rules?: string}>} */
export const LISTED = new Map();
for (const game of GAME_NAMES) {
  LISTED.set(game, { game });
  for (const rules of Object.keys(gameOf(game).listedPresets)) LISTED.set(rules, { game, rules });
}

/** The name in LISTED that these rules go by. @param {{game: GameName, rules?: string}} chosen */
export function listedAs({ game, rules = "" }) {
  const [preset] = rules.split(" ");
  return LISTED.get(preset)?.game === game ? preset : game;
}

/** @param {{game: GameName, rules?: string}} chosen */
export const gameTitle = (chosen) => t(`game.${listedAs(chosen)}`);

/** @param {string} name one of LISTED, or else the default game stands in */
export const listedGame = (name) => LISTED.get(name) ?? { game: DEFAULT_GAME };

/** The parts of the catalogue that hold the rule pages. */
export const GUIDE_WORDS = GAME_NAMES.map((name) => gameOf(name).guide.words);
