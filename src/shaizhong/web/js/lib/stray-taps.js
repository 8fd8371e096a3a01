// A finger is aimed at what was on the screen a moment ago. So a control ignores pointers briefly
// after it appears, is enabled, slides under the finger, is uncovered or changes its meaning.
//
// A control's meaning is its words and whether it is enabled. `data-meaning`, on it or around it,
// stands in for both: for one that looks the same but now does something else, and for one that
// only echoes the player's own choice. With `data-instant`, a harmless hold begins at once.

/** Longer than a slow double tap, and shorter than it takes to read a button and reach it. */
const SETTLE_MS = 500;
/** A dialog is one because a tap on its backdrop closes it. */
const CONTROLS = "a, button, dialog, label, select, summary";

/** @typedef {{left: number, top: number, width: number, height: number}} Place */
/** @typedef {{x: number, y: number, at: number}} Aim */
/** @typedef {{meaning: string, since: number, place: Place, former: (Place & {until: number})[]}} Seen */

/** @type {Map<Element, Seen>} */
let seen = new Map();
/** The latest press, until its click. @type {(Aim & {ended: number}) | undefined} */
let press;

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
    if (uncovered || before?.meaning !== meaning) return { meaning, place, since: now, former: [] };
    const former = before.former.filter(({ until }) => until > forgotten);
    const moved = String(Object.values(place)) !== String(Object.values(before.place));
    if (moved) former.push({ ...before.place, until: now });
    return { ...before, place, former };
  };
  seen = new Map(shown.map((control) => [control, look(control)]));
}

/** Whether what is at `target` has been there, meaning the same, for long enough to be aimed at.
 * @param {Element} target @param {Aim} aim */
export function isSettled(target, { x, y, at }) {
  const control = target.closest(CONTROLS);
  const known = control && seen.get(control);
  if (!known) return true;
  const box = control.getBoundingClientRect();
  const [across, down] = [x - box.left + known.place.left, y - box.top + known.place.top];
  /** @param {Place} place */
  const underFinger = ({ left, top, width, height }) =>
    across >= left && across <= left + width && down >= top && down <= top + height;
  return (
    at - known.since >= SETTLE_MS &&
    known.former.every((place) => at - place.until >= SETTLE_MS || underFinger(place))
  );
}

/** Screen readers on phones imitate a pointer: with no pressure on Android, no size elsewhere.
 * @param {PointerEvent} event */
const isImitated = ({ pointerType, pressure, width }) =>
  /Android/.test(navigator.userAgent) ? pointerType === "mouse" && !pressure : width < 1;

/** Every event of a press is judged by when it began, so the end of a hold presses nothing new.
 * @param {MouseEvent} event */
function judge(event) {
  if (!press || event.timeStamp - press.ended > SETTLE_MS) return;
  if (isSettled(/** @type {Element} */ (event.target), press)) return;
  event.preventDefault();
  event.stopPropagation();
}

export function ignoreStrayTaps() {
  const changes = { subtree: true, childList: true, attributes: true, characterData: true };
  new MutationObserver(survey).observe(document.body, changes);
  addEventListener("resize", survey);

  /** @param {string} type @param {(event: any) => void} listener */
  const intercept = (type, listener) => document.addEventListener(type, listener, true);
  intercept("load", survey);
  intercept("pointerdown", (event) => {
    const { clientX: x, clientY: y, timeStamp: at } = event;
    press = isImitated(event) ? undefined : { x, y, at, ended: Infinity };
    if (!event.target.closest("[data-instant]")) judge(event);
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
