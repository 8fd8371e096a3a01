// The hand signs for numbers, and the drawing of a hand that makes them.
import { t } from "../lib/i18n.js";
import { html } from "../lib/ui.js";
import { Choices } from "../parts/fields.js";
import { Icon } from "../parts/icon.js";

/** @typedef {"mainland" | "taiwan"} Region */
/** @typedef {"thumb" | "index" | "middle" | "ring" | "little"} Digit */
/** @typedef {keyof typeof POSES | "cross"} Sign */

/** @type {import("./signs.js").Sign[]} */
const TO_SIX = ["one", "two", "three", "four", "five", "six"];
/** Each region's signs for the numbers from 1 to 10.
 * @type {Record<Region, import("./signs.js").Sign[]>} */
const SIGNS = {
  mainland: [...TO_SIX, "pinch", "ell", "hook", "fist"],
  taiwan: [...TO_SIX, "ell", "thumb-and-two", "little-down", "cross"],
};

export const MOST_SIGNED = 10;

/** @param {{region: Region, onChange: (region: Region) => void}} props */
export const RegionChoice = ({ region, onChange }) =>
  html`<${Choices} label=${t("signs.region")} value=${region} onChange=${onChange}
    choices=${Object.keys(SIGNS).map((value) => ({ value, label: t(`signs.${value}`) }))} />`;

/** A sign's label says how the hands look and not what they mean, so the drill can ask it.
 * @param {{quantity: number, face: number, region: Region}} props */
export function SignedCall({ quantity, face, region }) {
  /** @param {number} number @param {string} caption */
  const step = (number, caption) => {
    const sign = SIGNS[region][number - 1];
    if (!sign)
      return html`<figure class="aloud">
        <${Icon} name="speaker" /><figcaption><small>${t("signs.quantity_aloud")}</small></figcaption>
      </figure>`;
    return html`<figure>
      <${Hand} sign=${sign} label=${t(`sign.${sign}`)} /><figcaption><small>${caption}</small></figcaption>
    </figure>`;
  };
  return html`<div class="signed-call">
    ${step(quantity, t("signs.quantity"))}<${Icon} name="next" />${step(face, t("signs.face"))}
  </div>`;
}

/** @param {{region: Region}} props */
export const SignChart = ({ region }) =>
  html`<ol class="signs">
    ${SIGNS[region].map(
      (sign, place) => html`<li class="panel">
        <b>${place + 1}</b><${Hand} sign=${sign} /><small>${t(`sign.${sign}`)}</small>
      </li>`,
    )}
  </ol>`;

/** `nail` is its place and its turn in degrees.
 * @typedef {{line: string, width: number, creases?: string, nail?: number[]}} Finger */
/** Fingers `behind` are drawn first, those `raised` are of a piece with the palm, and those
 * `folded` lie over it.
 * @typedef {{palm: string, lines: string, behind?: Finger[], raised: Finger[], folded: Finger[], thumbAcross?: boolean, marks?: string}} Pose */

const PALM = "M41 72Q44 62 62 62Q84 62 96 76Q100 104 87 124L87 142H52L52 125Q38 114 39 96Z";
const CUFF = "M47 137H92V150H47Z";

/** @type {Record<Digit, Finger>} */
const RAISED = {
  thumb: { line: "M48 111L27 95L15 76", width: 15, creases: "M23 93l6-5" },
  index: { line: "M48 74L39 19", width: 13.5, creases: "M41 51l6-1M38.5 36l6-1" },
  middle: { line: "M62 70L62 11", width: 13.5, creases: "M59 46h6M59 29h6" },
  ring: { line: "M76 72L83 18", width: 13, creases: "M76 49l6 1M78 34l6 1" },
  little: { line: "M90 80L104 39", width: 12, creases: "M94 60l5 2M98 49l5 2" },
};

/** Its outline is left open, where it grows out of the palm. */
const THUMB_ACROSS =
  "M52 125Q33 115 33 101Q33 92 44 91L68 89A7.2 7.2 0 0 1 69 103.4L55 105Q63 110 64 119";

/** @type {Record<string, Finger>} */
const FOLDED = {
  index: { line: "M47 65L50 88", width: 13.5, nail: [50, 88, -6], creases: "M44 69l7-1" },
  middle: { line: "M62 61L63 90", width: 13.5, nail: [63, 90, 0], creases: "M58.5 66h7" },
  ring: { line: "M77 64L76 91", width: 13, nail: [76, 91, 2], creases: "M73.5 69h7" },
  little: { line: "M91 72L88 92", width: 12, nail: [88, 92, 8], creases: "M87.5 76l6 1" },
};

/** Palm forward, with these fingers out and the rest folded.
 * @param {Partial<Record<Digit, Finger>>} out @returns {Pose} */
