// The end of the night: who stood out, and the final tally.
import { html } from "../lib/ui.js";
import { list, t } from "../lib/i18n.js";
import { Icon } from "../parts/icon.js";
import { useTable } from "./context.js";
import { StartButton } from "./dock.js";
import { RecordButton } from "./menu.js";
import { net, Tally } from "./tally.js";

/** @typedef {import("../lib/protocol.js").TallyRow} TallyRow */

/** Each goes to whoever has the most of its measure.
 * @type {{award: string, seal: string, game: import("../lib/protocol.js").GameName, measure: (row: TallyRow) => number}[]} */
const AWARDS = [
  { award: "winner", seal: "魁", game: "dahua", measure: net },
  { award: "opener", seal: "眼", game: "dahua", measure: (row) => row.good_opens },
  { award: "bluffer", seal: "吹", game: "dahua", measure: (row) => row.caught },
  { award: "zuilu", seal: "醉", game: "zuilu", measure: (row) => row.won },
  { award: "chuhong", seal: "帖", game: "chuhong", measure: net },
];

export function Honours() {
  const { table, name } = useTable();
  const given = AWARDS.flatMap(({ award, seal, game, measure }) => {
    const rows = table.tally[game] ?? [];
    const count = Math.max(0, ...rows.map(measure));
    const names = rows.filter((row) => measure(row) === count).map((row) => name(row.player));
    return count ? [{ award, seal, count, names }] : [];
  });
  return html`<h2 class="display summary-title">${t("summary.title")}</h2>
    <ul class="awards">
      ${given.map(
        ({ award, seal, count, names }) => html`<li class="panel">
          <span class="seal" aria-hidden="true">${seal}</span>
          <span>
            <small>${t(`award.${award}`)}</small><b>${list(names)}</b>
            <small>${t(`award.${award}.note`, { count })}</small>
          </span>
        </li>`,
      )}
    </ul>`;
}

export function Summary() {
  const { table, show } = useTable();
  return html`<div class="scroll"><div class="column stack">
      <${Honours} />
      <${Tally} />
      <button class="button" onClick=${() => show("history")}><${Icon}
        name="clock" />${t("sheet.history")}</button>
      ${
        table.tally.dahua &&
        html`<button class="button" onClick=${() => show("evening")}><${Icon}
        name="bulb" />${t("sheet.evening")}</button>`
      }
      ${table.round && html`<${RecordButton} class="button" />`}
    </div></div>
    <div class="dock stack"><${StartButton} /></div>`;
}
