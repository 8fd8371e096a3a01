// Which screen each address shows. The server lists the same addresses in page/files.py.
import { DEFAULT_GAME, GUIDE_WORDS, LISTED } from "./games/index.js";
import { GAME_ROUTES, SCREENS } from "./games/screens.js";
import { lazy } from "./lib/lazy.js";

/** @typedef {import("./lib/ui.js").Component} Component */

const RULES_SHEET = ["sheet", "sheet.css"];
const COACH = ["coach", "coach.css"];
const Home = lazy(async () => (await import("./screens/home.js")).Home);

/** Most tables play the default game, so its screen is fetched along with theirs.
 * @template T @param {Promise<T>} module */
const withDefaultGame = async (module) =>
  (await Promise.all([module, SCREENS[DEFAULT_GAME].Round.preload()]))[0];

/** A pattern's named groups become the screen's props. @type {[RegExp, Component][]} */
const ROUTES = [
  [/^\/new$/, lazy(async () => (await import("./screens/new-table.js")).NewTable, ...RULES_SHEET)],
  [
    /^\/house$/,
    lazy(async () => (await import("./screens/new-table.js")).SharedRules, ...RULES_SHEET),
  ],
  [/^\/cup$/, lazy(async () => (await import("./screens/lone-cup.js")).LoneCup)],
  [/^\/learn$/, lazy(async () => (await import("./learn/lesson.js")).Lesson, "learn", "learn.css")],
  [/^\/say$/, lazy(async () => (await import("./learn/say.js")).SayScreen, "learn", "learn.css")],
  [
    new RegExp(`^/rules/(?<name>${[...LISTED.keys()].join("|")})$`),
    lazy(async () => (await import("./learn/rules.js")).RulesScreen, ...GUIDE_WORDS, "learn.css"),
  ],
  [
    /^\/puzzles(?:\/(?<preset>\w+)\/(?<seed>\d{1,9}))?$/,
    lazy(async () => (await import("./coach/puzzles.js")).Puzzles, ...COACH),
  ],
  [
    /^\/review$/,
    lazy(async () => (await import("./coach/pasted-record.js")).PastedRecord, ...COACH, "record"),
  ],
  [
    /^\/explore$/,
    lazy(
      async () => (await import("./explore/screen.js")).Explorer,
      ...COACH,
      "explore",
      "ways-in",
      ...RULES_SHEET,
      "explore.css",
      "strategy.css",
    ),
  ],
  [
    /^\/strategy$/,
    lazy(
      async () => (await import("./learn/strategy.js")).Strategy,
      "strategy",
      "ways-in",
      "strategy.css",
    ),
  ],
  [
    /^\/t\/(?<code>[^/]+)\/puzzles$/,
    lazy(async () => (await import("./coach/at-table.js")).Mistakes, ...COACH),
  ],
  [
    /^\/t\/(?<code>[^/]+)$/,
    lazy(async () => (await withDefaultGame(import("./table/screen.js"))).TableScreen),
  ],
  [
    /^\/t\/(?<code>[^/]+)\/tv$/,
    lazy(async () => (await withDefaultGame(import("./table/tv.js"))).TvScreen, "tv.css"),
  ],
  ...GAME_ROUTES,
];

/** @param {string} path */
export function screenAt(path) {
  for (const [pattern, Screen] of ROUTES) {
    const match = pattern.exec(path);
    if (match) return { Screen, props: { ...match.groups } };
  }
  return { Screen: Home, props: {} };
}
