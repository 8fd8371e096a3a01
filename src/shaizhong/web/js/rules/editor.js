// The host's choice of rules: a preset or kept rules, and then any option, group by group.
import { gameOf } from "../games/lookup.js";
import { toast } from "../lib/notices.js";
import { html, useState } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Select, SettledField } from "../parts/fields.js";
import { useTable } from "../table/context.js";
import { hasOptions, rulesName } from "../table/house-rules.js";
import { Differences } from "./differences.js";
import { useKept } from "./kept.js";
import { groupsOf, optionNote, optionValue, useLayout, withChange, written } from "./options.js";

/** @typedef {import("../lib/protocol.js").GameSetup} GameSetup */

/** @param {GameSetup} props */
export function RulesEditor({ presets, choices }) {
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
  const choices = [
    ...kept.map((each) => ({ value: each.rules, label: each.name })),
    ...presets.map((value) => ({ value, label: t(`preset.${value}`) })),
  ];
  if (!choices.some(({ value }) => value === rules)) {
    choices.unshift({ value: rules, label: t("settings.own_rules") });
  }
  return html`<${Select} inline label=${t("settings.preset")} value=${rules} choices=${choices}
    note=${presets.includes(rules) ? t(`preset.${rules}.note`) : rulesName(rules)}
    onChange=${(/** @type {string} */ rules) => send("configure", { rules })} />`;
}
