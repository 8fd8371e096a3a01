// Two kinds of tap are ignored, and the control hears a `straytap` event in place of the click.
//
// - The second of a double tap: a touch in the same place, soon after the first or what it brought.
// - One aimed at what was on the screen a moment ago: the control has just appeared, been enabled
//   or uncovered, changed its meaning or slid under the finger, and not by the player's own doing.
//
// A control's meaning is its words and whether it is enabled. `data-meaning`, on it or around it,
// stands in for both: for one that looks the same but now does something else, and for one that
// only echoes the player's own choice. Harmless controls inside `data-every-tap`, such as a
// stepper, may be tapped at once and as fast as one likes.

/** Longer than a slow double tap, and shorter than it takes to read a button and reach it. */
const SETTLE_MS = 500;
/** What a tap brings later than this is as much of a surprise as somebody else's move. */
const ANSWER_MS = 1000;
/** How far a finger wanders between the two touches of a double tap. */
const WANDER_PX = 24;
/** A dialog is one because a tap on its backdrop closes it. */
const CONTROLS = "a, button, dialog, label, select, summary";

/** @typedef {{left: number, top: number, width: number, height: number}} Place */
/** @typedef {{x: number, y: number, at: number}} Aim */
/** @typedef {Aim & {ended: number}} Press */
/** When the player did what led to a change. @typedef {{actedAt: number}} Cause */
/** With `from`, the control has only moved. @typedef {{at: number, cause: Cause, from?: Place}} Change */
/** @typedef {{meaning: string, place: Place, changes: Change[]}} Seen */

/** @type {Map<Element, Seen>} */
let seen = new Map();
/** The latest press, until its click. @type {Press | undefined} */
let press;
/** The latest tap that could begin a double tap. @type {(Press & {control: Element, box: Place}) | undefined} */
let first;
let actedAt = -Infinity;
/** What is changing the page now. @type {Cause} */
let cause = { actedAt };

function noteOwnAction() {
  actedAt = performance.now();
  cause = { actedAt };
}

/** What is drawn next is not the player's doing. */
export function noteOutsideChange() {
  cause = { actedAt: -Infinity };
}

/** The latest outside change has turned out to be the answer to the player's own command. */
export function noteOwnAnswer() {
  cause.actedAt = actedAt;
}

/** @param {HTMLElement} control */
function meaningOf(control) {
  if (control.matches("dialog")) return "";
  const given = control.closest("[data-meaning]")?.getAttribute("data-meaning");
  const disabled = control.matches(":disabled, [aria-disabled=true]");
  return given ?? `${disabled} ${control.getAttribute("aria-label")} ${control.textContent}`;
}

/** Where the layout puts it, which neither scrolling nor an animation changes.
 * @param {HTMLElement} control @returns {Place} */
function placeOf(control) {
  const place = { left: 0, top: 0, width: control.offsetWidth, height: control.offsetHeight };
  for (let box = control; box; box = /** @type {HTMLElement} */ (box.offsetParent)) {
    place.left += box.offsetLeft;
    place.top += box.offsetTop;
  }
  return place;
}

function survey() {
  const now = performance.now();
  const controls = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(CONTROLS)]);
  const shown = controls.filter((control) => control.checkVisibility?.() ?? control.offsetWidth);
  const uncovered = [...seen.keys()].some(
    (old) => old instanceof HTMLDialogElement && !shown.includes(old),
  );
  const forgotten = (press?.ended === Infinity ? press.at : now) - SETTLE_MS;
  /** @param {HTMLElement} control @returns {Seen} */
  const look = (control) => {
    const [meaning, place, before] = [meaningOf(control), placeOf(control), seen.get(control)];
    const changes = before?.changes.filter(({ at }) => at > forgotten) ?? [];
    if (uncovered || before?.meaning !== meaning) changes.push({ at: now, cause });
    else if (String(Object.values(place)) !== String(Object.values(before.place)))
      changes.push({ at: now, cause, from: before.place });
    return { meaning, place, changes };
  };
  seen = new Map(shown.map((control) => [control, look(control)]));
}

