// The explorer's table: its size, its rules option by option, and in a match the dice that are left.
import { t } from "../lib/i18n.js";
import { useSetup } from "../lib/lazy.js";
import { go } from "../lib/router.js";
import { html, range, useState } from "../lib/ui.js";
import { Select, Switch } from "../parts/fields.js";
import { IconButton } from "../parts/icon.js";
import { Sheet } from "../parts/sheet.js";
import { groupsOf, optionValue, useLayout, withChange, written } from "../rules/options.js";
import { addressOf } from "./address.js";
import { TablePicker } from "./table-picker.js";

/** @typedef {import("./screen.js").Props} Props */
/** @typedef {import("../lib/protocol.js").GameSetup} GameSetup */

/** The calls are kept, so that they can be tapped in first. If they do not fit, the server says so.
 * @param {Props} props */
export function TableChoice({ line, place, names }) {
  const [editing, setEditing] = useState(false);
  /** @type {GameSetup | undefined} */
  const setup = useSetup()?.games.dahua;
  const change = (/** @type {Partial<Props["place"]>} */ table) =>
    go(addressOf({ ...place, ...table, also: [], first: "" }));
  const apply = (/** @type {string} */ rules) => {
    setEditing(false);
    if (rules) change({ rules });
  };
  return html`<${TablePicker} players=${place.players} rules=${line.house_rules}
      presets=${Object.keys(setup?.presets ?? {})} onChange=${change}>
      <${IconButton} icon="sliders" label=${t("settings.options")} disabled=${!setup} onClick=${() => setEditing(true)} />
    <//>
    ${
      editing &&
      html`<${Sheet} title=${t("settings.options")} onClose=${() => apply("")}>
      <${Options} line=${line} names=${names} choices=${setup?.choices} onDone=${apply} />
    <//>`
    }`;
}

/** @param {Props & {choices: GameSetup["choices"], onDone: (rules: string) => void}} props */
function Options({ line, names, choices, onDone }) {
  const layout = useLayout("dahua");
  const { "dice-left": _, "palifico-round": isPalifico, ...house } = line.options;
  const [options, setOptions] = useState(house);
  const [cups, setCups] = useState(line.cups);
  const [palifico, setPalifico] = useState(Boolean(isPalifico));
  if (!layout) return null;
  const isMatch = options.lose === "die";
  const mayBePalifico = options.palifico !== "no" && cups.length > 2;
  const full = Math.max(...options.dice.split(",").map(Number));
  const held = cups.map((size) => Math.min(size, full));
  const rules = [
    ...written(options),
    ...(isMatch && options.dice === line.options.dice ? [`dice-left=${held}`] : []),
    ...(mayBePalifico && palifico ? ["palifico-round=yes"] : []),
  ];
  /** @param {string} option */
  const field = (option) => {
    const values = choices[option];
    const all = Array.isArray(values) ? values : range(values.low, values.high).map(String);
    return html`<${Select} inline label=${t(`option.${option}`)} value=${options[option]}
      choices=${all.map((value) => ({ value, label: optionValue(option, value) }))}
      onChange=${(/** @type {string} */ value) => setOptions(withChange(layout, options, option, value))} />`;
  };
  /** @param {number} size @param {number} seat */
  const cup = (size, seat) =>
    html`<${Select} inline label=${names[seat]} value=${String(size)}
      choices=${range(1, full).map((value) => ({ value, label: value }))}
      onChange=${(/** @type {string} */ value) => setCups(held.map((old, each) => (each === seat ? Number(value) : old)))} />`;
  return html`${
    isMatch &&
    html`<h3>${t("explorer.dice_left")}</h3>
      <div class="rows">${held.map(cup)}</div>
      ${mayBePalifico && html`<${Switch} label=${t("option.palifico-round")} on=${palifico} onChange=${setPalifico} />`}`
  }
    <div>
      ${groupsOf(layout, options).map(
        ({ group, members }) => html`<details key=${group} class="fold">
          <summary>${t(`group.${group}`)}</summary>
          <div class="rows">${members.map(field)}</div>
        </details>`,
      )}
    </div>
    <button class="button primary use-rules" onClick=${() => onDone(rules.join(" "))}>${t("explorer.use_rules")}</button>`;
}
