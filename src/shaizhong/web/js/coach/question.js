// One puzzle: a position and a choice, and after the pick the answer and why.
import { PositionLink } from "../explore/links.js";
import { Move } from "../games/dahua/call.js";
import { classes, html } from "../lib/ui.js";
import { moveText, t } from "../lib/i18n.js";
import { Explanation, Position } from "./advice.js";

/** `children` come between the verdict and its explanation.
 * @param {{puzzle: import("./answers.js").Puzzle, names: string[], picked: string,
 *   onPick: (move: string) => void, children: import("../lib/ui.js").Children}} props */
export function Question({ puzzle: { choices, answer, advice }, names, picked, onPick, children }) {
  const verdict = t(picked === answer ? "coach.puzzle.right" : "coach.puzzle.wrong", {
    move: moveText(answer),
  });
  const marks = Object.fromEntries([answer, picked, ...choices].map((move) => [move, ""]));
  return html`<section class="panel stack puzzle">
      <p class="aside">${t("puzzle.setting", { count: advice.players })}</p>
      <${Position} advice=${advice} names=${names} />
      <h2 class="display" aria-live="polite">${picked ? verdict : t("coach.puzzle.question")}</h2>
      <div class="pair">
        ${choices.map(
          (move) => html`<button data-move=${move} onClick=${() => picked || onPick(move)}
            class=${classes("button big", picked && move === answer && "primary", move === picked && move !== answer && "danger")}>
            <${Move} move=${move} />
          </button>`,
        )}
      </div>
    </section>
    ${
      picked &&
      html`${children}
      <${Explanation} advice=${advice} names=${names}
        marks=${{ ...marks, [picked]: t("puzzle.picked"), [answer]: t("puzzle.answer") }} />
      <${PositionLink} advice=${advice} move=${picked} />`
    }`;
}
