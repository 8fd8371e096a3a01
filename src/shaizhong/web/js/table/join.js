// Arriving at a table: give a name, watch, or ask for a seat that was yours in another browser.
import { useSetup } from "../lib/http.js";
import { toastRefusal } from "../lib/notices.js";
import { prefs } from "../lib/prefs.js";
import { html, submits, useState } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { CupArt } from "../parts/cup-art.js";
import { TextField } from "../parts/fields.js";
import { LanguageChoice } from "../parts/preferences.js";
import { ClaimButton, SeatsToClaim } from "./claims.js";
import { useTable } from "./context.js";

/** @param {{onWatch: () => void}} props */
export function JoinScreen({ onWatch }) {
  const { table, seated, name } = useTable();
  return html`<div class="scroll"><div class="column stack join-screen">
    <${CupArt} />
    <h2 class="display">${t("join.title", { name: name(table.host) })}</h2>
    <p class="aside">${t("join.seated", { names: seated.map((player) => player.name) })}</p>
    <${JoinForm} onWatch=${onWatch} />
    <${LanguageChoice} />
  </div></div>`;
}

/** @param {{onWatch?: () => void}} props */
export function JoinForm({ onWatch }) {
  const { table, seated, ask, show, busy } = useTable();
  const [holder, setHolder] = useState(/** @type {unknown} */ (undefined));
  const [name, setName] = useState(prefs.value.name);
  const join = async () => {
    const refusal = await ask("join", { name });
    // A taken name is most often their own, from another browser or a friend's phone.
    setHolder(refusal?.code === "name_taken" && refusal.fields?.player);
    if (refusal) return toastRefusal(refusal);
    prefs.patch({ name });
    show("");
  };
  const namesake = table.players.find(({ id, bot }) => id === holder && !bot);
  /** @param {string} text */
  const type = (text) => {
    setName(text);
    setHolder(undefined);
  };
  const full = seated.length === useSetup()?.seats;
  return html`${
    table.settings.locked || full
      ? html`<p class="banner">${t(full ? "join.full" : "join.locked")}</p>`
      : html`<form class="stack" onSubmit=${submits(join)}>
          <${TextField} label=${t("name.label")} value=${name} onChange=${type} required
            autocomplete="nickname" enterkeyhint="go" />
          ${namesake && html`<${ClaimButton} player=${namesake} size="big" />`}
          <button class="button primary big" disabled=${busy}>${t("watch.sit")}</button>
        </form>`
  }
    ${onWatch && html`<button class="button" onClick=${onWatch}>${t("join.watch")}</button>`}
    <${SeatsToClaim} />`;
}
