// Looking back: each move of one round, or the costliest moves of the evening.
import { PositionLink } from "../explore/links.js";
import { Move } from "../games/dahua/call.js";
import { html, useState } from "../lib/ui.js";
import { moveText, t } from "../lib/i18n.js";
import { Icon } from "../parts/icon.js";
import { useTable } from "../table/context.js";
import { Explanation, Position } from "./advice.js";
import { useCoach } from "./asking.js";
import { PuzzleLinks } from "./puzzle-links.js";
import { RecordLink } from "./record-link.js";
import { choiceText, percent, sentences, signed } from "./wording.js";

/** @typedef {import("./answers.js").JudgedMove} JudgedMove */
/** @typedef {import("./answers.js").SkippedMove} SkippedMove */
/** @typedef {{me?: {name: string}, shownName: (name: string) => string}} Reader */

/** @param {{number: number}} props */
export function RoundReview({ number }) {
  const reader = useTable();
  const { table, token, me, show } = reader;
  const { answer, standIn } = useCoach(`page/tables/${table.code}/review/${number}`, token);
  if (!answer) return standIn;
  /** @type {(JudgedMove | SkippedMove)[]} */
  const moves = answer.moves;
  const judged = moves.flatMap((move) => ("cost" in move ? move : []));
  const own = judged.filter(({ player }) => player === me?.name);
  const [worst] = own.filter(({ grade }) => grade !== "good").sort((a, b) => b.cost - a.cost);
  return html`${own.length > 0 && html`<p class="lesson">${worst ? fault(worst) : noFault(own[own.length - 1])}</p>`}
    <div class="rows">
      ${moves.map((move) =>
        "cost" in move
          ? html`<${Judged} key=${move.number} judged=${move} reader=${reader} open=${move === worst} />`
          : html`<${Skipped} key=${move.number} skipped=${move} />`,
      )}
    </div>
    <${Estimates} count=${judged.filter(({ advice }) => advice.source === "estimate").length} total=${judged.length} />
    <${CostNote} judged=${judged} />
    <button class="button" onClick=${() => show("evening")}><${Icon} name="moon" />${t("sheet.evening")}</button>
    <${PuzzleLinks} />`;
}

export function EveningReview() {
  const reader = useTable();
  const { table, token } = reader;
  const { answer, standIn } = useCoach(`page/tables/${table.code}/review`, token);
  if (!answer) return standIn;
  return html`<${EveningMoves} evening=${answer} reader=${reader} />
    <${PuzzleLinks} />
    <${RecordLink} />`;
}

/** @param {{evening: import("./answers.js").Evening, reader: Reader}} props */
export function EveningMoves({ evening, reader }) {
  const { judged, good, estimated, mean_cost, since, costliest } = evening;
  if (!judged) return html`<p class="aside">${t("review.empty")}</p>`;
  const facts = [
    [t("review.judged"), judged],
    [t("review.good"), good],
    [t("coach.heading.mean_cost"), `${(100 * mean_cost).toFixed(1)}%`],
  ];
  return html`<dl class="facts">${facts.map(([term, figure]) => html`<div><dt>${term}</dt><dd><b>${figure}</b></dd></div>`)}</dl>
    <${Estimates} count=${estimated} total=${judged} />
    ${since !== 1 && html`<small>${t("review.since", { number: since })}</small>`}
    ${
      costliest.length
        ? html`<h3>${t(reader.me ? "review.own_costliest" : "coach.costliest")}</h3>`
        : html`<p class="lesson">${t("coach.no_faults")}</p>`
    }
    <div class="rows">
      ${costliest.map(
        (move, place) =>
          html`<${Judged} key="${move.round}/${move.number}" judged=${move} reader=${reader} open=${!place} apart />`,
      )}
    </div>
    <${CostNote} judged=${costliest} />`;
}

/** @param {JudgedMove} judged @param {string} move */
const choiceOf = (judged, move) => judged.advice.moves.filter((each) => each.move === move)[0];

/** @param {JudgedMove} judged */
function fault(judged) {
  const { move, best, advice } = judged;
  const [made, better] = [choiceOf(judged, move), choiceOf(judged, best)];
  const fields = { move: moveText(move), best: choiceText(best) };
  // Where stakes differ, the better move need not be the one that wins more often.
  if (advice.scale !== "win") {
    return t("review.fault.value", {
      ...fields,
      made: signed(made.value),
      better: signed(better.value),
    });
  }
  const key = advice.players === 2 ? "review.fault" : "review.fault.table";
  return t(key, { ...fields, made: percent(made.win), better: percent(better.win) });
}

/** @param {JudgedMove} last */
function noFault(last) {
  const fields = { move: moveText(last.move), chance: percent(choiceOf(last, last.move).win) };
  const odds = t(last.advice.players === 2 ? "review.last_odds" : "review.last_odds.table", fields);
  return sentences([t("review.no_fault"), ...(last.move === "give up" ? [] : [odds])]);
}

/** With `apart`, the move stands without the rest of its round.
 * @param {{judged: JudgedMove, reader: Reader, open: boolean, apart?: boolean}} props */
function Judged({ judged, reader: { me, shownName }, open, apart }) {
  const { round, player, move, best, cost, grade, advice } = judged;
  const [shown, setShown] = useState(open);
  const names = judged.names.map((name) => (name === me?.name ? t("coach.you") : shownName(name)));
  const marks = { [best]: t("review.better"), [move]: t("review.played") };
  const who = player === me?.name ? t("coach.you") : shownName(player);
  return html`<details class="fold judged" open=${shown}
    onToggle=${(/** @type {Event} */ e) => setShown(/** @type {HTMLDetailsElement} */ (e.currentTarget).open)}>
    <summary>
      <span class="mover">
        ${apart && html`<small>${t("round.number", { number: round })}</small>`}
        ${!(apart && me) && html`<bdi>${who}</bdi>`}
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
const Estimates = ({ count, total }) =>
  count > 0 &&
  html`<small>${count === total ? t("review.all_estimates") : t("review.estimates", { count, total })}</small>`;

/** @param {{skipped: SkippedMove}} props */
function Skipped({ skipped: { player, move, why } }) {
  const { me, shownName } = useTable();
  const who = player === me?.name ? t("coach.you") : shownName(player);
  return html`<p class="skipped">
    <bdi class="mover">${who}</bdi><${Move} move=${move} /><small>${t(`skipped.${why}`)}</small>
  </p>`;
}

/** @param {{judged: JudgedMove[]}} props */
function CostNote({ judged }) {
  const scales = new Set(judged.map(({ advice }) => advice.scale));
  // The others' notes hold of plain rounds too.
  if (scales.size > 1) scales.delete("win");
  return [...scales].map((scale) => html`<small>${t(`coach.cost_note.${scale}`)}</small>`);
}
