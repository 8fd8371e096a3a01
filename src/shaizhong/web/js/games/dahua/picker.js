// The grid of legal calls, and the two buttons that a round is played with.
import { parseCall, REVERSE, writeCall } from "../../lib/calls.js";
import { moveText, script, t } from "../../lib/i18n.js";
import { classes, html, range, useId, useLayoutEffect, useRef, useState } from "../../lib/ui.js";
import { Die } from "../../parts/die.js";
import { Choices } from "../../parts/fields.js";
import { Guarded } from "../../parts/sheet.js";
import { Move } from "./call.js";

/** @typedef {import("../../lib/calls.js").Call} Call */
/** @typedef {import("../../lib/ui.js").Children} Children */
/** @typedef {import("../../lib/protocol.js").DaHuaRound} DaHuaRound */
/** @typedef {Pick<DaHuaRound, "last" | "most" | "options"> & Partial<DaHuaRound>} Position */
/** @typedef {{reversing: boolean, onReverse: () => void}} Reversing */

/** The faces in the order that the columns keep all evening. @param {Position} position */
function columns({ options }) {
  const faces = range(1, Number(options.sides));
  return options.ones === "low" ? faces : [...faces.slice(1), 1];
}

/** The grid of calls ("the ladder"), cell by cell. A cell with no legal call is empty.
 * @param {Call[]} lowest @param {Position} position @returns {(Call | undefined)[]} */
function cells(lowest, position) {
  const { most, options, match } = position;
  const calls = lowest.flatMap((least) =>
    range(least.quantity, most).map((quantity) => ({ ...least, quantity })),
  );
  // Where a palifico round leaves only one face, that face has the whole width.
  if (match?.palifico && lowest.length === 1) return calls;
  // Where 1s count double, they stand in the row that they rank with.
  const isDouble = options.ones === "half" && !match?.palifico;
  const rowOf = (/** @type {Call} */ call) => call.quantity * (isDouble && call.face === 1 ? 2 : 1);
  const rows = [...new Set(calls.map(rowOf))].sort((a, b) => a - b);
  return rows.flatMap((row) =>
    columns(position).map((face) =>
      calls.find((call) => call.face === face && rowOf(call) === row),
    ),
  );
}

/** The lowest call of each face among the zhai calls, or else the wild. 1s are in both.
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

/** Whether there is a zhai call, or else a wild one, of any face but 1.
 * @param {Call[]} lowest @param {boolean} zhai */
const offers = (lowest, zhai) => lowest.some((call) => call.zhai === zhai && call.face !== 1);

/** Whether to show the zhai calls: as wanted, unless only the other kind is legal.
 * @param {Call[]} lowest @param {boolean} zhai */
const sideWithCalls = (lowest, zhai) =>
  offers(lowest, zhai) || !offers(lowest, !zhai) ? zhai : !zhai;

/**
 * @param {object} props
 * @param {string[]} props.calls the lowest legal call of each face and kind; none when it is not your turn
 * @param {string[]} [props.reversals] the same, of the calls that may be declared a reverse
 * @param {Position} props.position
 * @param {boolean} [props.blank] nothing is chosen until the player chooses
 * @param {Children} [props.idle] what stands in for the ladder when there are no calls
 * @param {(reversing: Reversing) => Children} [props.tools] goes beside the switch
 * @param {(move: string | undefined) => Children} props.children what to do with the chosen call
 */