function showing(out) {
  const order = /** @type {Digit[]} */ (["little", "ring", "middle", "index"]);
  return {
    palm: PALM,
    lines: out.thumb ? "M56 102Q66 109 65 121" : "",
    thumbAcross: !out.thumb,
    raised: Object.values(out),
    folded: order.filter((digit) => !out[digit]).map((digit) => FOLDED[digit]),
  };
}

const { thumb, index, middle, ring, little } = RAISED;
const UPRIGHT_INDEX = { line: "M48 74L46 16", width: 13.5, creases: "M44 49h6M43.5 33h6" };

/** @satisfies {Record<string, Pose>} */
const POSES = {
  one: showing({ index: UPRIGHT_INDEX }),
  two: showing({
    index,
    middle: { ...middle, line: "M62 70L68 12", creases: "M61.5 46l6 1M63 30l6 1" },
  }),
  three: showing({ index, middle, ring }),
  four: showing({ index, middle, ring, little }),
  five: showing(RAISED),
  six: showing({
    thumb: { line: "M48 110L26 96L10 80", width: 15, creases: "M22 96l5-5" },
    little: { line: "M90 82L114 44", width: 12, creases: "M99 63l5 3M105 53l5 3" },
  }),
  ell: showing({
    thumb: { line: "M50 110L30 103L4 101", width: 15, creases: "M21 99v7" },
    index: UPRIGHT_INDEX,
  }),
  hook: showing({
    index: {
      line: "M48 74L50 36Q50 27 42 24L33 22Q25 21 23 29L21 42",
      width: 13.5,
      nail: [20, 41, 8],
      creases: "M43 35l4-3M30 29l-1-4",
    },
  }),
  fist: showing({}),
  "thumb-and-two": showing({ thumb, index, middle }),
  "little-down": showing({ thumb, index, middle, ring }),
  // From the side, since from the front the thumb would hide what it touches.
  pinch: {
    palm: "M62 70L78 72L90 69Q101 96 87 124L87 142H52L52 125Q42 114 44 100Q60 96 62 70Z",
    lines: "M58 104Q66 110 66 121",
    behind: [{ line: "M85 78L72 44Q70 38 64 35L32 23", width: 13, nail: [32, 22.5, 111] }],
    raised: [
      {
        line: "M72 78L59 52Q57 47 52 44L26 33",
        width: 13.5,
        nail: [26, 32.5, 113],
        creases: "M51 50l4-4",
      },
      {
        line: "M54 112L33 85Q31 82 30 77L23 45",
        width: 15,
        nail: [22.3, 46, 168],
        creases: "M33 76l5-2",
      },
    ],
    folded: [
      { line: "M91 89L68 98", width: 12, nail: [68, 98, 69] },
      { line: "M87 74L62 85", width: 13.5, nail: [62, 85, 66] },
    ],
    marks: "M11 42l-8 3M12 29l-8-3M19 19l-5-7",
  },
};

/** @param {Finger} finger */
const outline = ({ line, width }) =>
  html`<path class="outline" d=${line} stroke-width=${width + 3.4} />`;

/** @param {number[]} place */
const nailAt = ([x, y, turn]) =>
  html`<rect class="nail" x="-3.5" y="-4.5" width="7" height="8.5" rx="3"
    transform="translate(${x} ${y}) rotate(${turn})" />`;

/** @param {Finger} finger */
const flesh = ({ line, width, creases, nail }) =>
  html`<path class="flesh" d=${line} stroke-width=${width} />
    ${creases && html`<path class="crease" d=${creases} />`}
    ${nail && nailAt(nail)}`;

/** @param {Finger} finger */
const whole = (finger) => [outline(finger), flesh(finger)];

/** @param {Pose} pose */
const drawn = ({ palm, lines, behind = [], raised, folded, thumbAcross, marks }) =>
  html`${behind.map(whole)}
    <path class="outline" d=${palm} stroke-width="3.4" />
    ${raised.map(outline)}
    <path class="palm" d=${palm} />
    ${raised.map(flesh)}
    <path class="crease" d=${lines} />
    <g class="folded">${folded.map(whole)}</g>
    ${thumbAcross && html`<path class="palm outline" d=${THUMB_ACROSS} stroke-width="1.7" />${nailAt([68, 96.3, 86])}`}
    <path class="cuff" d=${CUFF} />
    ${marks && html`<path class="marks" d=${marks} />`}`;

const crossed = () =>
  ["matrix(-1 0 0 1 124 0)", ""].map(
    (mirror) =>
      html`<g transform="${mirror} translate(62 40) rotate(-42) translate(-46 -40)">${drawn(POSES.one)}</g>`,
  );

/** A hand with no label is hidden from screen readers.
 * @param {{sign: Sign, label?: string}} props */
export const Hand = ({ sign, label }) =>
  html`<svg class="hand-sign" viewBox=${sign === "cross" ? "-46 0 216 152" : "-8 0 140 152"} role="img"
    aria-label=${label} aria-hidden=${!label} data-sign=${sign}>
    ${sign === "cross" ? crossed() : drawn(POSES[sign])}
  </svg>`;
