// The host's choices: the game, its house rules, the penalty's unit, the clock and the lock.
import { gameOf, listedAs, listedGame } from "../games/index.js";
import { t } from "../lib/i18n.js";
import { Loading, useSetup } from "../lib/lazy.js";
import { toast } from "../lib/notices.js";
import { html, useState } from "../lib/ui.js";
import { Choices, Select, SettledField, Switch } from "../parts/fields.js";
import { Differences } from "../rules/differences.js";
import { KeptRules } from "../rules/kept-sheet.js";
import { lastRules, useKept } from "../rules/kept.js";
import {
  groupsOf,
  optionNote,
  optionValue,
  useLayout,
  withChange,
  written,
} from "../rules/options.js";
import { gameChoices } from "../screens/create.js";
import { UNITS, useTable } from "./context.js";
import { EveningLimits } from "./evening-limits.js";
import { hasOptions, rulesName, usesPenalty } from "./house-rules.js";
import { clockText, isInMatch } from "./rules-in-force.js";

/** @typedef {import("../lib/protocol.js").GameSetup} GameSetup */

const CLOCKS = [0, 5, 10, 15, 20, 30, 45, 60, 120];

/** @returns {(setting: string) => (value: unknown) => void} */
function useConfigure() {
  const { send } = useTable();
  return (setting) => (value) => send("configure", { [setting]: value });
}

export function Settings() {
  const { table, send } = useTable();
  const { round, settings } = table;
  const set = useConfigure();
  const setup = useSetup();
  if (!setup) return html`<${Loading} />`;
  const game = gameOf(settings.game);
  const clocks = [...new Set([...CLOCKS, settings.clock])].sort((a, b) => a - b);
  /** @param {import("../rules/kept.js").Kept} entry */
  const use = ({ game, rules }) => send("configure", { game, rules });
  /** Brings back the game's last rules at this table, unless the server no longer takes them.
   * @param {string} name */
  const turnTo = async (name) => {
    const usual = { rules: "", ...listedGame(name) };
    const last = { ...usual, rules: lastRules(table.code)[name] };
    const hasLast = last.rules && listedAs(last) === name;
    if (!hasLast || !(await send("configure", last))) send("configure", usual);
  };
  const inRound = round && round.phase !== "over";
  const delay = isInMatch(table) ? "settings.next_match" : inRound && "settings.next_round";
  return html`${delay && html`<p class="aside">${t(delay)}</p>`}
    <${Choices} class="segments wrapped" label=${t("settings.game")} value=${listedAs(settings)} choices=${gameChoices()}
      onChange=${turnTo} />
    <${RulesEditor} ...${setup.games[settings.game]} />
    ${hasOptions(settings) && html`<${KeptRules} current=${settings} onUse=${use} />`}
    ${
      game.spoken &&
      html`<${Switch} label=${t("mode.spoken")} note=${t("mode.spoken.note")}
      on=${settings.spoken} onChange=${set("spoken")} />`
    }
    ${usesPenalty(settings) && html`<${UnitEditor} />`}
    <${Select} inline label=${t("settings.clock")} note=${t("settings.clock.note")}
      value=${String(settings.clock)}
      choices=${clocks.map((clock) => ({ value: String(clock), label: clockText(clock) }))}
      onChange=${(/** @type {string} */ clock) => set("clock")(Number(clock))} />
    ${
      game.coach &&
      html`<${Switch} label=${t("settings.hints")} note=${t("settings.hints.note")}
      on=${settings.hints} onChange=${set("hints")} />`
    }
    <${EveningLimits} />
    <${Switch} label=${t("settings.locked")} note=${t("settings.locked.note")} on=${settings.locked}
      onChange=${set("locked")} />`;
}

function UnitEditor() {
  const { unit } = useTable().table.settings;
  const setUnit = useConfigure()("unit");
  const [wantsOwn, setWantsOwn] = useState(false);
  const own = wantsOwn || !UNITS.includes(unit);
  /** @param {string} choice */
  const choose = (choice) => {
    setWantsOwn(choice === "own");
    if (choice !== "own") setUnit(choice);
  };
  return html`<${Select} inline label=${t("settings.unit")} note=${t("settings.unit.note")}
    value=${own ? "own" : unit}
      choices=${[...UNITS, "own"].map((value) => ({ value, label: t(`unit.${value}`) }))} onChange=${choose} />
    ${
      own &&
      html`<${SettledField} label=${t("settings.own_unit")} placeholder=${t("settings.own_unit.example")}
      value=${UNITS.includes(unit) ? "" : unit} onChange=${setUnit} />`
    }`;
}

