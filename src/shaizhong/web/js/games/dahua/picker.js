// The call picker: a ladder with a column for each face and a row for each quantity. One tap
// chooses both, so with the zhai switch and the button that sends it, no call takes more than three.
import { parseCall, writeCall } from "../../lib/calls.js";
import { classes, html, range, useId, useLayoutEffect, useRef, useState } from "../../lib/ui.js";
import { moveText, t } from "../../lib/i18n.js";
import { Die } from "../../parts/die.js";
import { Choices } from "../../parts/fields.js";

/** @typedef {import("../../lib/calls.js").Call} Call */
/** @typedef {import("../../lib/ui.js").Children} Children */
/** @typedef {Pick<import("../../lib/protocol.js").DaHuaRound, "last" | "most" | "options">} Position */

/** The faces in the order that the columns keep all evening. @param {Position} position */
function columns({ options }) {
  const faces = range(1, Number(options.sides));
  return options.ones === "low" ? faces : [...faces.slice(1), 1];
}

/** The lowest call of each face on one side of the switch. Calls of 1s are on both.
 * @param {Call[]} lowest @param {boolean} zhai */
function onSide(lowest, zhai) {
  const side = lowest.filter((call) => call.zhai === zhai || call.face === 1);
  const [first, second] = side;
  // Where zhai starts far lower, its 1s alone would fill the top rows of the wild side.
  const alone = !zhai && second && first.face === 1 && first.quantity < second.quantity - 1;
  return alone && offers(lowest, true)
    ? [...side.slice(1), { ...first, quantity: second.quantity }]
    : side;
}

/** Whether a side of the switch has calls of its own. @param {Call[]} lowest @param {boolean} zhai */
const offers = (lowest, zhai) => lowest.some((call) => call.zhai === zhai && call.face !== 1);

/**
 * @param {object} props
 * @param {string[]} props.calls the lowest legal call of each face and kind; none when it is not your turn
 * @param {Position} props.position
 * @param {boolean} [props.blank] nothing is chosen until the player chooses
 * @param {Children} [props.idle] what stands in for the ladder when there are no calls
 * @param {Children} [props.tools] goes beside the switch
 * @param {(move: string | undefined) => Children} props.children what to do with the chosen call
 */
export function Picker({ calls, position, blank, idle, tools, children }) {
  const lowest = calls.flatMap((call) => parseCall(call) ?? []);
  const afterZhai = parseCall(position.last)?.zhai ?? false;

  // A choice belongs to the position that it was made in. A new position starts afresh.
  const offer = `${position.last}/${calls}`;
  const fresh = {
    offer,
    zhai: offers(lowest, afterZhai) || !offers(lowest, !afterZhai) ? afterZhai : !afterZhai,
    call: /** @type {Call | undefined} */ (undefined),
  };
  const [made, setChoice] = useState(fresh);
  const choice = made.offer === offer ? made : fresh;
  useLayoutEffect(() => setChoice(fresh), [offer]);
  const side = onSide(lowest, choice.zhai);
  const chosen = choice.call ?? (blank ? undefined : side[0]);

  /** The chosen quantity and face cross over with the switch, where they can. @param {string} kind */
  const switchTo = (kind) => {
    const zhai = kind === "zhai";
    const { quantity = 0, face } = choice.call ?? {};
    const least = onSide(lowest, zhai).find((call) => call.face === face);
    setChoice({
      offer,
      zhai,
      call: least && least.quantity <= quantity ? { ...least, quantity } : undefined,
    });
  };
  const wildSide = () => {
    // A call of 1s can be chosen on this side too, and is never wild.
    if (chosen?.face === 1 && !choice.zhai) return { label: t("picker.ones"), note: t("wild.no") };
    if (afterZhai) return { label: t("picker.fei"), note: t("picker.fei.note") };
    return { label: t("picker.wild"), note: t("wild.yes") };
  };
  const kinds = [
    { value: "wild", ...wildSide(), disabled: !offers(lowest, false) },
    { value: "zhai", label: t("picker.zhai"), note: t("wild.no"), disabled: !offers(lowest, true) },
  ];
  return html`<div class="picker" data-meaning=${offer}>
    <div class="picker-tools">
      ${
        position.options.wild === "until-zhai" &&
        html`<${Choices} label=${t("picker.kind")} value=${choice.zhai ? "zhai" : "wild"}
          choices=${kinds} onChange=${switchTo} />`
      }
      ${tools}
    </div>
    ${
      side.length
        ? html`<${Ladder} key=${offer} lowest=${side} position=${position} chosen=${chosen}
          onChoose=${(/** @type {Call} */ call) => setChoice({ ...choice, call })} />`
        : html`<div class="ladder idle">${idle}</div>`
    }
    ${children(chosen && writeCall(chosen))}
  </div>`;
}

/** @param {{lowest: Call[], position: Position, chosen?: Call, onChoose: (call: Call) => void}} props */
function Ladder({ lowest, position, chosen, onChoose }) {
  const name = useId();
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const faces = columns(position);
  const quantities = range(Math.min(...lowest.map((call) => call.quantity)), position.most);
  const move = chosen && writeCall(chosen);
  /** @param {string} selector @returns {HTMLElement | null | undefined} */
  const find = (selector) => box.current?.querySelector(selector);
  useLayoutEffect(() => find(":checked")?.scrollIntoView({ block: "nearest" }), [move]);

  // Left and right step through the calls by themselves. Up and down keep to the face.
  /** @param {KeyboardEvent} event */
  const climb = (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by || !chosen) return;
    event.preventDefault();
    const rung = find(`[value="${writeCall({ ...chosen, quantity: chosen.quantity + by })}"]`);
    rung?.focus();
    rung?.click();
  };
  /** @param {number} quantity @param {number} face */
  const rung = (quantity, face) => {
    const least = lowest.find((call) => call.face === face);
    if (!least || quantity < least.quantity)
      return html`<span key="${quantity}x${face}" class="rung" />`;
    const call = { ...least, quantity };
    const value = writeCall(call);
    return html`<label key="${quantity}x${face}"
      class=${classes("rung choice", quantity > 9 && "two-figures")}>
      <input type="radio" name=${name} value=${value} aria-label=${moveText(value)} checked=${value === move}
        onChange=${() => onChoose(call)} />
      <span aria-hidden="true"><b>${quantity}</b><${Die} face=${face} /></span>
    </label>`;
  };
  return html`<div ref=${box} class="ladder" role="radiogroup" aria-label=${t("picker.label")}
    style=${{ "--faces": faces.length }} onKeyDown=${climb}>
    ${quantities.flatMap((quantity) => faces.map((face) => rung(quantity, face)))}
  </div>`;
}
