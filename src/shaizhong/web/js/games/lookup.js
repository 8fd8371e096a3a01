// Each game's descriptor with its defaults filled in. Shared screens ask this, and name no game.
import { t } from "../lib/i18n.js";
import * as registered from "./index.js";

/** @typedef {import("../lib/protocol.js").GameName} GameName */
/** @typedef {import("./descriptor.js").Game} Game */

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
  referenceSheets: {},
  routes: [],
  tiles: [],
};

/** @type {Record<GameName, import("./descriptor.js").Game<any>>} */
const DESCRIPTORS = registered;

export const GAME_NAMES = /** @type {GameName[]} */ (Object.keys(DESCRIPTORS)).sort(
  (a, b) => DESCRIPTORS[a].position - DESCRIPTORS[b].position,
);

export const [DEFAULT_GAME] = GAME_NAMES;

/** @param {GameName} name @returns {Required<Game>} */
export const gameOf = (name) => ({ ...DEFAULTS, ...DESCRIPTORS[name] });

export const GAMES = GAME_NAMES.map(gameOf);

/** The parts of the catalogue that hold the rule pages. */
export const GUIDE_WORDS = GAMES.map(({ guide }) => guide.words);
