// A cup of dice with no table. They are rolled here, and never leave this browser.
import { prefs, recall, remember } from "../lib/store.js";
import { html, range, useLayoutEffect, useState } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Cup } from "../parts/cup.js";
import { Select } from "../parts/fields.js";
import { Frame } from "../parts/frame.js";
import { Stage } from "../parts/stage.js";

/** The largest multiple of six that fits in a byte. Bytes from there up would favour low faces. */
const FAIR_BYTES = 252;

/** @returns {number} */
function rollDie() {
  const [byte] = crypto.getRandomValues(new Uint8Array(1));
  return byte < FAIR_BYTES ? (byte % 6) + 1 : rollDie();
}

/** @param {number} count @param {number} shakes */
const shaken = (count, shakes) => ({ dice: range(1, count).map(rollDie), shakes, seen: false });

export function LoneCup() {
  const [cup, setCup] = useState(() => recall("cup", shaken(5, 1)));
  const [shown, setShown] = useState(false);
  const [presses, setPresses] = useState(0);
  useLayoutEffect(() => remember("cup", cup), [cup]);
  const lifted = shown || prefs.value.lifted;
  const see = () => setCup((now) => ({ ...now, seen: true }));
  useLayoutEffect(() => void (lifted && !cup.seen && see()), [lifted, cup]);
  const newShake = (count = cup.dice.length) => {
    setCup(shaken(count, cup.shakes + 1));
    setShown(false);
    setPresses(presses + 1);
  };
  // Once the dice have been seen they are in play, and a knock must not change them.
  const rattle = () => cup.seen || setCup(shaken(cup.dice.length, cup.shakes));
  return html`<${Frame} title=${t("home.cup")} class="screen-body" fill>
    <${Stage} class="cup-only">
      <${Cup} dice=${cup.dice} lifted=${lifted} shake=${presses} onRattle=${rattle} onPeek=${see} />
    <//>
    <div class="action-bar stack">
      <p class="aside" role="status">${t(cup.seen ? "lone.seen" : "lone.fresh", { number: cup.shakes })}</p>
      <${Select} inline label=${t("option.dice")} value=${String(cup.dice.length)}
        choices=${range(1, 6).map((count) => ({ value: String(count), label: count }))}
        onChange=${(/** @type {string} */ count) => newShake(Number(count))} />
      <div class="pair">
        <button class="button big" disabled=${prefs.value.lifted}
          onClick=${() => setShown(!shown)}>${t(shown ? "lone.cover" : "lone.lift")}</button>
        <button class="button primary big" onClick=${() => newShake()}>${t("lone.shake")}</button>
      </div>
    </div>
  <//>`;
}
