// Arriving at a table: give a name, watch, or ask for a seat that was yours in another browser.
import { t } from "../lib/i18n.js";
import { lazy, useSetup } from "../lib/lazy.js";
import { toast, toastRefusal } from "../lib/notices.js";
import { prefs } from "../lib/store.js";
import { html, submits, useEffect, useRef, useState } from "../lib/ui.js";
import { CupArt } from "../parts/cup.js";
import { TextField } from "../parts/fields.js";
import { LanguageChoice } from "../parts/frame.js";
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
function ClaimButton({ player, size }) {
  const { send, show } = useTable();
  return html`<button type="button" class="button ${size}"
    onClick=${async () => (await send("claim", { player: player.id })) && show("")}>
    ${t("join.claim", { name: player.name })}
  </button>`;
}
