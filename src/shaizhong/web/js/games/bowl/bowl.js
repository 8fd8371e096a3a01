// A blue-and-white bowl, seen from above, with dice tumbling into it.
import { html, range } from "../../lib/ui.js";
import { t } from "../../lib/i18n.js";
import { diceText, Die } from "../../parts/die.js";

const PETALS = 20;

const BowlArt = () =>
  html`<svg class="bowl-art" viewBox="-100 -100 200 200" aria-hidden="true">
    <circle r="99" fill="#e9eeec" />
    <circle r="95.5" fill="none" stroke="#27478f" stroke-width="2" />
    <g fill="none" stroke="#27478f" stroke-width="1.5" stroke-linecap="round">
      ${range(1, PETALS).map(
        (petal) => html`<path transform="rotate(${(360 / PETALS) * petal})"
          d="M-13-79q3-13 14-12q8 2 5 8q-3 3-6 0q-1-3 2-3M13-79H2" />`,
      )}
    </g>
    <circle r="77" fill="#27478f" />
    <circle r="73" fill="#1d3673" />
    <circle cy="3" r="62" fill="#213d80" />
    <circle cy="3" r="24" fill="none" stroke="#3a5aa6" stroke-width="1.5" />
  </svg>`;

/** Where a die comes to rest. It looks haphazard, and is the same on every screen.
 * @param {number} place @param {number} count @param {number} seed */
function resting(place, count, seed) {
  const jitter = (/** @type {number} */ salt) => Math.sin((seed + 1) * 12.9898 * (place + salt));
  const angle = seed * 2.4 + ((place + jitter(1) * 0.06) * 2 * Math.PI) / count;
  const reach = count === 1 ? 4 : 11 + 2.2 * count + jitter(2);
  return {
    left: `${50 + reach * Math.cos(angle)}%`,
    top: `${50 + reach * Math.sin(angle)}%`,
    "--tilt": `${Math.round(jitter(3) * 28)}deg`,
    "--from-x": `${Math.round(-170 * Math.cos(angle + 1))}%`,
    "--from-y": `${Math.round(-170 * Math.sin(angle + 1))}%`,
  };
}

/** The dice tumble afresh whenever `seed` changes. @param {{dice: number[], seed: number}} props */
export const Bowl = ({ dice, seed }) =>
  html`<div class="bowl" role="img" aria-label=${dice.length ? diceText(dice) : t("bowl.empty")}>
    <${BowlArt} />
    ${dice.map(
      (
        face,
        place,
      ) => html`<span key="${seed}/${place}" class="tumbling" style=${resting(place, dice.length, seed)}>
        <${Die} face=${face} />
      </span>`,
    )}
  </div>`;
