// The table of throws: each drawn, named and priced, with its chance.
import { useJson } from "../lib/http.js";
import { Loading } from "../lib/lazy.js";
import { html, useState } from "../lib/ui.js";
import { t, words } from "../lib/words.js";
import { Dice } from "../parts/die.js";
import { Choices, TextField } from "../parts/fields.js";
import { Frame } from "../parts/frame.js";
import { GameTabs } from "../parts/game-tabs.js";
import { ThrowName } from "./throw.js";
import { winnings } from "./wording.js";

/** @typedef {import("../lib/protocol.js").ThrowTable} ThrowTable */
/** @typedef {ThrowTable["throws"][number]} Row */

/** Without case, tone marks or spaces, as people type when they search. @param {string} text */
const bare = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\p{M}\s,、'’-]/gu, "")
    .toLowerCase();

/** The ways of making a throw that a search finds: by its dice, or all of them by its words.
 * @param {Row} row @param {string} query */
function found({ dice, name, kind }, query) {
  if (/^[1-6]+$/.test(query)) {
    const holds = new RegExp([...query].sort().join(".*"));
    return dice.filter((way) => holds.test(way.join("")));
  }
  const texts = [
    t(`kind.${kind}`),
    ...(name ? [name.traditional, name.simplified, name.pinyin, name.gloss] : []),
  ];
  return texts.some((text) => bare(text).includes(query)) ? dice : [];
}

/** @param {import("../lib/protocol.js").Fraction} fraction */
const percent = ([top, bottom]) =>
  (top / bottom).toLocaleString(words.value.language, {
    style: "percent",
    maximumSignificantDigits: 2,
  });

/** @param {{game: string}} props */
export function NamedThrowsScreen({ game }) {
  const [reading, setReading] = useState("modern");
  const readings = ["modern", "manual"].map((value) => ({ value, label: t(`preset.${value}`) }));
  return html`<${Frame} title=${t("sheet.named")}>
    <${GameTabs} base="/throws" games=${["zuilu", "chuhong"]} game=${game} />
    ${
      game === "chuhong" &&
      html`<${Choices} label=${t("option.reading")} value=${reading}
      choices=${readings} onChange=${setReading} />`
    }
    <${NamedThrows} game=${game} rules=${game === "chuhong" ? reading : ""} />
  <//>`;
}

/** @param {{game: string, rules: string}} props */
export function NamedThrows({ game, rules }) {
  /** @type {ThrowTable | undefined} */
  const table = useJson(`/page/throws/${game}?rules=${encodeURIComponent(rules)}`);
  const [query, setQuery] = useState("");
  if (!table) return html`<${Loading} />`;
  const rows = table.throws
    .map((row) => ({ row, ways: found(row, bare(query)) }))
    .filter(({ ways }) => ways.length);
  return html`<dl class="facts kinds">
      ${Object.entries(table.kinds).map(
        ([kind, chance]) =>
          html`<div><dt>${t(`kind.${kind}`)}</dt><dd><b>${percent(chance)}</b></dd></div>`,
      )}
    </dl>
    <${TextField} type="search" label=${t("named.search")} placeholder=${t("named.example")}
      value=${query} onChange=${setQuery} />
    <p class="aside" role="status">${t("named.found", { count: rows.length })}</p>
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
  if (row.points !== null) phrases.push(t("named.points", { points: row.points }));
  const [top, bottom] = row.chance;
  return html`<li>
    <div class="named-words"><${ThrowName} thrown=${row} /></div>
    <div class="named-figures">
      <${Dice} dice=${dice} />
      ${row.dice.length > 1 && html`<small>${t("named.others", { count: row.dice.length - 1 })}</small>`}
      <b class=${row.won ? "good" : row.lost ? "bad" : ""}>${phrases.join(" · ") || t("throw.nothing")}</b>
      <small>${top}/${bottom} · ${percent(row.chance)}</small>
    </div>
  </li>`;
}
