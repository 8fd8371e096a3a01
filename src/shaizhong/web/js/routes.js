// Which screen each address shows. The server lists the same addresses in page/__init__.py.
import { lazy } from "./lib/lazy.js";

/** @typedef {import("./lib/ui.js").Component} Component */

const Home = lazy(async () => (await import("./screens/home.js")).Home);

/** A pattern's named groups become the screen's props. @type {[RegExp, Component][]} */
const ROUTES = [
  [/^\/new$/, lazy(async () => (await import("./screens/new-table.js")).NewTable)],
  [/^\/cup$/, lazy(async () => (await import("./screens/lone-cup.js")).LoneCup)],
  [/^\/learn$/, lazy(async () => (await import("./learn/lesson.js")).Lesson, "learn")],
  [/^\/say$/, lazy(async () => (await import("./learn/say.js")).SayScreen, "learn")],
  [
    /^\/rules\/(?<game>dahua|zuilu|chuhong)$/,
    lazy(async () => (await import("./learn/rules.js")).RulesScreen, "rules"),
  ],
  [
    /^\/throws\/(?<game>zuilu|chuhong)$/,
    lazy(async () => (await import("./bowl/named.js")).NamedThrowsScreen, "learn"),
  ],
  [
    /^\/puzzles(?:\/(?<preset>\w+)\/(?<seed>\d{1,9}))?$/,
    lazy(async () => (await import("./coach/puzzles.js")).Puzzles, "coach"),
  ],
  [/^\/t\/(?<code>[^/]+)$/, lazy(async () => (await import("./table/screen.js")).TableScreen)],
  [/^\/t\/(?<code>[^/]+)\/tv$/, lazy(async () => (await import("./table/tv.js")).TvScreen)],
];

/** @param {string} path */
export function screenAt(path) {
  for (const [pattern, Screen] of ROUTES) {
    const match = pattern.exec(path);
    if (match) return { Screen, props: { ...match.groups } };
  }
  return { Screen: Home, props: {} };
}
