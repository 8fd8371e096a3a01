// The three ways in: the QR code, the link and the code.
import { toast } from "../lib/notices.js";
import { html, useRef } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { useTable } from "./context.js";
import { isUnnamed, RenameButton } from "./rename.js";

export function QrCode() {
  const { code } = useTable().table;
  return html`<img class="qr" src="/page/qr/${code}" alt=${t("invite.qr")} />`;
}

export function Invite() {
  const { table, me, url } = useTable();
  const link = useRef(/** @type {HTMLElement | null} */ (null));
  const copy = () => {
    // Over plain http there is no clipboard API, and this older way still works.
    getSelection()?.selectAllChildren(/** @type {HTMLElement} */ (link.current));
    toast(t(document.execCommand("copy") ? "invite.copied" : "invite.copy_by_hand"));
  };
  const share = () => navigator.share({ url }).catch(() => {});
  return html`<div class="invite">
    <${QrCode} />
    <div class="invite-actions">
      <p><small>${t("invite.code")}</small><b class="code">${table.code}</b></p>
      <p class="link" ref=${link}>${url}</p>
      ${
        "share" in navigator
          ? html`<button class="button small" onClick=${share}>${t("invite.share")}</button>`
          : html`<button class="button small" onClick=${copy}>${t("invite.copy")}</button>`
      }
    </div>
    ${me && isUnnamed(me) && html`<${RenameButton} />`}
    <small>${t("invite.camera")}</small>
    <details class="fold">
      <summary>${t("invite.trouble")}</summary>
      <p>${t("invite.remedies")}</p>
    </details>
  </div>`;
}
