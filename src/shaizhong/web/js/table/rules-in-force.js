// The rules in force, each explained in a line, for anyone to look up at any time.
import { Guarantee } from "../coach/table-controls.js";
import { gameOf, listedAs } from "../games/index.js";
import { Loading } from "../lib/lazy.js";
import { html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Differences } from "../rules/differences.js";
import { KeptRules } from "../rules/kept-sheet.js";
import { groupsOf, optionNote, optionValue, useLayout } from "../rules/options.js";
import { useTable } from "./context.js";
import { gameAndRules, hasOptions, usesPenalty } from "./house-rules.js";
import { limitsText } from "./evening-limits.js";

/** More changes than this at once are told by the name of the new rules. */
const MOST_OPTIONS_NAMED = 3;

/** Whether a match has begun, and so keeps its rules. @param {import("../lib/protocol.js").Table} table */
export const isInMatch = ({ match, round }) =>
  Boolean(match || (round && round.phase !== "over" && "match" in round && round.match));

export function RulesInForce() {
  const { table, isHost, show, amount } = useTable();
  const { round, settings } = table;
  const waits = isInMatch(table) && round?.game === settings.game;
  const playing = round && (waits || round.phase !== "over") ? round : settings;
  const { game, rules, options } = playing;
  const changing = game !== settings.game || rules !== settings.rules;
  const limits = limitsText(settings);
  const layout = useLayout(game);
  if (!layout) return html`<${Loading} />`;
  return html`<h3 class="display">${gameAndRules(playing)}</h3>
    <p>${t(`about.${game}`)}</p>
    ${changing && html`<p class="banner">${t(waits ? "rules.next_match" : "rules.next", { game: gameAndRules(settings) })}</p>`}
    ${hasOptions(playing) && html`<${Differences} layout=${layout} options=${options} />`}
    <${Guarantee} round=${playing === round && round} always />
    <div class="chips">
      <button class="button small" onClick=${() => show("howto", { name: listedAs(playing) })}>${t("sheet.howto")}</button>
      ${gameOf(game).referenceSheets.map(
        (sheet) => html`<button class="button small"
        onClick=${() => show(sheet, { game, rules })}>${t(`sheet.${sheet}`)}</button>`,
      )}
      ${
        isHost &&
        html`<button class="button small"
        onClick=${() => show("settings")}>${t("rules.change")}</button>`
      }
    </div>
    ${groupsOf(layout, options).map(
      ({ group, members }) => html`${group && html`<h3>${t(`group.${group}`)}</h3>`}
        <dl class="rows definitions">
          ${members.map(
            (option) => html`<div>
              <dt>${t(`option.${option}`)} <b>${optionValue(option, options[option])}</b></dt>
              <dd>${optionNote(option, options[option])}</dd>
            </div>`,
          )}
        </dl>`,
    )}
    <h3>${t("group.table")}</h3>
    <dl class="rows definitions">
      ${
        usesPenalty(playing) &&
        html`<div>
        <dt>${t("settings.unit")} <b>${amount(1)}</b></dt><dd>${t("settings.unit.note")}</dd>
      </div>`
      }
      <div>
        <dt>${t("settings.clock")} <b>${clockText(settings.clock)}</b></dt>
        <dd>${t("settings.clock.note")}</dd>
      </div>
      ${limits && html`<div><dt>${t("evening.title")} <b>${limits}</b></dt><dd>${t("evening.first_limit")}</dd></div>`}
    </dl>
    ${hasOptions(settings) && html`<${KeptRules} current=${settings} />`}`;
}

/** @param {number} count seconds */
export const clockText = (count) => (count ? t("clock.seconds", { count }) : t("clock.none"));

/** What the host has changed, and from when it holds.
 * @param {{from: Pick<import("../lib/protocol.js").Settings,
 *   "game" | "rules" | "options" | "spoken" | "hints" | "clock" | "unit">}} props */
export function WhatChanged({ from }) {
  const { table, amount } = useTable();
  const { round, settings: to } = table;
  /** @param {string} key @param {string} value */
  const set = (key, value) => t("changed.setting", { setting: t(key), value });
  /** @param {string} key @param {boolean} on */
  const switched = (key, on) => set(key, t(on ? "changed.on" : "changed.off"));
  const options = Object.keys(to.options).filter((each) => to.options[each] !== from.options[each]);
  const rules =
    to.game !== from.game || options.length > MOST_OPTIONS_NAMED
      ? [gameAndRules(to)]
      : options.map((each) => set(`option.${each}`, optionValue(each, to.options[each])));
  const waits = isInMatch(table) && round?.game === to.game;
  /** @param {unknown} isInForce */
  const when = (isInForce, later = "rules.next") => (isInForce ? "changed.now" : later);
  const aloud = round && "spoken" in round && round.spoken;
  const rulesHold = round?.game === to.game && round.rules === to.rules;
  /** @type {Record<string, string[]>} */
  const lines = { "changed.now": [], "rules.next": [], "rules.next_match": [] };
  lines[when(rulesHold, waits ? "rules.next_match" : "rules.next")].push(...rules);
  if (to.clock !== from.clock)
    lines["changed.now"].push(set("settings.clock", clockText(to.clock)));
  if (to.unit !== from.unit) lines["changed.now"].push(set("settings.unit", amount(1)));
  if (to.spoken !== from.spoken) {
    lines[when(aloud === to.spoken)].push(switched("mode.spoken", to.spoken));
  }
  if (to.hints !== from.hints) {
    lines[when(round?.hints === to.hints)].push(switched("settings.hints", to.hints));
  }
  return html`<b>${t("changed.title")}</b>${Object.entries(lines).map(
    ([key, changes]) => changes.length > 0 && html`<br />${t(key, { game: changes.join(" · ") })}`,
  )}`;
}
