// The review of an evening: its lessons, its score, and its costliest moves.
import { PositionLink } from "../explore/links.js";
import { Move } from "../games/dahua/call.js";
import { t } from "../lib/i18n.js";
import { html, useEffect, useState } from "../lib/ui.js";
import { Icon } from "../parts/icon.js";
import { Explanation, Position } from "./advice.js";
import { isKeptForAnother, keepEvening, OverEvenings, SaveProgress } from "./progress.js";
import { puzzlesAddress } from "./puzzles.js";
import { percent, reasonText } from "./wording.js";

/** @typedef {import("./answers.js").JudgedMove} JudgedMove */
/** @typedef {{me?: {name: string}, shownName: (name: string) => string}} Reader */

/** `player` is whose moves they are. A watcher is shown everybody's. No score is kept for a
 * watcher, nor for the example.
 * @param {{evening: import("./answers.js").Evening, reader: Reader, player?: string,
 *   isExample?: boolean, children?: import("../lib/ui.js").Children}} props */
export function Evening({ evening, reader, player, isExample, children }) {
  const { judged, good, estimated, mean_cost, since, costliest, lessons } = evening;
  if (!judged) return html`<p class="aside">${t("review.empty")}</p>`;
  const facts = [
    [t("coach.heading.score"), (100 * mean_cost).toFixed(1)],
    [t("review.judged"), judged],
    [t("review.good"), good],
  ];
  return html`${lessons.length ? html`<h2 class="display">${t("coach.lessons")}</h2>` : html`<p class="lesson">${t("coach.no_faults")}</p>`}
    ${lessons.map((lesson) => html`<${Lesson} lesson=${lesson} reader=${reader} isNamed=${!player} />`)}
    <dl class="facts">${facts.map(([term, figure]) => html`<div><dt>${term}</dt><dd><b>${figure}</b></dd></div>`)}</dl>
    <small>${t("review.score_note")}</small>
    ${player && !isExample && html`<${KeptScore} evening=${evening} player=${player} isOwn=${Boolean(reader.me)} />`}
    ${
      costliest.length > 0 &&
      html`<details class="fold costliest">
      <summary>${t(reader.me ? "review.own_costliest" : "coach.costliest")}</summary>
      <div class="rows">
        ${costliest.map((move) => html`<${Judged} key="${move.round}/${move.number}" judged=${move} reader=${reader} apart />`)}
      </div>
      <${CostNote} judged=${costliest} />
    </details>`
    }
    ${children}
    ${player && html`<${SaveProgress} />`}
    <${Estimates} count=${estimated} total=${judged} />
    ${since !== 1 && html`<small>${t("review.since", { number: since })}</small>`}`;
}

/** @param {{lesson: import("./answers.js").Lesson, reader: Reader, isNamed: boolean}} props */
function Lesson({ lesson: { fault, count, cost, example, rules }, reader, isNamed }) {
  const { advice, round, move, player } = example;
  const made = { round, move, last: advice.last };
  const opening = fault.startsWith("opens-") && advice.moves.find((each) => each.move === "open");
  return html`<article class="panel stack evening-lesson" data-fault=${fault}>
    <header>
      <h3>${isNamed && html`<bdi>${reader.shownName(player)}</bdi> · `}${t(`fault.${fault}`)}</h3>
      <small>${t("coach.lesson.cost", { count, cost: cost.toFixed(cost < 0.05 ? 2 : 1) })}</small>
    </header>
    <p>${t(`fault.${fault}.mend`)}</p>
    <div class="example stack">
      <${Position} advice=${advice} names=${namesIn(example, reader)} />
      <p>${t(advice.last ? "review.example" : "review.example.first", made)}</p>
      ${opening && html`<p>${t("coach.lesson.odds", { ...made, chance: percent(opening.true) })}</p>`}
      <p>${t("coach.lesson.instead", { headline: reasonText(advice.headline) })}</p>
    </div>
    <${PositionLink} advice=${advice} move=${move} />
    <a class="button" href=${puzzlesAddress({ rules, players: advice.players, topic: fault })}>
      <${Icon} name="bulb" />${t("review.practise")}
    </a>
  </article>`;
}

/** Keeps the evening's score. A look at a friend's moves does not replace one's own, unless asked.
 * @param {{evening: import("./answers.js").Evening, player: string, isOwn: boolean}} props */
function KeptScore({ evening, player, isOwn }) {
  const [isWanted, setWanted] = useState(() => isOwn || !isKeptForAnother(evening, player));
  useEffect(() => void (isWanted && keepEvening(evening, player)), [isWanted, evening]);
  return isWanted
    ? html`<${OverEvenings} />`
    : html`<button class="button" onClick=${() => setWanted(true)}>${t("review.mine", { name: player })}</button>`;
}

/** By seat. @param {JudgedMove} judged @param {Reader} reader */
const namesIn = ({ names }, { me, shownName }) =>
  names.map((name) => (name === me?.name ? t("coach.you") : shownName(name)));

/** With `apart`, the move stands without the rest of its round.
 * @param {{judged: JudgedMove, reader: Reader, open?: boolean, apart?: boolean}} props */
export function Judged({ judged, reader, open, apart }) {
  const { round, move, best, cost, grade, advice } = judged;
  const [shown, setShown] = useState(open);
  const names = namesIn(judged, reader);
  const marks = { [best]: t("review.better"), [move]: t("review.played") };
  const who = names[advice.seat];
  return html`<details class="fold judged" open=${shown}
    onToggle=${(/** @type {Event} */ e) => setShown(/** @type {HTMLDetailsElement} */ (e.currentTarget).open)}>
    <summary>
      <span class="mover">
        ${apart && html`<small>${t("round.number", { number: round })}</small>`}
        ${!(apart && reader.me) && html`<bdi>${who}</bdi>`}
      </span>
      <${Move} move=${move} />
      <span class="grade ${grade}">${t(`grade.${grade}`)}${grade !== "good" && html` <b>−${Math.round(100 * cost)}%</b>`}</span>
    </summary>
    ${
      shown &&
      html`<div class="stack">
      <${Position} advice=${advice} names=${apart && names} />
      <${Explanation} advice=${advice} names=${names} marks=${marks} />
      <${PositionLink} advice=${advice} move=${move} />
    </div>`
    }
  </details>`;
}

/** @param {{count: number, total: number}} props */
export const Estimates = ({ count, total }) =>
  count > 0 &&
  html`<small>${count === total ? t("review.all_estimates") : t("review.estimates", { count, total })}</small>`;

/** @param {{judged: JudgedMove[]}} props */
export function CostNote({ judged }) {
  const scales = new Set(judged.map(({ advice }) => advice.scale));
  // The notes on stakes and on matches cover plain rounds too.
  if (scales.size > 1) scales.delete("win");
  return [...scales].map((scale) => html`<small>${t(`coach.cost_note.${scale}`)}</small>`);
}
