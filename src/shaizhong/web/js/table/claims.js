// Asking for a seat that was yours in another browser.
import { lazy } from "../lib/lazy.js";
import { toast } from "../lib/notices.js";
import { html, useEffect, useRef } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { useTable } from "./context.js";

const ClaimBanner = lazy(async () => (await import("./claim-banner.js")).ClaimBanner, "claims");

export function Claims() {
  const { you } = useTable();
  useNoticeOfRefusal();
  // One at a time, or a few claims would push the game off the host's screen.
  const [first] = you.claims;
  return first && html`<${ClaimBanner} key=${first.claim} ...${first} />`;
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
