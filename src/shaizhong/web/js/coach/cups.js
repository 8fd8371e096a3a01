// What another cup probably holds: a stack of dice for each face, each as solid as it is likely.
import { parseCall } from "../lib/calls.js";
import { classes, html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Die } from "../parts/die.js";
import { percent, reasonText } from "./wording.js";

/** @param {{advice: import("./answers.js").Advice, names: string[]}} props */
export function Cups({ advice: { cups, last, players }, names }) {
  if (!cups.length) return null;
  const [{ seat, faces, wild }] = cups;
  // Rows in which every die would be all but invisible are left out.
  const height = Math.max(...faces.map(({ at_least }) => at_least.filter((p) => p > 0.04).length));
  const title = players === 2 ? t("coach.cup") : t("coach.cup_of", { name: names[seat] });
  const [reading, ...otherReadings] = cups.map(
    (cup) => html`<p>${reasonText(cup.reason, names[cup.seat])}</p>`,
  );
  return html`<figure class="likely-cup">
    <figcaption><b>${title}</b></figcaption>
    ${reading}
    <ul>
      ${faces.map((each) => html`<${Stack} ...${each} height=${height} called=${each.face === parseCall(last)?.face} />`)}
    </ul>
    <small>${t(wild ? "advice.picture.wild" : "advice.picture")}</small>
    ${otherReadings}
  </figure>`;
}

/** @param {import("./answers.js").Cup["faces"][0] & {height: number, called: boolean}} props */
function Stack({ face, fair, at_least, height, called }) {
  const average = at_least.reduce((sum, chance) => sum + chance).toFixed(1);
  const label = t("advice.face", { face, average, usual: fair.toFixed(1) });
  return html`<li class=${classes(called && "called")} aria-label=${label}>
    <div aria-hidden="true">
      <small>${fair.toFixed(1)}</small><b>${average}</b>
      ${at_least.slice(0, Math.max(height, 1)).map(
        (chance, place) => html`<span style=${{ opacity: chance }}
          title=${t("advice.at_least", { count: place + 1, chance: percent(chance) })}><${Die} face=${face} /></span>`,
      )}
    </div>
  </li>`;
}
