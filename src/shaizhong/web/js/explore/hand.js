// What one hand should do here, and the keys to tap it in with.
import { percent, signed } from "../coach/wording.js";
import { Move } from "../games/dahua/call.js";
import { go } from "../lib/router.js";
import { html, range, useState } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Dice, Die } from "../parts/die.js";
import { IconButton } from "../parts/icon.js";
import { addressOf } from "./address.js";
import { facesOf, handWith, winOf } from "./hands.js";

/** @typedef {import("./screen.js").Props} Props */

/** @param {Props} props */
export function OwnHand({ position, place }) {
  // Dice that are being tapped in. They reach the address once the cup is full.
  const [draft, setDraft] = useState(/** @type {string | null} */ (null));
  const hand = draft === null ? handWith(position, place.dice) : undefined;
  const [shown, size] = [draft ?? hand?.dice ?? "", position.hands[0].dice.length];
  const enter = (/** @type {string} */ dice) => {
    if (dice.length < size) return setDraft(dice);
    setDraft(null);
    go(addressOf({ ...place, dice: handWith(position, dice)?.dice }), { replace: true });
  };
  const shake = () => range(1, size).map(() => 1 + Math.floor(Math.random() * position.sides));
  return html`<div class="panel own-hand" data-every-tap>
      <div class="cup-row">
        <button class="button small" onClick=${() => enter(shake().join(""))}>${t("explorer.shake")}</button>
        <span class="slots" aria-live="polite">
          ${shown && html`<${Dice} dice=${facesOf(shown)} />`}${range(shown.length + 1, size).map(() => html`<i />`)}
        </span>
        <${IconButton} icon="undo" label=${t("explorer.erase")} disabled=${!shown} onClick=${() => enter(shown.slice(0, -1))} />
      </div>
      <small>${t(hand ? "explorer.change_dice" : "explorer.enter_dice")}</small>
      <div class="die-keys">
        ${range(1, position.sides).map(
          (face) => html`<button class="button" aria-label=${t("explorer.add_die", { face })}
            onClick=${() => enter((draft ?? "") + face)}><${Die} face=${face} /></button>`,
        )}
      </div>
    </div>
    ${hand && html`<${Verdict} position=${position} hand=${hand} also=${place.also} />`}`;
}

/** @param {{position: Props["position"], hand: import("./answers.js").Hand, also: string[]}} props */
function Verdict({ position, hand, also }) {
  const shares = new Map(hand.moves.map(({ of, share }) => [of, share]));
  const moves = [...new Set([...also, ...shares.keys(), "open", "pi", "give up"])];
  const hasWin = !position.unsettled;
  const hasValue = hasWin && hand.value.length > 0;
  const columns = ["move", "play", ...(hasWin ? ["win"] : []), ...(hasValue ? ["value"] : [])];
  /** @param {string} move @param {number} [share] */
  const row = (move, share = 0) =>
    html`<tr data-move=${move}>
      <th scope="row"><${Move} move=${move} /></th>
      <td><span class="often"><span><i style=${{ width: `${100 * share}%` }} /></span><b>${percent(share)}</b></span></td>
      ${hasWin && html`<td>${percent(winOf(position, hand, move))}</td>`}
      ${hasValue && html`<td>${signed(hand.value[position.legal.indexOf(move)] / 1000)}</td>`}
    </tr>`;
  return html`${!hand.reach && html`<p class="lesson">${t("explore.never_here")}</p>`}
    <table class="hand-moves">
      <thead><tr>${columns.map((column) => html`<th scope="col">${t(`coach.heading.${column}`)}</th>`)}</tr></thead>
      <tbody>${moves.filter((move) => position.legal.includes(move)).map((move) => row(move, shares.get(move)))}</tbody>
    </table>
    ${hand.moves.length > 1 && html`<small>${t("explorer.mix_note")}</small>`}
    ${hasValue && html`<small>${t("coach.value_note.stake")}</small>`}`;
}
