// What each player chooses for their own browser.
import { recall, remember, Store } from "./store.js";

const defaults = {
  /** Empty follows the browser. */
  language: "",
  name: "",
  sound: true,
  /** Sound even in an iPhone's silent mode. */
  unsilenced: true,
  vibration: true,
  lifted: false,
  sayings: true,
  speak: false,
  light: false,
  /** Empty is the default game. */
  game: "",
  opponent: "",
};

/** @typedef {typeof defaults} Prefs */

export const prefs = new Store({ ...defaults, ...recall("prefs", {}) });
prefs.follow((value) => remember("prefs", value));
