// A short drill: read a call as it is said or signed, and pick it out. The numbers grow.
import { Move } from "../games/dahua/call.js";
import { useTabState } from "../lib/store.js";
import { classes, html, range } from "../lib/ui.js";
import { moveText, t } from "../lib/i18n.js";
import { Said } from "./said.js";
import { MOST_SIGNED, SignedCall } from "./signs.js";

/** The range of each question's quantity. */
// prettier-ignore
const LEVELS = [[2, 2], [3, 6], [7, 10], [11, 14], [15, 19], [11, 19], [20, 26], [21, 36]];

/** @param {number} low @param {number} high */
const between = (low, high) => low + Math.floor(Math.random() * (high - low + 1));

/** @template T @param {T[]} items */
const shuffled = (items) =>
  items
    .map((item) => ({ item, place: Math.random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);

/** The wrong answers have the `other` quantity, or another face.
 * @param {number} quantity @param {number} other */
function question(quantity, other) {
  const face = between(2, 6);
  const options = [quantity, other].flatMap((q) => [face, (face % 6) + 1].map((f) => `${q}x${f}`));
  return { answer: `${quantity}x${face}`, options: shuffled(options) };
}

/** The usual mishearings are ten out, or one out. */
const spokenQuestions = () =>
  LEVELS.map(([low, high]) => {
    const quantity = between(low, high);
    return question(quantity, quantity > 10 ? quantity + (quantity < 20 ? 10 : -10) : quantity + 1);
  });

/** Plain counting first, and then every sign that has to be learnt. */
const signedQuestions = () =>
  [between(2, 3), between(4, 5), ...shuffled(range(6, MOST_SIGNED)), between(7, 9)].map(
    (quantity) => question(quantity, quantity + (quantity < MOST_SIGNED && between(0, 1) ? 1 : -1)),
  );

/** With a region, the calls are signed.
 * @param {{sayings: import("../lib/protocol.js").Sayings, region?: import("./signs.js").Region}} props */
export function Drill({ sayings, region }) {
  const newDrill = () => ({
    questions: region ? signedQuestions() : spokenQuestions(),
    place: 0,
    right: 0,
    picked: "",
  });
  const [drill, setDrill] = useTabState(region ? `drill-${region}` : "drill", newDrill);
  const { questions, place, right, picked } = drill;
  const { answer, options } = questions[place];
  const [quantity, face] = answer.split("x").map(Number);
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
    ${region ? html`<${SignedCall} quantity=${quantity} face=${face} region=${region} />` : html`<${Said} ways=${sayings[answer]} />`}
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