/** @param {GameSetup} props */
function RulesEditor({ presets, choices }) {
  const { table, send } = useTable();
  const { options, game } = table.settings;
  const layout = useLayout(game);
  const [last, setLast] = useState({ option: "", others: /** @type {string[]} */ ([]), rules: "" });
  if (!layout || !hasOptions(table.settings)) return null;

  /** @param {string} option @param {string} value */
  const change = (option, value) => {
    const wanted = written(withChange(layout, options, option, value));
    const asked = written({ ...options, [option]: value });
    const rules = wanted.join(" ");
    setLast({ option, others: wanted.filter((each) => !asked.includes(each)), rules });
    send("configure", { rules });
  };
  const alsoChanged = last.rules === written(options).join(" ") ? last.others : [];

  /** @param {string} option */
  const editor = (option) =>
    html`<div key=${option}>
      <${OptionField} option=${option} value=${options[option]} values=${choices[option]}
        onChange=${(/** @type {string} */ value) => change(option, value)} />
      <div role="status">${
        option === last.option &&
        alsoChanged.length > 0 &&
        html`<p class="also-changed">${t("settings.also_changed", { options: alsoChanged })}</p>`
      }</div>
    </div>`;
  const groups = groupsOf(layout, options);
  if (!gameOf(game).presets) return groups.flatMap(({ members }) => members).map(editor);

  return html`<${PresetChoice} presets=${Object.keys(presets)} />
    <details class="fold">
      <summary>${t("settings.options")}</summary>
      ${groups.map(
        ({ group, members, unusual }) => html`<details key=${group} class="fold option-group">
          <summary data-meaning=${group}>
            <span>${t(`group.${group}`)}</span>
            ${unusual.length > 0 && html`<small>${t("settings.unusual", { count: unusual.length })}</small>`}
          </summary>
          <div class="rows">${members.map(editor)}</div>
        </details>`,
      )}
    </details>
    <${Differences} layout=${layout} options=${options} />`;
}

/** @param {{option: string, value: string, values: GameSetup["choices"][string], onChange: (value: string) => void}} props */
function OptionField({ option, values, ...rest }) {
  const field = { label: t(`option.${option}`), note: optionNote(option, rest.value), ...rest };
  /** The server would read anything after a number as further options. @param {string} typed */
  const checkNumber = (typed) => {
    const value = typed.normalize("NFKC");
    if (/^\d+$/.test(value)) rest.onChange(value);
    else toast(t("settings.not_a_number", { name: field.label, example: rest.value }));
  };
  if (!Array.isArray(values))
    return html`<${SettledField} inline ...${field} inputmode="numeric" onChange=${checkNumber} />`;
  const named = values.map((value) => ({ value, label: optionValue(option, value) }));
  return html`<${Select} inline ...${field} choices=${named} />`;
}

/** @param {{presets: string[]}} props */
function PresetChoice({ presets }) {
  const { table, send } = useTable();
  const { game, rules } = table.settings;
  const kept = useKept().filter((each) => each.game === game && !presets.includes(each.rules));
  /** @param {string} preset */
  const isOfThisGame = (preset) => listedAs({ game, rules: preset }) === listedAs(table.settings);
  const choices = [
    ...kept.map((each) => ({ value: each.rules, label: each.name })),
    ...presets.filter(isOfThisGame).map((value) => ({ value, label: t(`preset.${value}`) })),
  ];
  if (!choices.some(({ value }) => value === rules)) {
    choices.unshift({ value: rules, label: t("settings.own_rules") });
  }
  return html`<${Select} inline label=${t("settings.preset")} value=${rules} choices=${choices}
    note=${presets.includes(rules) ? t(`preset.${rules}.note`) : rulesName(rules)}
    onChange=${(/** @type {string} */ rules) => send("configure", { rules })} />`;
}
