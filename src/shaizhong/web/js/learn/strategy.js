// How to win: the solved game's main lessons, each with a chart and a way to its position.
import { addressOf } from "../explore/address.js";
import { ExplorerLink } from "../explore/links.js";
import { html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Frame } from "../parts/frame.js";
import { Icon } from "../parts/icon.js";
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

export const Strategy = () =>
  html`<${Frame} title=${t("strategy.title")} class="column stack strategy">
    <p class="lead">${t("strategy.lead")}</p>
    <${ExplorerLink} />
    ${LESSONS.map(
      ([name, place], index) => html`<section class="panel stack" data-lesson=${name}>
        <header>
          <span class="seal" aria-hidden="true">${index + 1}</span>
          <h2 class="display">${t(`strategy.${name}.title`)}${place.rules && html`<small>${t("strategy.club")}</small>`}</h2>
        </header>
        <p>${t(`strategy.${name}.text`, FIGURES)}</p>
        <${Chart} name=${name} />
        <a class="button" href=${addressOf(place)}>${t(`strategy.${name}.link`)}<${Icon} name="next" /></a>
      </section>`,
    )}
    <small>${t("strategy.note")}</small>
  <//>`;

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
