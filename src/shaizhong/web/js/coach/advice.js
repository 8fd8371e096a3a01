// Advice on one position: what to do and why, and a tap away the figures and the other cups.
import { Move } from "../games/dahua/call.js";
import { parseCall } from "../lib/calls.js";
import { classes, html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Dice, Die } from "../parts/die.js";
import { ChoiceMove, percent, reasonText, sentences, signed } from "./wording.js";

/** @typedef {import("./answers.js").Advice} Advice */

/** A move made less often than this is listed only for want of others. */
const RARE = 0.02;
const FEWEST = 3;
const ALWAYS_LISTED = ["open", "exact"];

/** The dice in hand, and with `names` the size of each cup and the calls so far.
 * @param {{advice: Advice, names?: string[]}} props */
export const Position = ({ advice: { dice, history, cup_sizes, palifico }, names }) =>
  html`<div class="position">
    <${Dice} dice=${dice} />
    ${names && cup_sizes.length > 0 && html`<small>${cupSizes(cup_sizes, names)}</small>`}
    ${palifico && html`<small>${t("coach.palifico")}</small>`}
    ${
      names &&
      history.length > 0 &&
      html`<ol class="trail wrapped" aria-label=${t("trail.label")}>
      ${history.map(({ seat, move }) => html`<li><bdi>${names[seat]}</bdi><${Move} move=${move} /></li>`)}
    </ol>`
    }
  </div>`;

/** @param {number[]} sizes @param {string[]} names */
const cupSizes = (sizes, names) =>
  t("coach.dice_left", {
    cups: sizes.map((held, seat) => t("coach.holds", { name: names[seat], held })),
  });

/** `marks` are words to put beside some moves, which are then listed first.
 * @typedef {{advice: Advice, names: string[], marks?: Record<string, string>}} Explained */

/** `children` come between the sentence and the figures.
 * @param {Explained & {children?: import("../lib/ui.js").Children}} props */
export const Explanation = ({ children, ...props }) =>
  html`<p class="headline">${reasonText(props.advice.headline)}</p>
    ${children}
    <details class="fold figures">
      <summary>${t("advice.figures")}</summary>
      <div class="stack"><${Figures} ...${props} /></div>
    </details>`;

/** @param {Explained} props */
function Figures({ advice, names, marks = {} }) {
  const marked = Object.keys(marks).flatMap((move) => advice.moves.filter((c) => c.move === move));
  const others = advice.moves.filter(
    ({ move, probability }, place) =>
      !(move in marks) &&
      (probability >= RARE || (!marked.length && (place < FEWEST || ALWAYS_LISTED.includes(move)))),
  );
  const players = advice.known.map((seat) => names[seat]);
  const notes = advice.notes.map(({ code, fields }) =>
    reasonText({ code, fields: { ...fields, players } }),
  );
  const source = sentences([t(`source.${advice.source}.note`), ...notes]);
  return html`<small class="source" data-source=${advice.source}>${source}</small>
    <ul class="rows options">
      ${[...marked, ...others].map((choice) => html`<${Option} choice=${choice} advice=${advice} mark=${marks[choice.move]} />`)}
    </ul>
    ${advice.scale !== "win" && html`<small>${t(`coach.value_note.${advice.scale}`)}</small>`}
    <${Cups} advice=${advice} names=${names} />`;
}

/** @param {{choice: import("./answers.js").Choice, advice: Advice, mark?: string}} props */
function Option({ choice: { move, probability, win, value, reasons }, advice, mark }) {
  const often = howOften(probability);
  const worth = t("advice.value", { value: signed(value) });
  return html`<li class=${classes("option", probability > 0 && "sound")} data-move=${move}>
    <span class="option-move"><${ChoiceMove} move=${move} />${mark && html`<em>${mark}</em>`}</span>
    <b class="option-win">${t(advice.players === 2 ? "advice.win" : "advice.safe", { chance: percent(win) })}</b>
    <span class="meter" aria-hidden="true"><span style=${{ width: `${100 * win}%` }} /></span>
    <small><b>${advice.scale === "win" ? often : `${often} · ${worth}`}</b>${sentences(reasons.map((reason) => reasonText(reason)))}</small>
  </li>`;
}

/** @param {number} probability */
function howOften(probability) {
  if (!probability) return t("advice.never");
  return probability === 1
    ? t("advice.always")
    : t("advice.often", { chance: percent(probability) });
}

/** What another cup probably holds: a stack of dice for each face, each as solid as it is likely.
 * @param {{advice: Advice, names: string[]}} props */
function Cups({ advice: { cups, last, players }, names }) {
  if (!cups.length) return null;
  const [cup] = cups;
  const { seat, wild } = cup;
  const faces = Object.keys(cup.at_least).map(Number);
  // Rows in which every die would be all but invisible are left out.
  const height = Math.max(
    ...faces.map((face) => cup.at_least[face].filter((p) => p > 0.04).length),
  );
  const title = players === 2 ? t("coach.cup") : t("coach.cup_of", { name: names[seat] });
  const [reading, ...otherReadings] = cups.map(
    (each) => html`<p>${reasonText(each.reason, names[each.seat])}</p>`,
  );
  return html`<figure class="likely-cup">
    <figcaption><b>${title}</b></figcaption>
    ${reading}
    <ul>
      ${faces.map((face) => html`<${Stack} cup=${cup} face=${face} height=${height} called=${face === parseCall(last)?.face} />`)}
    </ul>
    <small>${t(wild ? "advice.picture.wild" : "advice.picture")}</small>
    ${otherReadings}
  </figure>`;
}

/** @param {{cup: import("./answers.js").Cup, face: number, height: number, called: boolean}} props */
function Stack({ cup, face, height, called }) {
  const [at_least, fair] = [cup.at_least[face], cup.fair[face]];
  const average = at_least.reduce((sum, chance) => sum + chance).toFixed(1);
  const label = t("advice.face", { face, average, usual: fair.toFixed(1) });
  return html`<li class=${classes(called && "called")} aria-label=${label}>
    <div aria-hidden="true">
      <small>${fair.toFixed(1)}</small><b>${average}</b>
      ${at_least.slice(0, Math.max(height, 1)).map(
        (chance, place) => html`<span style=${{ opacity: chance }}
          title=${t("advice.at_least", { count: place + 1, chance: percent(chance) })}><${Die} face=${face} /></span>`,
      )}
    </div>
  </li>`;
}
