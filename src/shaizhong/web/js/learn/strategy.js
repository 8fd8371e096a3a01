// How to win: the card, and then the solved game's main lessons, each with a chart and a link.
import { addressOf } from "../explore/address.js";
import { HAS_SERVER } from "../lib/edition.js";
import { t } from "../lib/i18n.js";
import { html } from "../lib/ui.js";
import { Frame } from "../parts/frame.js";
import { Icon } from "../parts/icon.js";
import { Card, useCardTable } from "./card.js";
import { BARS, FIGURES } from "./strategy-figures.js";

/** @typedef {[keyof typeof BARS, Partial<import("../explore/address.js").Place>]} Lesson */

/** @type {Lesson[]} */
const LESSONS = [
  ["first", { view: "hand", dice: "13356" }],
  ["bluff", { view: "callers" }],
  ["zhai", { view: "hand", dice: "23666" }],
  ["open", { calls: ["3x6", "4x6", "5x6"] }],
  ["kill", { rules: "club" }],
  ["ones", { rules: "club", view: "hand", dice: "22456", also: ["3x1 zhai", "4x1 zhai"] }],
];

export function Strategy() {
  const table = useCardTable();
  return html`<${Frame} title=${t("strategy.title")} class="column stack strategy">
    <${Card} ...${table} />
    ${
      HAS_SERVER &&
      html`<a class="button" href=${addressOf({ ...table, view: "hand" })}><${Icon} name="tally" />${t("ways.explorer")}</a>`
    }
    <h2 class="display">${t("strategy.two")}</h2>
    <p class="lead">${t("strategy.lead")}</p>
    ${LESSONS.map(
      ([name, place], index) => html`<section class="panel stack" data-lesson=${name}>
        <header>
          <span class="seal" aria-hidden="true">${index + 1}</span>
          <h3 class="display">${t(`strategy.${name}.title`)}${place.rules && html`<small>${t("strategy.club")}</small>`}</h3>
        </header>
        <p>${t(`strategy.${name}.text`, FIGURES)}</p>
        <${Chart} name=${name} />
        ${HAS_SERVER && html`<a class="button" href=${addressOf(place)}>${t(`strategy.${name}.link`)}<${Icon} name="next" /></a>`}
      </section>`,
    )}
    <small>${t("strategy.note")}</small>
  <//>`;
}

/** @param {{name: Lesson[0]}} props */
const Chart = ({ name }) =>
  html`<figure>
    <figcaption><small>${t(`strategy.${name}.chart`)}</small></figcaption>
    <dl>
      ${t(`strategy.${name}.bars`)
        .split("\n")
        .map((label, place) => {
          const figure = `${BARS[name][place]}%`;
          return html`<dt>${label}</dt><dd><span><i style=${{ width: figure }} /></span><b>${figure}</b></dd>`;
        })}
    </dl>
  </figure>`;
