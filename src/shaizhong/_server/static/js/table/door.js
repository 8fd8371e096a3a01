// Arriving at a table: give a name, watch, or ask for a seat that was yours in another browser.
import { toastRefusal } from "../lib/notices.js";
import { prefs } from "../lib/prefs.js";
import { html, submits, useState } from "../lib/ui.js";
import { t } from "../lib/words.js";
import { CupArt } from "../parts/cup-art.js";
import { TextField } from "../parts/fields.js";
import { LanguageChoice } from "../parts/preferences.js";
import { useTable } from "./context.js";

/** @param {{onWatch: () => void}} props */
export function Door({ onWatch }) {
  const { table, seated, name } = useTable();
  return html`<div class="scroll"><div class="column stack door">
    <${CupArt} />
    <h2 class="display">${t("door.title", { name: name(table.host) })}</h2>
    <p class="aside">${t("door.seated", { names: seated.map((player) => player.name) })}</p>
    <${JoinForm} onWatch=${onWatch} />
    <${LanguageChoice} />
  </div></div>`;
}

/** @param {{onWatch?: () => void}} props */
export function JoinForm({ onWatch }) {
  const { table, ask, send, show, busy } = useTable();
  const [nameTaken, setNameTaken] = useState(false);
  const [name, setName] = useState(prefs.value.name);
  const people = table.players.filter((player) => !player.bot);
  const join = async () => {
    const refusal = await ask("join", { name });
    // It is most often their own name, from a browser that they have left behind.
    setNameTaken(refusal?.code === "name_taken");
    if (refusal) return toastRefusal(refusal);
    prefs.patch({ name });
    show("");
  };
  /** @param {number} player */
  const claim = async (player) => (await send("claim", { player })) && show("");
  return html`${
    table.settings.locked
      ? html`<p class="aside">${t("door.locked")}</p>`
      : html`<form class="stack" onSubmit=${submits(join)}>
          <${TextField} label=${t("name.label")} value=${name} onChange=${setName} required
            autocomplete="nickname" enterkeyhint="go" />
          <button class="button primary big" disabled=${busy}>${t("watch.sit")}</button>
        </form>`
  }
    ${onWatch && html`<button class="button" onClick=${onWatch}>${t("door.watch")}</button>`}
    <details class="fold" open=${nameTaken}>
      <summary>${t("door.had_seat")}</summary>
      <div class="chips">
        ${people.map(
          (player) => html`<button class="button small" onClick=${() => claim(player.id)}>
            ${t("door.claim", { name: player.name })}
          </button>`,
        )}
      </div>
    </details>`;
}
