// What differs from the usual game, a sentence for each thing.
import { html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { groupsOf, optionNote } from "./options.js";

/** @param {{layout: import("./options.js").Layout, options: import("./options.js").Options}} props */
export function Differences({ layout, options }) {
  const unusual = groupsOf(layout, options).flatMap((group) => group.unusual);
  if (!unusual.length) return html`<p class="differences">${t("rules.usual")}</p>`;
  return html`<section class="differences">
    <b>${t("rules.differences")}</b>
    <ul>${unusual.map(
      (option) => html`<li>
      <b>${t(`option.${option}`)}</b>${" "}${optionNote(option, options[option])}
    </li>`,
    )}</ul>
  </section>`;
}
