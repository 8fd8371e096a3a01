// A player's own cup: tap or swipe to rattle it, hold to look underneath.
import { cue } from "../lib/cues.js";
import { useShaking } from "../lib/device.js";
import { announce } from "../lib/notices.js";
import { classes, html, listen, useEffect, useRef, useState } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { CupArt } from "./cup-art.js";
import { Dice, diceText } from "./die.js";
import { Icon } from "./icon.js";

const HOLD_MS = 220;
const SWIPE_PX = 24;

/** @param {Event} event */
const prevent = (event) => event.preventDefault();

/**
 * @param {object} props
 * @param {number[]} props.dice
 * @param {boolean} [props.lifted] the cup stays up
 * @param {unknown} [props.shake] the cup rattles by itself whenever this changes
 * @param {string} [props.note] shown only with the dice
 * @param {() => void} [props.onRattle]
 * @param {() => void} [props.onPeek]
 */
export function Cup({ dice, lifted, shake, note, onRattle, onPeek }) {
  const [peeking, setPeeking] = useState(false);
  const [rattles, setRattles] = useState(0);
  const press = useRef({ x: 0, y: 0, timer: 0, spent: false });
  const retract = useRef(() => {});

  const rattle = () => {
    cue("rattle");
    setRattles((count) => count + 1);
  };
  const rattleByHand = () => {
    rattle();
    onRattle?.();
  };
  const peek = () => {
    setPeeking(true);
    onPeek?.();
  };
  const release = () => {
    clearTimeout(press.current.timer);
    press.current.timer = 0;
    setPeeking(false);
  };
  useShaking(rattleByHand);
  useEffect(() => void (shake && rattle()), [shake]);
  useEffect(() => listen(window, "blur", release), []);
  // Dice that were read out must not be found later and taken for the present ones.
  useEffect(() => () => retract.current(), [String(dice)]);

  /** @param {PointerEvent} event */
  const capture = (event) =>
    /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
  /** @param {PointerEvent} event */
  const pressCup = (event) => {
    capture(event);
    clearTimeout(press.current.timer);
    const timer = setTimeout(() => {
      press.current.spent = true;
      peek();
    }, HOLD_MS);
    press.current = { x: event.clientX, y: event.clientY, timer, spent: false };
  };
  /** @param {PointerEvent} event */
  const dragCup = (event) => {
    const { x, y, timer, spent } = press.current;
    if (!timer || spent || Math.hypot(event.clientX - x, event.clientY - y) < SWIPE_PX) return;
    clearTimeout(timer);
    press.current.spent = true;
    rattleByHand();
  };
  /** @param {MouseEvent} event */
  const tapCup = (event) => (event.detail === 0 || !press.current.spent) && rattleByHand();
  /** @param {PointerEvent} event */
  const pressPeek = (event) => {
    capture(event);
    peek();
  };
  // A screen reader sends a click and cannot hold, so it is told the dice.
  const readOut = () => {
    retract.current = announce(`${t("cup.yours", { dice: diceText(dice) })} ${note ?? ""}`);
    onPeek?.();
  };

  const up = lifted || peeking;
  const held = { onPointerUp: release, onPointerCancel: release, onContextMenu: prevent };
  return html`<div class=${classes("cup", up && "up", lifted && "stays")} data-every-tap>
    <div class="cup-place">
      <div class="saucer">${up && html`<${Dice} dice=${[...dice].sort()} />`}</div>
      ${up && note && html`<p class="cup-note">${note}</p>`}
      <button type="button" class="cup-grip" aria-label=${t("cup.rattle")} ...${held}
        onPointerDown=${pressCup} onPointerMove=${dragCup} onClick=${tapCup} />
      <div class="cup-lift">
        <div key=${rattles} class=${classes("cup-body", rattles && "rattling")}><${CupArt} /></div>
      </div>
    </div>
    <button type="button" class="peek" ...${held} onPointerDown=${pressPeek} onClick=${readOut}
      onKeyDown=${(/** @type {KeyboardEvent} */ e) => [" ", "Enter"].includes(e.key) && peek()}
      onKeyUp=${release} onBlur=${release}>
      <${Icon} name="eye" />${t("cup.peek")}
    </button>
  </div>`;
}
