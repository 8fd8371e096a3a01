// What needs attention whatever is on the table: a lost connection, or a claim to a seat.
import { html } from "../lib/ui.js";
import { t } from "../lib/words.js";
import { useTable } from "./context.js";

export function Banners() {
  const { online, storage, you, isHost, name, send } = useTable();
  /** @param {number} claim @param {boolean} grant */
  const answer = (claim, grant) => () => send("answer_claim", { claim, grant });
  const trouble = !online ? t("table.offline") : !storage && t("table.storage_away");
  return html`<div class="banners" aria-live="polite">
    ${trouble && html`<p class="banner trouble">${trouble}</p>`}
    ${you.claims.map(({ claim, player }) =>
      isHost
        ? html`<div key=${claim} class="banner">
            <p>${t("claim.asked", { claim, name: name(player) })}</p>
            <div class="pair">
              <button class="button small" onClick=${answer(claim, false)}>${t("claim.refuse")}</button>
              <button class="button small primary" onClick=${answer(claim, true)}>${t("claim.grant")}</button>
            </div>
          </div>`
        : html`<p key=${claim} class="banner">${t("claim.waiting", { claim, name: name(player) })}</p>`,
    )}
  </div>`;
}
