// Keeping rules under a name, and the list of those kept, with their links.
import { requestJson } from "../lib/http.js";
import { t } from "../lib/i18n.js";
import { toast, toastRefusal } from "../lib/notices.js";
import { BASE_QUERY } from "../lib/router.js";
import { html, submits, useState } from "../lib/ui.js";
import { TextField } from "../parts/fields.js";
import { Icon } from "../parts/icon.js";
import { LinkButton } from "../parts/link-button.js";
import { Confirm, Sheet } from "../parts/sheet.js";
import { gameAndRules } from "../table/house-rules.js";
import { forget, keep, keptAs, playsAlike, queryOf, useKept } from "./kept.js";

/** @typedef {import("./kept.js").Kept} Kept */
/** @typedef {import("../lib/protocol.js").NamedRules} NamedRules */
/** @typedef {Omit<Kept, "name">} Rules */

/** The server tidies the name and makes the link. A refusal is shown.
 * @param {Kept} entry @returns {Promise<NamedRules | void>} */
export const checked = (entry) =>
  requestJson(`page/house${queryOf(entry)}&${BASE_QUERY}`).catch(toastRefusal);

/** `offer` keeps rules, and the caller draws `question`, which asks before replacing others.
 * @param {{formerName?: string, onKept?: () => void}} [how] */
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

/** A button that opens the sheet. `current` is the table's rules. Without `onUse`, none can be used.
 * @param {{current?: Rules, onUse?: (entry: Kept) => unknown}} props */
export function KeptRules({ current, onUse }) {
  const [open, setOpen] = useState(false);
  const kept = useKept();
  const title = t(current ? "kept.open" : "kept.title");
  /** @param {Kept} entry */
  const use = async (entry) => (await onUse?.(entry)) && setOpen(false);
  if (!current && !kept.length && !open) return null;
  return html`<button type="button" class="button" onClick=${() => setOpen(true)}>
      <${Icon} name=${current ? "qr" : "book"} />${title}
    </button>
    ${
      open &&
      html`<${Sheet} title=${title} onClose=${() => setOpen(false)}>
      ${current && html`<${Naming} rules=${current} />`}
      ${current && kept.length > 0 && html`<h3>${t("kept.title")}</h3>`}
      <ul class="rows kept">
        ${kept.map(
          (entry) => html`<${KeptRow} key=${entry.name} entry=${entry}
            inUse=${current && playsAlike(entry, current)} onUse=${onUse && use} />`,
        )}
      </ul>
      <small>${t("kept.note")}</small>
    <//>`
    }`;
}

/** @param {{rules: Rules}} props */
function Naming({ rules }) {
  const known = useKept().find((entry) => playsAlike(entry, rules));
  const [typed, setTyped] = useState(/** @type {string | null} */ (null));
  const name = typed ?? known?.name ?? "";
  const { offer, question } = useKeeping();
  const { share, sheet } = useSharing();
  const submit = () => checked({ ...rules, name }).then((entry) => entry && offer(entry));
  return html`<form class="stack" onSubmit=${submits(submit)}>
      <${TextField} label=${t("kept.name")} placeholder=${t("kept.name.example")} note=${gameAndRules(rules)}
        value=${name} onChange=${setTyped} required />
      <div class="pair">
        <button class="button primary">${t("kept.keep")}</button>
        <button type="button" class="button"
          onClick=${(/** @type {{currentTarget: HTMLButtonElement}} */ event) =>
            event.currentTarget.form?.reportValidity() &&
            share({ ...rules, name })}>${t("kept.share")}</button>
      </div>
    </form>
    ${question}${sheet}`;
}

/** @param {{entry: Kept, inUse?: boolean, onUse?: (entry: Kept) => void}} props */
function KeptRow({ entry, inUse, onUse }) {
  const [doing, setDoing] = useState("");
  const { share, sheet } = useSharing();
  const done = () => setDoing("");
  return html`<li>
    <b><bdi>${entry.name}</bdi></b>
    <small>${gameAndRules(entry)}</small>
    <div class="chips">
      ${
        onUse &&
        html`<button class="button small" disabled=${inUse}
        onClick=${() => onUse(entry)}>${t(inUse ? "kept.in_use" : "kept.use")}</button>`
      }
      <button class="button small" onClick=${() => share(entry)}>${t("kept.share")}</button>
      <button class="button small" onClick=${() => setDoing("rename")}>${t("kept.rename")}</button>
      <button class="button small" onClick=${() => setDoing("forget")}>${t("kept.forget")}</button>
    </div>
    ${sheet}
    ${doing === "rename" && html`<${Renaming} entry=${entry} onClose=${done} />`}
    ${
      doing === "forget" &&
      html`<${Confirm} question=${t("kept.forget.question", { name: entry.name })}
      action=${t("kept.forget")} onConfirm=${() => forget(entry.name)} onClose=${done} />`
    }
  </li>`;
}

/** @param {{entry: Kept, onClose: () => void}} props */
function Renaming({ entry, onClose }) {
  const [name, setName] = useState(entry.name);
  const { offer, question } = useKeeping({ formerName: entry.name, onKept: onClose });
  const submit = () => checked({ ...entry, name }).then((named) => named && offer(named));
  return html`<${Sheet} title=${t("kept.rename")} class="confirm" onClose=${onClose}>
    <form class="stack" onSubmit=${submits(submit)}>
      <${TextField} label=${t("kept.name")} value=${name} onChange=${setName} required />
      <button class="button primary">${t("kept.rename")}</button>
    </form>
    ${question}
  <//>`;
}

/** Sharing rules as a link and a QR code, in a `sheet` that the caller draws. */
function useSharing() {
  const [shown, setShown] = useState(/** @type {NamedRules | void} */ (undefined));
  const sheet =
    shown &&
    html`<${Sheet} title=${shown.name} class="sharing" onClose=${() => setShown()}>
      <img class="qr" src="page/house/qr${queryOf(shown)}&${BASE_QUERY}" alt=${t("kept.qr")} />
      <${LinkButton} url=${shown.url} />
      <small>${t("kept.share.note")}</small>
    <//>`;
  return { sheet, share: (/** @type {Kept} */ entry) => checked(entry).then(setShown) };
}
