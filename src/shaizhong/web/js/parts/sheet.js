// A panel over the page. The browser's own dialog keeps the focus inside and closes on Escape.
import { Notices } from "../lib/notices.js";
import { useBackToClose } from "../lib/router.js";
import { classes, html, useId, useLayoutEffect, useRef } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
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
