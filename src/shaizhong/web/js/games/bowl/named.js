// The table of throws, each drawn, named and priced, with its chance; and searching it.
import { t, words } from "../../lib/i18n.js";
import { Loading, useData } from "../../lib/lazy.js";
import { html, listen, useEffect, useState } from "../../lib/ui.js";
import { Dice } from "../../parts/die.js";
import { Choices, TextField } from "../../parts/fields.js";
import { Frame, GameTabs } from "../../parts/frame.js";
import { glosses, winnings } from "./game.js";
import { ThrowName } from "./throw.js";

/** @typedef {import("../../lib/protocol.js").ThrowTable} ThrowTable */
/** @typedef {ThrowTable["throws"][number]} Row */

const READINGS = ["modern", "manual"];
const DICE_THROWN = { zuilu: 5, chuhong: 4 };

/** @param {import("../../lib/protocol.js").Fraction} fraction */
const percent = ([top, bottom]) =>
  (top / bottom).toLocaleString(words.value.language, {
    style: "percent",
    maximumSignificantDigits: 2,
  });

/** A value kept in the address's query, so that it outlasts a reload and Back.
 * @param {string} name @returns {[string, (value: string) => void]} */
function useQueryValue(name) {
  const [, redraw] = useState({});
  useEffect(() => listen(window, "popstate", () => redraw({})), []);
  /** @param {string} value */
  function keep(value) {
    const address = new URL(location.href);
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
    history.replaceState(history.state, "", address);
    redraw({});
  }
  return [new URLSearchParams(location.search).get(name) ?? "", keep];
}

/** @param {{game: string}} props */
export function NamedThrowsScreen({ game }) {
  const [asked, setReading] = useQueryValue("reading");
  const [search, setSearch] = useQueryValue("search");
  const reading = READINGS.includes(asked) ? asked : READINGS[0];
  const readings = READINGS.map((value) => ({ value, label: t(`preset.${value}`) }));
  return html`<${Frame} title=${t("sheet.named")}>
    <${GameTabs} base="throws" games=${Object.keys(DICE_THROWN)} game=${game} />
    ${
      game === "chuhong" &&
      html`<${Choices} label=${t("option.reading")} value=${reading}
      choices=${readings} onChange=${setReading} />`
    }
    <${Throws} game=${game} rules=${game === "chuhong" ? reading : game}
      search=${search} onSearch=${setSearch} />
  <//>`;
}

/** The throws in a sheet over a table. Its links open a new tab, so that the table stays.
 * @param {{game: string, rules: string}} props */
export function NamedThrows({ game, rules }) {
  const [search, setSearch] = useState("");
  return html`<${Throws} game=${game} rules=${rules} search=${search} onSearch=${setSearch}
    target="_blank" />`;
}

/** @param {{game: string, rules: string, search: string, onSearch: (search: string) => void, target?: string}} props */
function Throws({ game, rules, search, onSearch, target }) {
  /** @type {ThrowTable | undefined} */
  const table = useData(`throws/${game}/${encodeURIComponent(rules)}`);
  if (!table) return html`<${Loading} />`;
  const rows = table.throws
    .map((row) => ({ row, ways: found(row, search) }))
    .filter(({ ways }) => ways.length);
  const count = diceIn(search).length;
  const [fits = game] = Object.entries(DICE_THROWN).find(([, dice]) => dice === count) ?? [];
  return html`<dl class="facts kinds">
      ${Object.entries(table.kinds).map(
        ([kind, chance]) =>
          html`<div><dt>${t(`kind.${kind}`)}</dt><dd><b>${percent(chance)}</b></dd></div>`,
      )}
    </dl>
    <${TextField} type="search" label=${t("named.search")} placeholder=${t("named.example")}
      value=${search} onChange=${onSearch} />
    <p class="aside" role="status">${t("named.found", { count: rows.length })}</p>
    ${
      fits !== game &&
      html`<a class="button small" href="throws/${fits}?${new URLSearchParams({ search })}"
        target=${target}>${t("named.other_game", { game: `game.${fits}`, count })}</a>`
    }
    <ul class="named rows">
      ${rows.map(
        ({ row, ways }) => html`<${NamedThrow} key=${String(row.dice[0])} game=${game}
        row=${row} dice=${ways[0]} />`,
      )}
    </ul>
    <small>${t("named.credit")}</small>`;
}

/** @param {{game: string, row: Row, dice: number[]}} props */
function NamedThrow({ game, row, dice }) {
  const phrases = winnings(row, game, (count) => t("amount.cups", { count }));
  const unpaid = t(row.points === null ? "throw.nothing" : "named.by_mark");
  const [top, bottom] = row.chance;
  return html`<li>
    <div class="named-words"><${ThrowName} thrown=${row} /></div>
    <div class="named-figures">
      <${Dice} dice=${dice} />
      ${row.dice.length > 1 && html`<small>${t("named.others", { count: row.dice.length - 1 })}</small>`}
      ${row.points !== null && html`<small>${t("named.sum", { points: row.points })}</small>`}
      <b class=${row.won ? "good" : row.lost ? "bad" : ""}>${phrases.join(" · ") || unpaid}</b>
      <small>${top}/${bottom} · ${percent(row.chance)}</small>
    </div>
  </li>`;
}

const FACES = ["1⚀一幺么壹", "2⚁二两兩贰貳", "3⚂三叁參", "4⚃四肆", "5⚄五伍", "6⚅六陆陸"];

/** Text as searches compare it: without case, tones, spaces or punctuation. @param {string} text */
const bare = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/([a-z])[1-5]/g, "$1")
    .replace(/[^\p{L}\p{N}⚀-⚅]/gu, "");

/** The dice that a search spells, as in 4.4.5.6, 四四五六 or ⚃⚃⚄⚅. Empty if it spells none.
 * @param {string} search */
function diceIn(search) {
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
