// Panels over the page, and buttons that ask in one before they act. The browser's own dialog keeps
// the focus inside and closes on Escape.
import { t } from "../lib/i18n.js";
import { Notices } from "../lib/notices.js";
import { useBackToClose } from "../lib/router.js";
import { classes, html, useEffect, useId, useLayoutEffect, useRef, useState } from "../lib/ui.js";
import { IconButton } from "./icon.js";

/** @typedef {import("../lib/ui.js").Children} Children */

/** @param {{title: string, onClose: () => void, class?: string, children: Children}} props */
export function Sheet({ title, onClose, class: extra, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const titleId = useId();
  useBackToClose(onClose);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  return html`<dialog ref=${dialog} class=${classes("sheet", extra)} aria-labelledby=${titleId}
    onClose=${(/** @type {Event} */ e) => e.target === dialog.current && onClose()}
    onClick=${(/** @type {Event} */ e) => e.target === dialog.current && onClose()}>
    <div class="sheet-head">
      <h2 id=${titleId}>${title}</h2>
      <${IconButton} icon="close" label=${t("app.close")} onClick=${onClose} />
    </div>
    <div class="sheet-body stack" tabindex="0" role="group" aria-labelledby=${titleId}>${children}</div>
    <${Notices} />
  </dialog>`;
}

/** Asks first, in the middle of the screen, where a second tap of the thumb does not land.
 * @param {{question: string, action: string, onConfirm: () => void, onClose: () => void}} props */
export function Confirm({ question, action, onConfirm, onClose }) {
  const confirm = () => {
    onClose();
    onConfirm();
  };
  return html`<${Sheet} title=${question} class="confirm" onClose=${onClose}>
    <div class="pair">
      <button class="button" onClick=${onClose}>${t("app.cancel")}</button>
      <button class="button danger" onClick=${confirm}>${action}</button>
    </div>
  <//>`;
}

/** As long as the filling of .guarded.holding in the style sheet. It outlasts the wait on a control
 * that has just changed, so a hold may begin at once. */
const HOLD_MS = 600;

/**
 * A tap asks `question` first. With `hold`, a long press goes straight through.
 * Give it a `key` that changes with whatever it would act on, and a press in progress is dropped.
 * @param {object} props
 * @param {string} props.question
 * @param {string} props.action the word that confirms
 * @param {() => void} props.onConfirm
 * @param {boolean} [props.hold]
 * @param {boolean} [props.disabled]
 * @param {string} [props.class]
 * @param {import("../lib/ui.js").Children} props.children
 */
export function Guarded({ question, action, onConfirm, hold, disabled, class: extra, children }) {
  const [asking, setAsking] = useState(false);
  const [holding, setHolding] = useState(false);
  const press = useRef({ timer: 0, fired: false });

  const letGo = () => {
    clearTimeout(press.current.timer);
    setHolding(false);
  };
  /** @param {PointerEvent} event */
  const begin = (event) => {
    if (disabled || event.button !== 0) return;
    letGo();
    // A touch is captured by default, and then sliding off would not call the press off.
    /** @type {Element} */ (event.target).releasePointerCapture(event.pointerId);
    setHolding(true);
    const timer = setTimeout(() => {
      press.current.fired = true;
      setHolding(false);
      onConfirm();
    }, HOLD_MS);
    press.current = { timer, fired: false };
  };
  const tap = () => {
    if (!press.current.fired) setAsking(true);
    press.current.fired = false;
  };
  useEffect(() => letGo, [disabled]);

  const holdable = hold && {
    onPointerDown: begin,
    onPointerUp: letGo,
    onPointerLeave: letGo,
    onPointerCancel: letGo,
    onContextMenu: (/** @type {Event} */ event) => event.preventDefault(),
  };
  return html`<button type="button" class=${classes(extra, hold && "guarded", holding && "holding")}
      disabled=${disabled} onClick=${tap} ...${holdable}>${children}</button>
    ${
      asking &&
      html`<${Confirm} question=${question} action=${action} onConfirm=${onConfirm}
      onClose=${() => setAsking(false)} />`
    }`;
}
