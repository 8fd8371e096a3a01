// A table before its first round, and the three ways to invite: a QR code, a link and the code.
import { Guarantee } from "../coach/table-controls.js";
import { gameOf } from "../games/index.js";
import { t } from "../lib/i18n.js";
import { BASE_QUERY } from "../lib/router.js";
import { html } from "../lib/ui.js";
import { Icon } from "../parts/icon.js";
import { LinkButton } from "../parts/link-button.js";
import { EveningNote, StartButton } from "./action-bar.js";
import { useTable } from "./context.js";
import { gameAndRules } from "./house-rules.js";
import { isUnnamed, Players, RenameButton } from "./players.js";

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
        <${EveningNote} />
        <${Guarantee} />
      </div>
    </div></div>
    <div class="action-bar stack"><${StartButton} /></div>`;
}

export function QrCode() {
  const { code } = useTable().table;
  return html`<img class="qr" src="page/qr/${code}?${BASE_QUERY}" alt=${t("invite.qr")} />`;
}

export function Invite() {
  const { table, me, url } = useTable();
  return html`<div class="invite">
    <${QrCode} />
    <div class="invite-actions">
      <p><small>${t("invite.code")}</small><b class="code">${table.code}</b></p>
      <${LinkButton} url=${url} />
    </div>
    ${me && isUnnamed(me) && html`<${RenameButton} />`}
    <small>${t("invite.camera")}</small>
    <details class="fold">
      <summary>${t("invite.trouble")}</summary>
      <p>${t("invite.remedies")}</p>
    </details>
  </div>`;
}
