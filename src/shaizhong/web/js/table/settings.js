// The host's choices: the game, its house rules, the penalty's unit, the clock and the lock.
import { gameOf } from "../games/lookup.js";
import { useSetup } from "../lib/http.js";
import { Loading } from "../lib/lazy.js";
import { html, useState } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Choices, Select, SettledField, Switch } from "../parts/fields.js";
import { RulesEditor } from "../rules/editor.js";
import { KeptRules } from "../rules/kept-sheet.js";
import { lastRules } from "../rules/kept.js";
import { gameChoices } from "../screens/create.js";
import { UNITS, useTable } from "./context.js";
import { hasOptions, usesPenalty } from "./house-rules.js";
import { NightLimits } from "./night-limits.js";
import { clockText, isInMatch } from "./rules-in-force.js";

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
  /** Rules that the server no longer takes must not bar their game. @param {string} game */
  const turnTo = async (game) => {
    const rules = lastRules(table.code)[game];
    if (!rules || !(await send("configure", { game, rules }))) set("game")(game);
  };
  const inRound = round && round.phase !== "over";
  const delay = isInMatch(table) ? "settings.next_match" : inRound && "settings.next_round";
  return html`${delay && html`<p class="aside">${t(delay)}</p>`}
    <${Choices} label=${t("settings.game")} value=${settings.game} choices=${gameChoices()}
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
    <${NightLimits} />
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
