// Past rounds, newest first, fetched a page at a time.
import { gameOf } from "../games/lookup.js";
import { requestJson } from "../lib/http.js";
import { Loading } from "../lib/lazy.js";
import { toastRefusal } from "../lib/notices.js";
import { html, useEffect, useState } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { seatChangesText } from "./banners.js";
import { useTable } from "./context.js";

/** @typedef {import("../lib/protocol.js").Round} Round */

export function History() {
  const { code } = useTable().table;
  const [past, setPast] = useState({
    rounds: /** @type {Round[]} */ ([]),
    more: true,
    loading: true,
  });
  const load = () => {
    const oldest = past.rounds.at(-1);
    setPast({ ...past, loading: true });
    requestJson(`/api/v1/tables/${code}/rounds${oldest ? `?before=${oldest.number}` : ""}`).then(
      ({ rounds, more }) => setPast({ rounds: [...past.rounds, ...rounds], more, loading: false }),
      (refusal) => {
        toastRefusal(refusal);
        setPast({ ...past, loading: false });
      },
    );
  };
  useEffect(load, []);
  const foot = () => {
    if (past.loading) return html`<${Loading} />`;
    if (past.more)
      return html`<button class="button" onClick=${load}>${t("history.more")}</button>`;
    return !past.rounds.length && html`<p class="aside">${t("tally.empty")}</p>`;
  };
  return html`<div class="rows">
      ${past.rounds.map((round) => html`<${PastRound} key=${round.number} round=${round} />`)}
    </div>
    ${foot()}`;
}

/** @param {{round: Round}} props */
function PastRound({ round }) {
  const view = useTable();
  const [open, setOpen] = useState(false);
  const { title, headline, Recap } = gameOf(round.game);
  return html`<details class="fold past" onToggle=${() => setOpen(true)}>
    <summary><span>${(round.ordinal || round.void) && html`<small>${title(round)}</small>`}${round.void ? t("history.void") : headline(round, view)}
      ${round.seat_changes.length > 0 && html`<small>${seatChangesText(round.seat_changes, view)}</small>`}</span></summary>
    ${open && html`<div class="stack"><${Recap} round=${round} /></div>`}
  </details>`;
}
