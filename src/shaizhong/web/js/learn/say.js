// Saying it in Chinese: any call in characters and pinyin, the words of the table, and a drill.
import { Move, useSayings } from "../games/dahua/call.js";
import { speak, useVoice } from "../lib/device.js";
import { moveText, script, t, words } from "../lib/i18n.js";
import { Loading } from "../lib/lazy.js";
import { useTabState } from "../lib/store.js";
import { classes, html, range } from "../lib/ui.js";
import { Die } from "../parts/die.js";
import { Choices } from "../parts/fields.js";
import { Frame } from "../parts/frame.js";
import { IconButton } from "../parts/icon.js";
import { MOST_SIGNED, RegionChoice, SignChart, SignedCall } from "./signs.js";

/** @typedef {import("../lib/protocol.js").Sayings} Sayings */
/** @typedef {import("./signs.js").Region} Region */

/** The highest quantity at a full table: twelve cups of five dice. */
const MOST = 60;
const PHRASES = { open: "kāi", more: "jiā yī", zhai: "zhāi", fei: "fēi", pi: "pī" };
const HOUSE_PHRASES = {
  reverse: "fǎn tán",
  several: "lián kāi liǎng jiā",
  all: "tōng shā",
  exact: "gāng hǎo",
};

export const SayScreen = () => html`<${Frame} title=${t("sheet.say")}><${Say} /><//>`;

export function Say() {
  const sayings = useSayings(MOST);
  const [way, setWay] = useTabState("calling-by", () => "voice");
  if (!sayings) return html`<${Loading} />`;
  const ways = ["voice", "hand"].map((value) => ({ value, label: t(`say.by.${value}`) }));
  return html`<${Choices} label=${t("say.way")} value=${way} choices=${ways} onChange=${setWay} />
    <${way === "hand" ? ByHand : ByVoice} sayings=${sayings} />`;
}

/** @param {{sayings: Sayings}} props */
const ByVoice = ({ sayings }) =>
  html`<${AnyCall} sayings=${sayings} />
    <p>${t("say.pattern")}</p>
    <h2>${t("drill.title")}</h2>
    <${Drill} sayings=${sayings} />
    <h2>${t("say.phrases")}</h2>
    <${Phrases} pinyins=${PHRASES} />
    <h2>${t("say.house_phrases")}</h2>
    <${Phrases} pinyins=${HOUSE_PHRASES} />`;

/** @param {{sayings: Sayings}} props */
function ByHand({ sayings }) {
  const [region, setRegion] = useTabState("signing-in", usualRegion);
  return html`<p>${t("signs.pattern")}</p>
    <${RegionChoice} region=${region} onChange=${setRegion} />
    <${AnyCall} sayings=${sayings} region=${region} />
    <h2>${t("signs.chart")}</h2>
    <${SignChart} region=${region} />
    <p>${t("signs.limits")}</p>
    <h2>${t("drill.title")}</h2>
    <${Drill} key=${region} sayings=${sayings} region=${region} />`;
}

/** @returns {Region} */
const usualRegion = () => (script() === "zh-Hant" ? "taiwan" : "mainland");

/** @param {{pinyins: Record<string, string>}} props */
const Phrases = ({ pinyins }) =>
  html`<ul class="rows phrases">
    ${Object.entries(pinyins).map(([phrase, pinyin]) => {
      const chinese = t(`phrase.${phrase}`);
      return html`<li>
        <b lang=${script()}>${chinese}</b>
        <span><span lang="zh-Latn">${pinyin}</span><small>${t(`phrase.${phrase}.note`)}</small></span>
        <${SpeakButton} chinese=${chinese} />
      </li>`;
    })}
  </ul>`;

/** With a region, the call is also shown in that region's hand signs.
 * @param {{sayings: Sayings, region?: Region}} props */
function AnyCall({ sayings, region }) {
  const [quantity, setQuantity] = useTabState("any-call.quantity", () => 3);
  const [face, setFace] = useTabState("any-call.face", () => "4");
  const [kind, setKind] = useTabState("any-call.kind", () => "wild");
  const plain = `${quantity}x${face}`;
  const word = face === "1" ? "wild" : kind;
  const ways = sayings[word === "wild" ? plain : `${plain} ${word}`];
  const faces = range(1, 6).map((each) => ({
    value: String(each),
    label: html`<span role="img" aria-label=${each}><${Die} face=${each} /></span>`,
  }));
  const kinds = ["wild", "zhai", "fei"].map((value) => ({ value, label: t(`say.${value}`) }));
  return html`<div class="panel stack any-call">
    ${region && html`<${SignedCall} quantity=${quantity} face=${Number(face)} region=${region} />`}
    ${region && word !== "wild" && html`<p class="aside">${t("signs.kind_aloud")}</p>`}
    <${Said} ways=${ways}>${words.value.language === "en" && html`<small>${ways.en}</small>`}<//>
    <div class="stepper" data-every-tap>
      <${IconButton} icon="down" label=${t("say.fewer")} disabled=${quantity === 1}
        onClick=${() => setQuantity(quantity - 1)} />
      <${Move} move=${word === "zhai" ? `${plain} zhai` : plain} fei=${word === "fei"} />
      <${IconButton} icon="up" label=${t("say.more")} disabled=${quantity === MOST}
        onClick=${() => setQuantity(quantity + 1)} />
    </div>
    <${Choices} label=${t("say.face")} value=${face} choices=${faces} onChange=${setFace} />
    ${
      face === "1"
        ? html`<p class="aside">${t("say.ones")}</p>`
        : html`<${Choices} label=${t("picker.kind")} value=${kind} choices=${kinds} onChange=${setKind} />`
    }
  </div>`;
}

/** @param {{chinese: string}} props */
const SpeakButton = ({ chinese }) =>
  useVoice() &&
  html`<${IconButton} icon="speaker" label=${t("say.hear")} onClick=${() => speak(chinese)} />`;

/** @param {{ways: import("../lib/protocol.js").Sayings[string], children?: import("../lib/ui.js").Children}} props */
export const Said = ({ ways, children }) =>
  html`<div class="said" aria-live="polite">
    <b lang=${script()}>${ways[script()]}</b>
    <p><span lang="zh-Latn">${ways.pinyin}</span><${SpeakButton} chinese=${ways[script()]} /></p>
    ${children}
  </div>`;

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
function Drill({ sayings, region }) {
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
