// Keeping rules under a name. Other rules that have the name are replaced only after asking.
import { requestJson } from "../lib/http.js";
import { toast, toastRefusal } from "../lib/notices.js";
import { html, useState } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Confirm } from "../parts/sheet.js";
import { keep, keptAs, playsAlike, queryOf } from "./kept.js";

/** @typedef {import("./kept.js").Kept} Kept */
/** @typedef {import("../lib/protocol.js").NamedRules} NamedRules */

/** The server tidies the name and makes the link. A refusal is shown.
 * @param {Kept} entry @returns {Promise<NamedRules | void>} */
export const checked = (entry) => requestJson(`/page/house${queryOf(entry)}`).catch(toastRefusal);

/** `question` is to be drawn. @param {{formerName?: string, onKept?: () => void}} [how] */
export function useKeeping({ formerName, onKept } = {}) {
  const [clashing, setClashing] = useState(/** @type {Kept | null} */ (null));
  /** @param {Kept} entry */
  const finish = (entry) => {
    keep(entry, formerName);
    toast(t("kept.done", { name: entry.name }));
    onKept?.();
  };
  /** @param {Kept} entry */
  const offer = (entry) => {
    const holder = keptAs(entry.name);
    if (holder && !playsAlike(holder, entry)) setClashing(entry);
    else finish(entry);
  };
  const question =
    clashing &&
    html`<${Confirm} question=${t("kept.replace.question", { name: clashing.name })}
      action=${t("kept.replace")} onConfirm=${() => finish(clashing)} onClose=${() => setClashing(null)} />`;
  return { offer, question };
}
