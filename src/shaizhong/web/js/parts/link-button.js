// A link to pass on, with the phone's own way to share it or else a way to copy it.
import { toast } from "../lib/notices.js";
import { html, useRef } from "../lib/ui.js";
import { t } from "../lib/i18n.js";

/** @param {{url: string}} props */
export function LinkButton({ url }) {
  const link = useRef(/** @type {HTMLElement | null} */ (null));
  const copy = () => {
    // Over plain http there is no clipboard API, and this older way still works.
    getSelection()?.selectAllChildren(/** @type {HTMLElement} */ (link.current));
    toast(t(document.execCommand("copy") ? "invite.copied" : "invite.copy_by_hand"));
  };
  const share = () => navigator.share({ url }).catch(() => {});
  return html`<p class="link" ref=${link}>${url}</p>
    ${
      "share" in navigator
        ? html`<button class="button small" onClick=${share}>${t("invite.share")}</button>`
        : html`<button class="button small" onClick=${copy}>${t("invite.copy")}</button>`
    }`;
}
