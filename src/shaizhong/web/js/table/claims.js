// Asking for a seat that was yours in another browser, and answering.
import { useJson } from "../lib/http.js";
import { toast } from "../lib/notices.js";
import { html, useEffect, useRef, useState } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../parts/icon.js";
import { Sheet } from "../parts/sheet.js";
import { useTable } from "./context.js";
import { useTimeLeft } from "./turn.js";

/** @typedef {import("../lib/protocol.js").Claim} Claim */

export function Claims() {
  const { you, isHost } = useTable();
  useNoticeOfRefusal();
  // One at a time, or a few claims would push the game off the host's screen.
  const [first] = you.claims;
  return first && html`<${isHost ? Asked : Waiting} key=${first.claim} ...${first} />`;
}

function useNoticeOfRefusal() {
  const { you, isHost } = useTable();
  const wanted = you.claims.find(({ claim }) => claim === you.own_claim)?.player;
  const before = useRef({ wanted, had: you.player });
  useEffect(() => {
    const was = before.current;
    if (was.wanted && !wanted && was.had === you.player && !isHost) toast(t("claim.refused"));
    before.current = { wanted, had: you.player };
  }, [wanted]);
}

/** A button for each seat that this browser could ask for. */
export function SeatsToClaim() {
  const { table, you } = useTable();
  const people = table.players.filter(({ id, bot }) => !bot && id !== you.player);
  if (!people.length) return null;
  return html`<details class="fold">
    <summary>${t(you.player === null ? "join.had_seat" : "join.had_other_seat")}</summary>
    <div class="chips">${people.map((player) => html`<${ClaimButton} player=${player} size="small" />`)}</div>
  </details>`;
}

/** @param {{player: import("../lib/protocol.js").Player, size: string}} props */
export function ClaimButton({ player, size }) {
  const { send, show } = useTable();
  return html`<button type="button" class="button ${size}"
    onClick=${async () => (await send("claim", { player: player.id })) && show("")}>
    ${t("join.claim", { name: player.name })}
  </button>`;
}

/** Who will answer, and when. @param {Claim} props */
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
  const grant = useJson("/page/grant");
  return (
    grant &&
    html`<small>${t("claim.terminal")} <code>${grant.command} ${code} ${claim}</code>
      ${grant.withheld && ` ${t("claim.database")}`}</small>`
  );
}

/** It may wait a whole round, so it takes one line from the host's game. @param {Claim} props */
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
