// How to play each game, with its history, its sources and our rulings.
import { StrategyLink } from "../explore/links.js";
import { gameOf, LISTED, listedGame } from "../games/index.js";
import { classes, html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Dice } from "../parts/die.js";
import { Frame, GameTabs } from "../parts/frame.js";

/** `name` is one of LISTED. @typedef {{name: string}} Props */

/** @param {string} name */
function guideOf(name) {
  const { guide, listedPresets } = gameOf(listedGame(name).game);
  return listedPresets[name] ?? guide;
}

/** @param {Props} props */
export function RulesScreen({ name }) {
  const { game, rules } = listedGame(name);
  return html`<${Frame} title=${t("sheet.howto")}>
    <${GameTabs} base="rules" games=${[...LISTED.keys()]} game=${name} />
    <${Rules} name=${name} />
    ${guideOf(name).links?.map(
      ([href, key], place) =>
        html`<a class=${classes("button", place === 0 && "primary")} href=${href}>${t(key)}</a>`,
    )}
    ${gameOf(game).coach && html`<${StrategyLink} rules=${rules} />`}
  <//>`;
}

/** @param {Props} props */
export const Rules = ({ name }) =>
  html`<article class="guide stack">
    <p class="lead">${t(`about.${name}`)}</p>
    ${guideOf(name).sections.map(
      (section) => html`<section class="stack" data-section=${section}>
        <h2 class="display">${t(`guide.${name}.${section}.title`)}</h2>
        ${t(`guide.${name}.${section}`).split("\n\n").map(block)}
      </section>`,
    )}
  </article>`;

/** A paragraph, or a list if it has several lines. @param {string} text */
function block(text) {
  const lines = text.split("\n");
  if (lines.length === 1) return html`<p>${text}</p>`;
  return html`<ul>${lines.map(item)}</ul>`;
}

/** A line that begins like `[13356]` is illustrated with those dice. @param {string} line */
function item(line) {
  const [, dice, words] = /^\[([1-6]+)\] ?(.*)/.exec(line) ?? [];
  if (!dice) return html`<li>${line}</li>`;
  return html`<li class="illustrated"><${Dice} dice=${[...dice].map(Number)} /><span>${words}</span></li>`;
}
