// A short drill: read a call as it is said, and pick it out. The numbers grow past ten.
import { Move } from "../games/dahua/call.js";
import { useTabState } from "../lib/store.js";
import { classes, html } from "../lib/ui.js";
import { moveText, t } from "../lib/i18n.js";
import { Said } from "./said.js";

/** The range of each question's quantity. */
// prettier-ignore
const LEVELS = [[2, 2], [3, 6], [7, 10], [11, 14], [15, 19], [11, 19], [20, 26], [21, 36]];

/** @param {number} low @param {number} high */
const between = (low, high) => low + Math.floor(Math.random() * (high - low + 1));

/** The wrong answers are the usual mishearings: ten out, one out, or another face.
 * @param {number[]} level */
function question([low, high]) {
  const [quantity, face] = [between(low, high), between(2, 6)];
  const other = quantity > 10 ? quantity + (quantity < 20 ? 10 : -10) : quantity + 1;
  const options = [quantity, other].flatMap((q) => [face, (face % 6) + 1].map((f) => `${q}x${f}`));
  const shuffled = options
    .map((move) => ({ move, place: Math.random() }))
    .sort((a, b) => a.place - b.place);
  return { answer: `${quantity}x${face}`, options: shuffled.map(({ move }) => move) };
}

const newDrill = () => ({ questions: LEVELS.map(question), place: 0, right: 0, picked: "" });

/** @param {{sayings: import("../lib/protocol.js").Sayings}} props */
export function Drill({ sayings }) {
  const [drill, setDrill] = useTabState("drill", newDrill);
  const { questions, place, right, picked } = drill;
  const { answer, options } = questions[place];
  const ways = sayings[answer];
  const done = Boolean(picked) && place === questions.length - 1;
  /** @param {string} move */
  const pick = (move) =>
    picked || setDrill({ ...drill, picked: move, right: right + Number(move === answer) });
  const onward = () =>
    picked && setDrill(done ? newDrill() : { ...drill, place: place + 1, picked: "" });
  const status = () => {
    if (!picked) return t("drill.question", { number: place + 1, total: questions.length });
    const marked = t(picked === answer ? "drill.right" : "drill.wrong", { call: moveText(answer) });
    return done ? `${marked} ${t("drill.score", { right, total: questions.length })}` : marked;
  };
  return html`<div class="panel stack drill" data-meaning="${place} ${answer}">
    <${Said} ways=${ways} />
    <div class="pair">
      ${options.map(
        (
          move,
        ) => html`<button class=${classes("button", picked && move === answer && "primary", move === picked && move !== answer && "danger")}
          onClick=${() => pick(move)}><${Move} move=${move} /></button>`,
      )}
    </div>
    <p class="aside" role="status">${status()}</p>
    <button class="button" aria-disabled=${!picked}
      onClick=${onward}>${t(done ? "drill.again" : "lesson.next")}</button>
  </div>`;
}
