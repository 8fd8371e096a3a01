// The message catalogue, read as Python's shaizhong._messages reads it.
import { parseCall, REVERSE } from "./calls.js";
import { dataUrl, getJson } from "./http.js";
import { prefs, Store } from "./store.js";

/** @typedef {"en" | "zh-Hans" | "zh-Hant"} Language */
/** @typedef {import("./protocol.js").Refusal} Refusal */

export const LANGUAGES = { en: "English", "zh-Hans": "简体中文", "zh-Hant": "繁體中文" };

export const words = new Store({
  language: /** @type {Language} */ ("en"),
  texts: /** @type {Record<string, string>} */ ({}),
});

/** The parts of the catalogue in use besides the core. @type {Set<string>} */
const parts = new Set();
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/** @returns {Language} */
function wantedLanguage() {
  for (const tag of [prefs.value.language, ...navigator.languages]) {
    if (/^en\b/i.test(tag)) return "en";
    if (/^(zh|yue)\b/i.test(tag)) {
      return !/-hans/i.test(tag) && /^yue|-(hant|tw|hk|mo)\b/i.test(tag) ? "zh-Hant" : "zh-Hans";
    }
  }
  return "en";
}

/** Loads the wanted language, with these parts of the catalogue besides those already in use.
 * @param {string[]} more */
export async function loadWords(...more) {
  const language = wantedLanguage();
  /** @param {string} part */
  const load = (part) => getJson(dataUrl(`words/${part}/${language}`));
  const loaded = await Promise.all([
    ...["core", ...more].map(load),
    // Offline, a part that is out of reach stays in the language that it has.
    ...[...parts].map((part) => load(part).catch(() => ({}))),
  ]);
  more.forEach((part) => parts.add(part));
  if (language !== wantedLanguage()) return loadWords(...more);
  document.documentElement.lang = language;
  words.set({ language, texts: Object.assign({}, words.value.texts, ...loaded) });
}

/** The script for Chinese shown to this reader: simplified, unless they read traditional. */
export const script = () => (words.value.language === "zh-Hant" ? "zh-Hant" : "zh-Hans");

/** @param {string} key */
export const hasWords = (key) => key in words.value.texts;

/** @param {string} key @param {Record<string, unknown>} [fields] @returns {string} */
export function t(key, fields = {}) {
  const { texts } = words.value;
  const text = (fields.count === 1 && texts[`${key}.one`]) || texts[key];
  if (text === undefined) console.error(`no message ${key}`);
  const pieces = (text ?? key).split(/(\{\w+(?::\w+)?\})/);
  return pieces.reduce((said, piece, place) => {
    if (place % 2 === 0) return joined(said, piece);
    const [name, style] = piece.slice(1, -1).split(":");
    return joined(said, show(fields[name], style));
  }, "");
}

/** The space that sets a Latin name off from Chinese is dropped beside a Chinese name.
 * @param {string} left @param {string} right */
function joined(left, right) {
  const meeting = left.trimEnd().slice(-1) + right.trimStart().charAt(0);
  return /^\p{sc=Han}{2}$/u.test(meeting) ? left.trimEnd() + right.trimStart() : left + right;
}

/** @param {unknown} value @param {string} [style] @returns {string} */
function show(value, style) {
  if (Array.isArray(value)) return list(value.map((item) => show(item, style)));
  const text = String(value);
  if (style === "key") return t(text);
  if (style === "move") return moveText(text);
  if (style === "option") return optionText(text);
  if (style === "rules") {
    const [preset, ...options] = text.split(" ");
    return list([nameOr(`preset.${preset}`, preset), ...options.map(optionText)]);
  }
  // A name in Arabic or Hebrew must not reorder the sentence around it.
  return RIGHT_TO_LEFT.test(text) ? `\u2068${text}\u2069` : text;
}

/** @param {string} key @param {string} otherwise */
const nameOr = (key, otherwise) => (hasWords(key) ? t(key) : otherwise);

/** `turns` or `straight=zero`, as the settings name it. @param {string} written */
function optionText(written) {
  const [option, value] = written.split("=");
  const name = nameOr(`option.${option}`, option);
  if (!value) return name;
  return t("option.with_value", { name, value: nameOr(`option.${option}.${value}`, value) });
}

/** @param {string[]} items */
export const list = (items) => items.join(t("list.separator"));

/** A move in its written form, in the reader's words. @param {string} move
 * @returns {string} */
export function moveText(move) {
  if (move.endsWith(REVERSE)) return t("move.reversal", { call: move.replace(REVERSE, "") });
  if (move.startsWith("open ")) return t("move.open_many", { calls: move.split(" ")[1] });
  const call = parseCall(move);
  if (!call) return t(`move.${move.replace(" ", "_")}`);
  // Nobody says zhai after 1s.
  const key = call.zhai && call.face !== 1 ? "call.zhai" : "call.wild";
  const count = call.quantity;
  return t(key, { count, face: t(`face.${call.face}`, { count }) });
}

/** @param {Refusal} refusal */
export function refusalText({ code, fields = {}, message }) {
  if (!hasWords(`error.${code}`)) return message ?? t("error.unreachable");
  let reason = t(`error.${code}`, fields);
  if (Array.isArray(fields.lowest)) {
    reason = t(fields.lowest.length ? "hint.lowest" : "hint.no_calls", { ...fields, reason });
  }
  if (fields.allowed_by) reason = t("hint.allowed_by", { ...fields, reason });
  return fields.say_fei ? t("hint.say_fei", { reason }) : reason;
}
