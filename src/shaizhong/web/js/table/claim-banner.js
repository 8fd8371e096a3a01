// A request for a seat while it waits, as the claimant and the host see it.
import { useJson } from "../lib/lazy.js";
import { html, useState } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../parts/icon.js";
import { Sheet } from "../parts/sheet.js";
import { useTable } from "./context.js";
import { useTimeLeft } from "./seats.js";

/** @typedef {import("../lib/protocol.js").Claim} Claim */

/** @param {Claim} claim */
export const ClaimBanner = (claim) => html`<${useTable().isHost ? Asked : Waiting} ...${claim} />`;

/** A request as its maker sees it: who will answer, and when. @param {Claim} props */
function Waiting({ claim, player, obstacle }) {
  const { table, you, name } = useTable();
  const away = table.host_away;
  const time = useTimeLeft(away?.until);
  const fields = { claim, time, name: name(player), host: name(table.host) };
  const text = () => {
    if (!away) return t(player === table.host ? "claim.own_browser" : "claim.waiting", fields);
    if (away.grants && player === table.host) return t("claim.unasked", fields);
    if (away.successor === null) return t("claim.nobody", fields);
    if (away.successor === you.player) return t("claim.you_succeed", fields);
    return t("claim.successor", { ...fields, successor: name(away.successor) });
  };
  return html`<div class="banner" aria-live=${away ? "off" : undefined}>
    <p>${text()}</p>
    ${obstacle && html`<small>${t(`error.${obstacle}`, fields)}</small>`}
    ${away && html`<${GrantCommand} claim=${claim} />`}
  </div>`;
}

/** @param {{claim: number}} props */
function GrantCommand({ claim }) {
  const { code } = useTable().table;
  const grant = useJson("page/grant");
  return (
    grant &&
    html`<small>${t("claim.terminal")} <code>${grant.command} ${code} ${claim}</code>
      ${grant.withheld && ` ${t("claim.database", { flag: "--db", blank: "DATABASE" })}`}</small>`
  );
}

/** A request as the host sees it: one line, since it may wait a whole round.
 * @param {Claim} props */
function Asked({ claim, player, obstacle, voids }) {
  const { name, send } = useTable();
  const [deciding, setDeciding] = useState(false);
  const fields = { claim, name: name(player) };
  /** @param {boolean} grant */
  const answer = (grant) => () => send("answer_claim", { claim, grant });
  return html`<button class="banner asking" onClick=${() => setDeciding(true)}>
      <span>${t("claim.title", fields)}</span><${Icon} name="next" />
    </button>
    ${
      deciding &&
      html`<${Sheet} title=${t("claim.title", fields)} class="confirm" onClose=${() => setDeciding(false)}>
      <p>${t("claim.asked", fields)}</p>
      ${voids && html`<p>${t("claim.voids")}</p>`}
      ${obstacle && html`<small>${t(`error.${obstacle}`, fields)}</small>`}
      <div class="pair">
        <button class="button" onClick=${answer(false)}>${t("claim.refuse")}</button>
        <button class="button primary" disabled=${Boolean(obstacle)} onClick=${answer(true)}>${t("claim.grant")}</button>
      </div>
    <//>`
    }`;
}
