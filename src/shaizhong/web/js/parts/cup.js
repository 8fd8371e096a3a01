// The dice cup: its drawing, and a cup that can be rattled and held up to peek under.
import { cue, useShaking } from "../lib/device.js";
import { t } from "../lib/i18n.js";
import { announce } from "../lib/notices.js";
import { classes, html, listen, range, useEffect, useRef, useState } from "../lib/ui.js";
import { Dice, diceText } from "./die.js";
import { Icon } from "./icon.js";

const BODY = "M44 24Q46 8 100 8T156 24L180 164Q178 192 100 192T20 164Z";

/** One turn of the key-fret band, dropped and narrowed to follow the cup's curve.
 * @param {number} turn */
function fret(turn) {
  const angle = turn * 0.3;
  const [x, y] = [100 + 76 * Math.sin(angle), 141 + 22 * Math.cos(angle)];
  const place = `matrix(${Math.cos(angle)} ${-0.29 * Math.sin(angle)} 0 1 ${x} ${y})`;
  return html`<path transform=${place} d="M-11 7H8V-7H-7V2H2V-2" />`;
}

/** Built up from flat bands of light, so that many cups can share a page with no gradient ids. */
export const CupArt = () =>
  html`<svg class="cup-art" viewBox="0 0 200 200" aria-hidden="true">
    <path d=${BODY} fill="#a32319" />
    <path d="M132 34L146 188Q178 181 180 164L156 24Z" fill="#000" opacity=".18" />
    <path d="M147 31L168 179Q179 173 180 164L156 24Z" fill="#000" opacity=".2" />
    <path d="M54 33L35 180Q21 173 20 164L44 24Z" fill="#000" opacity=".14" />
    <path d="M62 42L50 138l12 4 9-98z" fill="#fff" opacity=".16" />
    <ellipse cx="100" cy="24" rx="56" ry="16" fill="#c4372a" stroke="#e6bd6c" stroke-width="2.5" />
    <ellipse cx="100" cy="24" rx="42" ry="10.5" fill="#8d1c14" />
    <path d="M26 129Q30 151 100 151T174 129L179 156Q174 176 100 176T21 156Z" fill="#1b0d0b" />
    <g fill="none" stroke="#e6bd6c" stroke-width="2">
      ${range(-4, 4).map(fret)}
      <path d="M26 129Q30 151 100 151T174 129M21 156Q26 176 100 176T179 156" />
      <path d="M20 164Q22 192 100 192T180 164" stroke-width="4" stroke-linecap="round" />
      <circle cx="100" cy="94" r="31" />
      <circle cx="100" cy="94" r="27" stroke-width=".8" />
    </g>
    <text class="cup-mark" x="100" y="107" text-anchor="middle" fill="#f3d692">骰</text>
  </svg>`;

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
  // Clears the dice that a screen reader was told, so that old ones are not read as new.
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
