// Puzzles from the book: a position, a choice, the answer and why.
import { Move } from "../dahua/call.js";
import { recall, remember } from "../lib/store.js";
import { classes, html, useEffect, useState } from "../lib/ui.js";
import { moveText, t } from "../lib/words.js";
import { Select } from "../parts/fields.js";
import { Frame } from "../parts/frame.js";
import { Explanation, Position } from "./advice.js";
import { useCoach } from "./asking.js";

const SEEDS = 1_000_000;
const anySeed = () => String(Math.floor(Math.random() * SEEDS));

/** The address names the puzzle, so that it can be shared. @param {{preset?: string, seed?: string}} props */
export function Puzzles({ preset = "dahua", seed }) {
  const [posed, setPosed] = useState({ preset, seed: seed ?? anySeed() });
  const address = `/puzzles/${posed.preset}/${posed.seed}`;
  useEffect(() => history.replaceState(null, "", address), [address]);
  const { answer, standIn } = useCoach(`/page${address}`);
  /** @param {string} preset */
  const another = (preset) => {
    setPosed({ preset, seed: anySeed() });
    scrollTo(0, 0);
  };
  return html`<${Frame} title=${t("puzzle.title", { number: posed.seed })}>
    ${answer ? html`<${Puzzle} key=${address} puzzle=${answer} preset=${posed.preset} onNext=${another} />` : standIn}
  <//>`;
}

/** @param {{puzzle: import("./answers.js").Puzzle, preset: string, onNext: (preset: string) => void}} props */
function Puzzle({ puzzle: { choices, answer, advice, presets }, preset, onNext }) {
  const [picked, setPicked] = useState("");
  const [score, setScore] = useState(() => recall("puzzles", { right: 0, total: 0 }));
  const names = [0, 1].map((seat) => t(seat === advice.seat ? "coach.you" : "coach.they"));
  /** @param {string} move */
  const pick = (move) => {
    if (picked) return;
    const scored = { right: score.right + Number(move === answer), total: score.total + 1 };
    remember("puzzles", scored);
    setScore(scored);
    setPicked(move);
  };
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
