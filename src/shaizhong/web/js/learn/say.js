// Say it in Chinese: any call in characters and pinyin or by hand, the table's other words, and a drill.
import { Move, useSayings } from "../games/dahua/call.js";
import { Loading } from "../lib/lazy.js";
import { useTabState } from "../lib/store.js";
import { html, range } from "../lib/ui.js";
import { script, t, words } from "../lib/i18n.js";
import { Die } from "../parts/die.js";
import { Choices } from "../parts/fields.js";
import { Frame } from "../parts/frame.js";
import { IconButton } from "../parts/icon.js";
import { Drill } from "./drill.js";
import { Said, SpeakButton } from "./said.js";
import { RegionChoice, SignChart, SignedCall } from "./signs.js";

/** @typedef {import("../lib/protocol.js").Sayings} Sayings */
/** @typedef {import("./signs.js").Region} Region */

/** Twelve cups of five dice. */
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

/** With a region, it is signed as well. @param {{sayings: Sayings, region?: Region}} props */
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
