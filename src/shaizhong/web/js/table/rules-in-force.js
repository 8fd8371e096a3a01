// The rules in force, each explained in a line, for anyone to look up at any time.
import { Guarantee } from "../coach/table-controls.js";
import { gameOf } from "../games/lookup.js";
import { html } from "../lib/ui.js";
import { hasWords, t } from "../lib/i18n.js";
import { useTable } from "./context.js";
import { gameAndRules } from "./house-rules.js";

/** What an option's value means. A number with no line of its own shares the option's.
 * @param {string} option @param {string} value */
export function optionNote(option, value) {
  const key = `option.${option}.${value}.note`;
  return hasWords(key) ? t(key) : t(`option.${option}.note`, { value });
}

/** @param {string} option @param {string} value */
export const optionValue = (option, value) =>
  hasWords(`option.${option}.${value}`) ? t(`option.${option}.${value}`) : value;

export function RulesInForce() {
  const { table, isHost, show, amount } = useTable();
  const { round, settings } = table;
  const playing = round && round.phase !== "over" ? round : settings;
  const { game, rules, options } = playing;
  const changing = game !== settings.game || rules !== settings.rules;
  return html`<h3 class="display">${gameAndRules(playing)}</h3>
    <p>${t(`about.${game}`)}</p>
    ${changing && html`<p class="banner">${t("rules.next", { game: gameAndRules(settings) })}</p>`}
    <${Guarantee} round=${playing === round && round} always />
    <div class="chips">
      <button class="button small" onClick=${() => show("howto", { game })}>${t("sheet.howto")}</button>
      ${Object.keys(gameOf(game).referenceSheets).map(
        (sheet) => html`<button class="button small"
        onClick=${() => show(sheet, { game, rules })}>${t(`sheet.${sheet}`)}</button>`,
      )}
      ${
        isHost &&
        html`<button class="button small"
        onClick=${() => show("settings")}>${t("rules.change")}</button>`
      }
    </div>
    <dl class="rows definitions">
      ${Object.entries(options).map(
        ([option, value]) => html`<div>
          <dt>${t(`option.${option}`)} <b>${optionValue(option, value)}</b></dt>
          <dd>${optionNote(option, value)}</dd>
        </div>`,
      )}
      ${
        !gameOf(game).ownUnit &&
        html`<div>
        <dt>${t("settings.unit")} <b>${amount(1)}</b></dt><dd>${t("settings.unit.note")}</dd>
      </div>`
      }
      <div>
        <dt>${t("settings.clock")} <b>${clockText(settings.clock)}</b></dt>
        <dd>${t("settings.clock.note")}</dd>
      </div>
    </dl>`;
}

/** @param {number} count seconds */
export const clockText = (count) => (count ? t("clock.seconds", { count }) : t("clock.none"));
