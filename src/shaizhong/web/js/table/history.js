// Looking back: past rounds, a page at a time, and the record as text for browsers that cannot
// download it.
import { gameOf } from "../games/index.js";
import { SCREENS } from "../games/screens.js";
import { requestJson } from "../lib/http.js";
import { t } from "../lib/i18n.js";
import { Loading } from "../lib/lazy.js";
import { toast, toastRefusal } from "../lib/notices.js";
import { html, useEffect, useRef, useState } from "../lib/ui.js";
import { seatChangesText } from "./banners.js";
import { useTable } from "./context.js";
import { requestRecord } from "./menu.js";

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
    requestJson(`api/v1/tables/${code}/rounds${oldest ? `?before=${oldest.number}` : ""}`).then(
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
  const { title, headline } = gameOf(round.game);
  const { Recap } = SCREENS[round.game];
  return html`<details class="fold past" onToggle=${() => setOpen(true)}>
    <summary><span>${(round.ordinal || round.void) && html`<small>${title(round)}</small>`}${round.void ? t("history.void") : headline(round, view)}
      ${round.seat_changes.length > 0 && html`<small>${seatChangesText(round.seat_changes, view)}</small>`}</span></summary>
    ${open && html`<div class="stack"><${Recap} round=${round} /></div>`}
  </details>`;
}

export function RecordText() {
  const view = useTable();
  const [text, setText] = useState("");
  const box = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  useEffect(() => {
    let wanted = true;
    requestRecord(view)
      .then((response) => response.text())
      .then(setText, (refusal) => {
        if (!wanted) return;
        view.show("");
        toastRefusal(refusal);
      });
    return () => (wanted = false);
  }, []);
  const copy = () => {
    // Over plain http there is no clipboard API. On iOS, select() alone selects nothing.
    box.current?.select();
    box.current?.setSelectionRange(0, text.length);
    toast(t(document.execCommand("copy") ? "record.copied" : "record.copy_by_hand"));
  };
  if (!text) return html`<${Loading} />`;
  return html`<p class="aside">${t("record.no_downloads")}</p>
    <textarea ref=${box} class="record-text" rows="9" readonly value=${text}
      aria-label=${t("record.text")} />
    <button class="button primary" onClick=${copy}>${t("record.copy")}</button>`;
}
