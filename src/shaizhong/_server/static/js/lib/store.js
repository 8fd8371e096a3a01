// Values that components follow, and values that outlive the page.
import { useLayoutEffect, useState } from "./ui.js";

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

/** Stands in where the browser forbids storage, or it is full. @type {Map<string, unknown>} */
const unsaved = new Map();

/** @template T @param {string} key @param {T} otherwise @returns {T} */
export function recall(key, otherwise) {
  if (unsaved.has(key)) return /** @type {T} */ (unsaved.get(key));
  try {
    return JSON.parse(localStorage.getItem(`shaizhong.${key}`) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** @param {string} key @param {unknown} value */
export function remember(key, value) {
  try {
    localStorage.setItem(`shaizhong.${key}`, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}