export function Picker({ calls, reversals = [], position, blank, idle, tools, children }) {
  /** @param {boolean} reversing */
  const lowestIf = (reversing) =>
    (reversing ? reversals : calls).flatMap((call) => parseCall(call) ?? []);
  const afterZhai = parseCall(position.last)?.zhai ?? false;

  // A choice belongs to the position that it was made in. A new position starts afresh.
  const offer = `${position.last}/${calls}`;
  const fresh = {
    offer,
    zhai: sideWithCalls(lowestIf(false), afterZhai),
    reversing: false,
    blank,
    call: /** @type {Call | undefined} */ (undefined),
  };
  const [made, setChoice] = useState(fresh);
  const choice = made.offer === offer ? made : fresh;
  useLayoutEffect(() => setChoice(fresh), [offer]);
  const { reversing } = choice;
  const lowest = lowestIf(reversing);
  const side = onSide(lowest, choice.zhai);
  // Where the face counts first, the ladder's top row has a higher face than the lowest call.
  const isByFace = position.options.order === "face";
  const [first] = isByFace ? [...side].sort((a, b) => a.quantity - b.quantity) : side;
  const chosen = choice.call ?? (choice.blank ? undefined : first);

  /** Sets the zhai and reverse switches, keeping the chosen call if it is still legal.
   * @param {boolean} zhai @param {boolean} reversing */
  const switchTo = (zhai, reversing) => {
    const { quantity = 0, face } = choice.call ?? {};
    const least = onSide(lowestIf(reversing), zhai).find((call) => call.face === face);
    setChoice({
      ...choice,
      zhai,
      reversing,
      call: least && least.quantity <= quantity ? { ...least, quantity } : undefined,
    });
  };
  const onReverse = () => switchTo(sideWithCalls(lowestIf(!reversing), choice.zhai), !reversing);
  /** Clears the choice after an ignored tap, or Call would send a call that was not meant.
   * @param {Event} event */
  const unpick = ({ target }) => {
    if (/** @type {Element} */ (target).matches(".choice, [aria-pressed]"))
      setChoice({ ...choice, blank: true, call: undefined });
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
  return html`<div class="picker" data-meaning=${offer} onstraytap=${unpick}>
    <div class="picker-tools">
      ${
        position.options.wild === "until-zhai" &&
        html`<${Choices} label=${t("picker.kind")} value=${choice.zhai ? "zhai" : "wild"} data-every-tap
          choices=${kinds} onChange=${(/** @type {string} */ kind) => switchTo(kind === "zhai", reversing)} />`
      }
      ${tools?.({ reversing, onReverse })}
    </div>
    ${
      side.length
        ? html`<${Ladder} key=${offer} lowest=${side} position=${position} chosen=${chosen}
          onChoose=${(/** @type {Call} */ call) => setChoice({ ...choice, call })} />`
        : html`<div class="ladder idle">${idle}</div>`
    }
    ${children(chosen && writeCall(chosen) + (reversing ? REVERSE : ""))}
  </div>`;
}

/** @param {{lowest: Call[], position: Position, chosen?: Call, onChoose: (call: Call) => void}} props */
function Ladder({ lowest, position, chosen, onChoose }) {
  const name = useId();
  const box = useRef(/** @type {HTMLElement | null} */ (null));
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
  /** @param {Call | undefined} call */
  const rung = (call) => {
    if (!call) return html`<span class="rung" />`;
    const { quantity, face } = call;
    const value = writeCall(call);
    return html`<label key="${quantity}x${face}"
      class=${classes("rung choice", quantity > 9 && "two-figures")}>
      <input type="radio" name=${name} value=${value} aria-label=${moveText(value)} checked=${value === move}
        onChange=${() => onChoose(call)} />
      <span aria-hidden="true"><b>${quantity}</b><${Die} face=${face} /></span>
    </label>`;
  };
  return html`<div ref=${box} class="ladder" role="radiogroup" aria-label=${t("picker.label")}
    style=${{ "--faces": columns(position).length }} onKeyDown=${climb}>
    ${cells(lowest, position).map(rung)}
  </div>`;
}

/** It is never truly disabled, so that it keeps the keyboard's focus from turn to turn.
 * @param {{move?: string, fei?: boolean, onCall: (move: string) => void}} props */
export const CallButton = ({ move, fei, onCall }) =>
  html`<button class="button primary big call-button" aria-disabled=${!move}
    onClick=${() => move && onCall(move)}>
    ${t("controls.call")} ${move && html`<${Move} move=${move} fei=${fei} />`}
  </button>`;

/** @param {{question: string, disabled?: boolean, onConfirm: () => void}} props */
export const OpenButton = (props) =>
  html`<${Guarded} hold class="open-button" action=${t("controls.open")} ...${props}>
    <b lang=${script()}>${t("glyph.open")}</b><small>${t("controls.hold")}</small>
  <//>`;

/** Too few dice for a straight, as everybody can see. @param {number[] | null} dice */
export const isShortCup = (dice) => dice !== null && dice.length < 5;
