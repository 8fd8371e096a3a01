// The frame of every screen away from a table: a way home, a title, and the preferences.
import { useTitle } from "../lib/router.js";
import { classes, html, useState } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Icon, IconButton } from "./icon.js";
import { Preferences } from "./preferences.js";
import { Sheet } from "./sheet.js";

export function PreferencesButton() {
  const [open, setOpen] = useState(false);
  return html`<${IconButton} icon="globe" label=${t("prefs.title")} onClick=${() => setOpen(true)} />
    ${
      open &&
      html`<${Sheet} title=${t("prefs.title")} onClose=${() => setOpen(false)}>
      <${Preferences} />
    <//>`
    }`;
}

/** With `fill`, the screen is exactly as tall as the window.
 * @param {{title: string, class?: string, fill?: boolean, children: import("../lib/ui.js").Children}} props */
export function Frame({ title, class: extra, fill, children }) {
  useTitle(`${title} · ${t("app.name")}`);
  return html`<div class=${classes("frame", fill && "fill")}>
    <header class="bar">
      <a class="icon-button" href="/" aria-label=${t("app.home")}><${Icon} name="back" /></a>
      <h1>${title}</h1>
      <${PreferencesButton} />
    </header>
    <main class=${extra ?? "column stack"}>${children}</main>
  </div>`;
}
