// Calling by hand: which sign means which number, on the mainland and in Taiwan.
import { html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Choices } from "../parts/fields.js";
import { Icon } from "../parts/icon.js";
import { Hand } from "./hand.js";

/** @typedef {"mainland" | "taiwan"} Region */

/** @type {import("./hand.js").Sign[]} */
const TO_SIX = ["one", "two", "three", "four", "five", "six"];
/** From 1 to 10. @type {Record<Region, import("./hand.js").Sign[]>} */
const SIGNS = {
  mainland: [...TO_SIX, "pinch", "ell", "hook", "fist"],
  taiwan: [...TO_SIX, "ell", "thumb-and-two", "little-down", "cross"],
};

export const MOST_SIGNED = 10;

/** @param {{region: Region, onChange: (region: Region) => void}} props */
export const RegionChoice = ({ region, onChange }) =>
  html`<${Choices} label=${t("signs.region")} value=${region} onChange=${onChange}
    choices=${Object.keys(SIGNS).map((value) => ({ value, label: t(`signs.${value}`) }))} />`;

/** Its words say how the hands look and not what they mean, so that it can be a question.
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
