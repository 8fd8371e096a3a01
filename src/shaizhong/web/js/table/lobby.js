// A table before its first round.
import { Guarantee } from "../coach/table-controls.js";
import { gameOf } from "../games/lookup.js";
import { html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../parts/icon.js";
import { useTable } from "./context.js";
import { StartButton } from "./action-bar.js";
import { gameAndRules } from "./house-rules.js";
import { Invite } from "./invite.js";
import { NightNote } from "./night-note.js";
import { Players } from "./players.js";

export function Lobby() {
  const { table, seated, isHost, show } = useTable();
  const { game, spoken } = table.settings;
  return html`<div class="scroll"><div class="lobby">
      <section class="panel" aria-label=${t("sheet.invite")}><${Invite} /></section>
      <div class="stack">
        <button class="row-button panel" onClick=${() => show(isHost ? "settings" : "rules")}>
          <${Icon} name="sliders" />
          <span>
            <b>${t(isHost ? "sheet.settings" : "sheet.rules")}</b>
            <small>${[
              gameAndRules(table.settings),
              spoken && gameOf(game).spoken && t("mode.spoken"),
              table.settings.hints && t("hints.on"),
            ]
              .filter(Boolean)
              .join(" · ")}</small>
          </span>
          <${Icon} name="next" />
        </button>
        <section class="panel stack">
          <h2>${t("sheet.players")} · ${seated.length}</h2><${Players} />
        </section>
        <${NightNote} />
        <${Guarantee} />
      </div>
    </div></div>
    <div class="action-bar stack"><${StartButton} /></div>`;
}
