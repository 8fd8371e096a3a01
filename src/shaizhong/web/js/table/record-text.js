// The table's record as text to copy, for browsers that cannot download it.
import { t } from "../lib/i18n.js";
import { Loading } from "../lib/lazy.js";
import { toast, toastRefusal } from "../lib/notices.js";
import { html, useEffect, useRef, useState } from "../lib/ui.js";
import { useTable } from "./context.js";
import { requestRecord } from "./menu.js";

export function RecordText() {
  const view = useTable();
  const [text, setText] = useState("");
  const box = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  useEffect(() => {
    let wanted = true;
    requestRecord(view)
      .then((response) => response.text())
      .then(setText, (refusal) => {
        if (!wanted) return;
        view.show("");
        toastRefusal(refusal);
      });
    return () => (wanted = false);
  }, []);
  const copy = () => {
    // Over plain http there is no clipboard API. On iOS, select() alone selects nothing.
    box.current?.select();
    box.current?.setSelectionRange(0, text.length);
    toast(t(document.execCommand("copy") ? "record.copied" : "record.copy_by_hand"));
  };
  if (!text) return html`<${Loading} />`;
  return html`<p class="aside">${t("record.no_downloads")}</p>
    <textarea ref=${box} class="record-text" rows="9" readonly value=${text}
      aria-label=${t("record.text")} />
    <button class="button primary" onClick=${copy}>${t("record.copy")}</button>`;
}
