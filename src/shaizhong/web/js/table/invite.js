// The three ways in: the QR code, the link and the code.
import { html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { LinkButton } from "../parts/link-button.js";
import { useTable } from "./context.js";
import { isUnnamed, RenameButton } from "./rename.js";

export function QrCode() {
  const { code } = useTable().table;
  return html`<img class="qr" src="/page/qr/${code}" alt=${t("invite.qr")} />`;
}

export function Invite() {
  const { table, me, url } = useTable();
  return html`<div class="invite">
    <${QrCode} />
    <div class="invite-actions">
      <p><small>${t("invite.code")}</small><b class="code">${table.code}</b></p>
      <${LinkButton} url=${url} />
    </div>
    ${me && isUnnamed(me) && html`<${RenameButton} />`}
    <small>${t("invite.camera")}</small>
    <details class="fold">
      <summary>${t("invite.trouble")}</summary>
      <p>${t("invite.remedies")}</p>
    </details>
  </div>`;
}
