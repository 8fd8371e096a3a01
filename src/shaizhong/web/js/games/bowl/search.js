// Finding a throw by its dice, its name or its meaning, however they are typed.
import { t } from "../../lib/i18n.js";
import { glosses } from "./wording.js";

/** @typedef {import("../../lib/protocol.js").ThrowTable["throws"][number]} Row */

const FACES = ["1⚀一幺么壹", "2⚁二两兩贰貳", "3⚂三叁參", "4⚃四肆", "5⚄五伍", "6⚅六陆陸"];

/** Without case, tones, spaces or punctuation. @param {string} text */
const bare = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/([a-z])[1-5]/g, "$1")
    .replace(/[^\p{L}\p{N}⚀-⚅]/gu, "");

/** The dice that a search spells, as in 4.4.5.6, 四四五六 or ⚃⚃⚄⚅. Empty if it spells none.
 * @param {string} search */
export function diceIn(search) {
  const marks = [...bare(search)];
  const dice = marks.map((mark) => FACES.findIndex((ways) => ways.includes(mark)) + 1);
  // One numeral by itself is part of a name, such as 快活三.
  return dice.includes(0) || /^\p{sc=Han}$/u.test(marks.join("")) ? [] : dice.sort();
}

/** Keyboards have v for ü, and spell out the 儿 of "yèr". @param {string} pinyin */
function asTyped(pinyin) {
  const letters = pinyin.normalize("NFD").replaceAll("u\u0308", "v");
  return [pinyin, letters, letters.replace(/\p{M}/gu, "").replace(/(\w\w)r\b/g, "$1er")];
}

/** The ways of making a throw that a search finds: all of them by its words, or some by its dice.
 * @param {Row} row @param {string} search */
export function found({ dice, name, kind }, search) {
  const texts = [t(`kind.${kind}`)];
  if (name) {
    texts.push(name.traditional, name.simplified, ...asTyped(name.pinyin));
    texts.push(...Object.values(glosses(name)));
  }
  if (texts.some((text) => bare(text).includes(bare(search)))) return dice;
  const wanted = diceIn(search);
  const holds = new RegExp(wanted.join(".*"));
  return dice.filter((way) => wanted.length && holds.test(way.join("")));
}
