// The coach at a table: a hint, the review of a round or of the evening, and one's own mistakes.
import { Move } from "../games/dahua/call.js";
import { moveText, t } from "../lib/i18n.js";
import { useTabState } from "../lib/store.js";
import { tidyCode, tokenFor } from "../lib/tokens.js";
import { html } from "../lib/ui.js";
import { Frame } from "../parts/frame.js";
import { Icon } from "../parts/icon.js";
import { inOwnWords, useTable } from "../table/context.js";
import { Explanation } from "./advice.js";
import { useCoach } from "./asking.js";
import { puzzlesAddress, Question, RecordLink } from "./puzzles.js";
import { CostNote, Estimates, Evening, Judged } from "./review.js";
import { percent, sentences } from "./wording.js";

/** @typedef {import("./answers.js").JudgedMove} JudgedMove */
/** @typedef {import("./answers.js").SkippedMove} SkippedMove */

export function Hint() {
  const { table, you } = useTable();
  const { round } = table;
  const maySpeak = round?.game === "dahua" && (you.actions.length || you.calls.length);
  if (!maySpeak) return html`<p class="aside">${t("error.no_move_to_advise")}</p>`;
  return html`<${HintNow} key="${round.number}/${round.step}" players=${round.players} />`;
}

/** @param {{players: number[]}} props */
function HintNow({ players }) {
  const { table, token, name } = useTable();
  const { answer, standIn } = useCoach(`page/tables/${table.code}/hint`, token);
  if (!answer) return standIn;
  return html`<${Explanation} advice=${answer.advice} names=${players.map(name)} />`;
}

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
  return html`<${Evening} evening=${answer} reader=${reader} player=${reader.me?.name} />
    <${PuzzleLinks} />
    <${RecordLink} />`;
}

/** @param {JudgedMove} worst */
const fault = ({ move, fault }) =>
  sentences([t("review.fault", { move }), t(`fault.${fault}.mend`)]);

/** @param {JudgedMove} last */
function noFault({ move, advice }) {
  const [{ win }] = advice.moves.filter((each) => each.move === move);
  const fields = { move: moveText(move), chance: percent(win) };
  const odds = t(advice.players === 2 ? "review.last_odds" : "review.last_odds.table", fields);
  return sentences([t("review.no_fault"), ...(move === "give up" ? [] : [odds])]);
}

/** @param {{skipped: SkippedMove}} props */
function Skipped({ skipped: { player, move, why } }) {
  const { me, shownName } = useTable();
  const who = player === me?.name ? t("coach.you") : shownName(player);
  return html`<p class="skipped">
    <bdi class="mover">${who}</bdi><${Move} move=${move} /><small>${t(`skipped.${why}`)}</small>
  </p>`;
}

/** Puzzles from one's own mistakes, and for the table's size and rules. */
function PuzzleLinks() {
  const { table, seated, me } = useTable();
  const { game, rules } = table.settings;
  const like =
    game === "dahua" ? puzzlesAddress({ rules, players: Math.max(seated.length, 2) }) : "puzzles";
  return html`${me && html`<a class="button" href="t/${table.code}/puzzles"><${Icon} name="undo" />${t("puzzle.own")}</a>`}
    <a class="button" href=${like}><${Icon} name="bulb" />${t("home.puzzles")}</a>`;
}

/** @param {{code: string}} props */
export function Mistakes(props) {
  const code = tidyCode(props.code);
  const { answer, standIn } = useCoach(`page/tables/${code}/puzzles`, tokenFor(code));
  return html`<${Frame} title=${t("puzzle.own_title")}>
    ${answer ? html`<${OneByOne} code=${code} mistakes=${answer.mistakes} />` : standIn}
    <a class="button" href="t/${code}">${t("puzzle.back")}</a>
  <//>`;
}

/** The picks outlast a reload, for as long as the mistakes are the same ones.
 * @param {{code: string, mistakes: import("./answers.js").Mistake[]}} props */
function OneByOne({ code, mistakes }) {
  const ids = mistakes.map(({ round, played }) => `${round}/${played}`);
  const [{ place, picks }, setProgress] = useTabState(`mistakes.${code}.${ids}`, () => ({
    place: 0,
    picks: /** @type {string[]} */ ([]),
  }));
  if (!mistakes.length) return html`<p class="aside">${t("puzzle.none")}</p>`;
  const { puzzle, round, names, bots, played } = mistakes[place];
  const shown = names.map((name, seat) =>
    seat === puzzle.advice.seat ? t("coach.you") : inOwnWords({ name, bot: bots[seat] }).name,
  );
  const turnTo = (/** @type {number} */ place) => {
    setProgress({ place, picks: picks.slice(0, place) });
    scrollTo(0, 0);
  };
  const total = mistakes.length;
  const right = picks.filter((pick, each) => pick === mistakes[each].puzzle.answer).length;
  return html`<p class="aside">${t("puzzle.of", { number: place + 1, total, round })}</p>
    <${Question} puzzle=${puzzle} names=${shown} picked=${picks[place] ?? ""}
      onPick=${(/** @type {string} */ pick) => setProgress({ place, picks: [...picks, pick] })}>
      <p class="aside">${t("coach.puzzle.then", { move: moveText(played) })}</p>
      ${
        place + 1 < total
          ? html`<button class="button" onClick=${() => turnTo(place + 1)}>${t("puzzle.next")}</button>`
          : html`<p class="aside">${t("coach.puzzle.score", { right, total })}</p>
            <button class="button" onClick=${() => turnTo(0)}>${t("puzzle.again")}</button>`
      }
    <//>`;
}
