// Puzzles from the book: a position, a choice, the answer and why.
import { Move } from "../games/dahua/call.js";
import { go } from "../lib/router.js";
import { recall, remember } from "../lib/store.js";
import { classes, html, useLayoutEffect, useState } from "../lib/ui.js";
import { moveText, t } from "../lib/i18n.js";
import { Select } from "../parts/fields.js";
import { Frame } from "../parts/frame.js";
import { Explanation, Position } from "./advice.js";
import { useCoach } from "./asking.js";

const SEEDS = 1_000_000;
const MOST_PICKS_KEPT = 2000;

/** @param {string} preset */
const anyPuzzle = (preset) => `/puzzles/${preset}/${Math.floor(Math.random() * SEEDS)}`;

/** The address names the puzzle, so that it can be shared. @param {{preset?: string, seed?: string}} props */
export function Puzzles({ preset = "dahua", seed }) {
  useLayoutEffect(() => void (seed || go(anyPuzzle(preset), { replace: true })), []);
  return seed && html`<${FetchedPuzzle} preset=${preset} seed=${Number(seed)} />`;
}

/** @param {{preset: string, seed: number}} props */
function FetchedPuzzle({ preset, seed }) {
  const id = `${preset}/${seed}`;
  const { answer, standIn } = useCoach(`/page/puzzles/${id}`);
  return html`<${Frame} title=${t("puzzle.title", { number: String(seed) })}>
    ${answer ? html`<${Puzzle} id=${id} puzzle=${answer} preset=${preset} />` : standIn}
  <//>`;
}

/** The move picked in each puzzle, oldest first. @returns {Record<string, string>} */
const recallPicks = () => recall("puzzles.picks", {});
const recallScore = () => recall("puzzles", { right: 0, total: 0 });

/** Only the first pick counts, even if another tab made it.
 * @param {string} id @param {string} move @param {boolean} right */
function keepPick(id, move, right) {
  const [picks, score] = [recallPicks(), recallScore()];
  if (picks[id]) return picks[id];
  const latest = Object.entries({ ...picks, [id]: move }).slice(-MOST_PICKS_KEPT);
  remember("puzzles.picks", Object.fromEntries(latest));
  remember("puzzles", { right: score.right + Number(right), total: score.total + 1 });
  return move;
}

/** @param {{id: string, puzzle: import("./answers.js").Puzzle, preset: string}} props */
function Puzzle({ id, puzzle: { choices, answer, advice, presets }, preset }) {
  const [picked, setPicked] = useState(() => recallPicks()[id] ?? "");
  const score = recallScore();
  const names = [0, 1].map((seat) => t(seat === advice.seat ? "coach.you" : "coach.they"));
  const pick = (/** @type {string} */ move) => setPicked(keepPick(id, move, move === answer));
  const onNext = (/** @type {string} */ preset) => go(anyPuzzle(preset));
  const verdict = t(picked === answer ? "coach.puzzle.right" : "coach.puzzle.wrong", {
    move: moveText(answer),
  });
  const marks = Object.fromEntries([answer, picked, ...choices].map((move) => [move, ""]));
  return html`<section class="panel stack puzzle">
      <p class="aside">${t("puzzle.setting")}</p>
      <${Position} advice=${advice} names=${names} />
      <h2 class="display" aria-live="polite">${picked ? verdict : t("coach.puzzle.question")}</h2>
      <div class="pair">
        ${choices.map(
          (move) => html`<button data-move=${move} onClick=${() => pick(move)}
            class=${classes("button big", picked && move === answer && "primary", move === picked && move !== answer && "danger")}>
            <${Move} move=${move} />
          </button>`,
        )}
      </div>
    </section>
    ${
      picked &&
      html`<button class="button" onClick=${() => onNext(preset)}>${t("puzzle.next")}</button>
      <${Explanation} advice=${advice} names=${names}
        marks=${{ ...marks, [picked]: t("puzzle.picked"), [answer]: t("puzzle.answer") }} />`
    }
    ${score.total > 0 && html`<p class="aside">${t("coach.puzzle.score", score)}</p>`}
    <${Select} inline label=${t("settings.preset")} value=${preset} note=${t(`preset.${preset}.note`)}
      choices=${presets.map((value) => ({ value, label: t(`preset.${value}`) }))} onChange=${onNext} />`;
}
