// The table of throws: each drawn, named and priced, with its chance.
import { useJson } from "../../lib/http.js";
import { Loading } from "../../lib/lazy.js";
import { html, listen, useEffect, useState } from "../../lib/ui.js";
import { t, words } from "../../lib/i18n.js";
import { Dice } from "../../parts/die.js";
import { Choices, TextField } from "../../parts/fields.js";
import { Frame } from "../../parts/frame.js";
import { GameTabs } from "../../parts/game-tabs.js";
import { diceIn, found } from "./search.js";
import { ThrowName } from "./throw.js";
import { winnings } from "./wording.js";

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
    <${GameTabs} base="/throws" games=${Object.keys(DICE_THROWN)} game=${game} />
    ${
      game === "chuhong" &&
      html`<${Choices} label=${t("option.reading")} value=${reading}
      choices=${readings} onChange=${setReading} />`
    }
    <${Throws} game=${game} rules=${game === "chuhong" ? reading : ""}
      search=${search} onSearch=${setSearch} />
  <//>`;
}

/** The same in a sheet over a table, which a link must not lead away from.
 * @param {{game: string, rules: string}} props */
export function NamedThrows({ game, rules }) {
  const [search, setSearch] = useState("");
  return html`<${Throws} game=${game} rules=${rules} search=${search} onSearch=${setSearch}
    target="_blank" />`;
}

/** @param {{game: string, rules: string, search: string, onSearch: (search: string) => void, target?: string}} props */
function Throws({ game, rules, search, onSearch, target }) {
  /** @type {ThrowTable | undefined} */
  const table = useJson(`/page/throws/${game}?rules=${encodeURIComponent(rules)}`);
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
      html`<a class="button small" href="/throws/${fits}?${new URLSearchParams({ search })}"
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