/** @param {Place} place @param {number} x @param {number} y */
const covers = ({ left, top, width, height }, x, y) =>
  x >= left && x <= left + width && y >= top && y <= top + height;

/** @param {Element} control */
const takesEveryTap = (control) => Boolean(control.closest("[data-every-tap]"));

/** The changes to a control that a finger may not have expected. @param {Element} control @param {Aim} aim */
function freshChanges(control, { x, y, at }) {
  const known = seen.get(control);
  if (!known) return [];
  const box = control.getBoundingClientRect();
  const [across, down] = [x - box.left + known.place.left, y - box.top + known.place.top];
  return known.changes.filter(
    (change) =>
      at - change.at < SETTLE_MS &&
      !(change.from ? covers(change.from, across, down) : takesEveryTap(control)),
  );
}

/** Where the second touch of a double tap would land. @param {Element} control @param {Aim} aim */
function isInSamePlace(control, { x, y }) {
  if (!first || (takesEveryTap(first.control) && takesEveryTap(control))) return false;
  const isWithin = !first.control.matches("dialog") && covers(first.box, x, y);
  return isWithin || Math.hypot(x - first.x, y - first.y) < WANDER_PX;
}

/** @param {Element} control @param {Aim} aim */
const isSecondTouch = (control, aim) =>
  first && aim.at - first.ended < SETTLE_MS && isInSamePlace(control, aim);

/** A sheet's words and text fields are no part of its backdrop. @param {Element} target */
function controlAt(target) {
  const control = target.closest(CONTROLS);
  return control?.matches("dialog") && control !== target ? null : control;
}

/** Whether a tap on `target` would count. @param {Element} target @param {Aim} aim */
export function isSettled(target, aim) {
  const control = controlAt(target);
  if (!control) return true;
  /** @param {Change} change */
  const isExpected = ({ at, cause }) =>
    at <= aim.at && at - cause.actedAt < ANSWER_MS && !isInSamePlace(control, aim);
  return !isSecondTouch(control, aim) && freshChanges(control, aim).every(isExpected);
}

/** Screen readers on phones imitate a pointer: with no pressure on Android, no size elsewhere.
 * @param {PointerEvent} event */
const isImitated = ({ pointerType, pressure, width }) =>
  /Android/.test(navigator.userAgent) ? pointerType === "mouse" && !pressure : width < 1;

/** A press is judged by when it began, so the end of a hold presses nothing new.
 * @param {MouseEvent} event */
function judge(event) {
  const control = controlAt(/** @type {Element} */ (event.target));
  if (!control || !press || event.timeStamp - press.ended > SETTLE_MS) return;
  const [counts, isSecond] = [isSettled(control, press), isSecondTouch(control, press)];
  if (!counts) {
    event.preventDefault();
    event.stopPropagation();
    // A double tap on one control loses nothing by counting once.
    if (!isSecond || control !== first?.control)
      control.dispatchEvent(new Event("straytap", { bubbles: true }));
  }
  if (event.type !== "click") return;
  if (!isSecond) first = { ...press, control, box: control.getBoundingClientRect() };
  if (counts) noteOwnAction();
}

export function ignoreStrayTaps() {
  const changes = { subtree: true, childList: true, attributes: true, characterData: true };
  new MutationObserver(survey).observe(document.body, changes);
  addEventListener("resize", survey);

  /** @param {string} type @param {(event: any) => void} listener */
  const intercept = (type, listener) => document.addEventListener(type, listener, true);
  intercept("load", survey);
  intercept("keydown", noteOutsideChange);
  intercept("input", noteOwnAction);
  intercept("pointerdown", (event) => {
    const { clientX: x, clientY: y, timeStamp: at } = event;
    press = isImitated(event) ? undefined : { x, y, at, ended: Infinity };
  });
  intercept("pointerup", (event) => press && (press.ended = event.timeStamp));
  intercept("pointercancel", () => (press = undefined));
  // A select opens on this, before any click.
  intercept("mousedown", judge);
  intercept("click", (event) => {
    // The keyboard's clicks, and most screen readers', have a count of 0.
    if (!event.detail) return;
    judge(event);
    press = undefined;
  });
}
