// Values that components follow, values that outlive the page, and this browser's preferences.
import { useLayoutEffect, useState } from "./ui.js";

/** @typedef {typeof defaults} Prefs */

/** @template T */
export class Store {
  /** @param {T} value */
  constructor(value) {
    this.value = value;
    /** @type {Set<(value: T) => void>} */
    this.followers = new Set();
  }

  /** @param {T} value */
  set(value) {
    this.value = value;
    this.followers.forEach((follower) => follower(value));
  }

  /** @param {Partial<T>} change */
  patch(change) {
    this.set({ ...this.value, ...change });
  }

  /** @param {(value: T) => void} follower */
  follow(follower) {
    this.followers.add(follower);
    return () => void this.followers.delete(follower);
  }
}

/** @template T @param {Store<T>} store */
export function useStore(store) {
  const [, show] = useState(store.value);
  useLayoutEffect(() => {
    show(store.value);
    return store.follow(show);
  }, [store]);
  return store.value;
}

/** Copies under other paths of the same host have keys of their own. */
const PREFIX = `${new URL(document.baseURI).pathname.slice(1)}shaizhong.`;

/** Stands in where the browser forbids storage, or it is full. @type {Map<string, unknown>} */
const unsaved = new Map();

/** The tab's storage lasts over a reload, and the browser's for good.
 * @typedef {"localStorage" | "sessionStorage"} Storage */

/** @template T @param {string} key @param {T} otherwise @param {Storage} storage @returns {T} */
export function recall(key, otherwise, storage = "localStorage") {
  if (unsaved.has(key)) return /** @type {T} */ (unsaved.get(key));
  try {
    return JSON.parse(window[storage].getItem(PREFIX + key) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** @param {string} key @param {unknown} value @param {Storage} storage */
export function remember(key, value, storage = "localStorage") {
  try {
    window[storage].setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}

/** State that this tab keeps over a reload, or a visit to another screen.
 * @template T @param {string} key @param {() => T} initial @returns {[T, (value: T) => void]} */
export function useTabState(key, initial) {
  const [value, setValue] = useState(() => recall(key, initial(), "sessionStorage"));
  useLayoutEffect(() => remember(key, value, "sessionStorage"), [value]);
  return [value, setValue];
}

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

export const prefs = new Store({ ...defaults, ...recall("prefs", {}) });
prefs.follow((value) => remember("prefs", value));
