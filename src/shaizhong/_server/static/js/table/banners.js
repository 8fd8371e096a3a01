// What needs attention whatever is on the table: a lost connection, or a claim to a seat.
import { toast } from "../lib/notices.js";
import { html, useEffect, useRef, useState } from "../lib/ui.js";
import { t } from "../lib/words.js";
import { Icon } from "../parts/icon.js";
import { Sheet } from "../parts/sheet.js";
import { useTable } from "./context.js";

export function Banners() {
  const { online, storage, you, isHost } = useTable();
  const trouble = !online ? t("table.offline") : !storage && t("table.storage_away");
  useNoticeOfRefusal(you);
  useNoticeOfHosting(isHost);
  // One at a time, or a few claims would push the game off the host's screen.
  const [first] = you.claims;
  return html`<div class="banners" aria-live="polite">
    ${trouble && html`<p class="banner trouble">${trouble}</p>`}
    ${first && html`<${Claim} key=${first.claim} ...${first} />`}
  </div>`;
}

/** @param {import("../lib/protocol.js").You} you */
function useNoticeOfRefusal({ player, claims }) {
  const waiting = player === null && claims.length > 0;
  const waited = useRef(false);
  useEffect(() => {
    if (waited.current && !waiting && player === null) toast(t("claim.refused"));
    waited.current = waiting;
  }, [waiting]);
}

/** @param {boolean} isHost */
function useNoticeOfHosting(isHost) {
  const was = useRef(isHost);
  useEffect(() => {
    if (isHost && !was.current) toast(t("host.now_you"));
    was.current = isHost;
  }, [isHost]);
}

/** @param {{claim: number, player: number}} props */
function Claim({ claim, player }) {
  const view = useTable();
  const [deciding, setDeciding] = useState(false);
  const { round } = view.table;
  const seat = view.player(player);
  const fields = { claim, name: view.name(player) };
  // The server would refuse. Both screens say why, until the seat can be given.
  const inUse =
    seat?.online && seat.owner === null && round?.game === "dahua" && round.phase !== "over";
  const why = inUse && html`<small>${t("error.seat_in_use", fields)}</small>`;
  if (!view.isHost)
    return html`<div class="banner"><p>${t("claim.waiting", fields)}</p>${why}</div>`;

  /** @param {boolean} grant */
  const answer = (grant) => () => view.send("answer_claim", { claim, grant });
  // It may wait a whole round, so it takes one line from the host's game.
  return html`<button class="banner asking" onClick=${() => setDeciding(true)}>
      <span>${t("claim.title", fields)}</span><${Icon} name="next" />
    </button>
    ${
      deciding &&
      html`<${Sheet} title=${t("claim.title", fields)} class="confirm" onClose=${() => setDeciding(false)}>
      <p>${t("claim.asked", fields)}</p>
      ${why}
      <div class="pair">
        <button class="button" onClick=${answer(false)}>${t("claim.refuse")}</button>
        <button class="button primary" disabled=${inUse} onClick=${answer(true)}>${t("claim.grant")}</button>
      </div>
    <//>`
    }`;
}
