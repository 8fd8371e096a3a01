// Changing your own name. The browser keeps it for the next table too.
import { prefs } from "../lib/prefs.js";
import { html, submits, useState } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { TextField } from "../parts/fields.js";
import { Icon } from "../parts/icon.js";
import { useTable } from "./context.js";
import { holdsSeat } from "./action-bar.js";

/** One tap seats a first-time visitor under a stock name. @param {{name: string}} player */
export const isUnnamed = ({ name }) => name === t("name.default");

export function Rename() {
  const { me, send, show, busy } = useTable();
  const [name, setName] = useState(me && !isUnnamed(me) ? me.name : "");
  const rename = async () => {
    if (!(await send("rename", { name }))) return;
    prefs.patch({ name });
    show("");
  };
  return html`<form class="stack" onSubmit=${submits(rename)}>
    <${TextField} label=${t("name.label")} note=${t("name.note")} value=${name} onChange=${setName}
      required autofocus autocomplete="nickname" enterkeyhint="done" />
    <button class="button primary" disabled=${busy}>${t("name.save")}</button>
  </form>`;
}

export function RenameButton() {
  const view = useTable();
  const { me, show } = view;
  if (!me || !holdsSeat(view)) return null;
  return html`<button class="row-button" onClick=${() => show("rename")}>
    <${Icon} name="pen" />
    <span>${t("sheet.rename")}<small>${t("name.now", { name: me.name })}</small></span>
  </button>`;
}
