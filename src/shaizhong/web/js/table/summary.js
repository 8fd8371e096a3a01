// The end of the night: who stood out, and the final tally.
import { GAME_NAMES, gameOf } from "../games/lookup.js";
import { lazy } from "../lib/lazy.js";
import { signed } from "../lib/scores.js";
import { html } from "../lib/ui.js";
import { list, t } from "../lib/i18n.js";
import { Icon } from "../parts/icon.js";
import { useTable } from "./context.js";
import { StartButton } from "./action-bar.js";
import { RecordButton } from "./menu.js";
import { NightNote } from "./night-note.js";
import { hasRoundsToReview, talliesOf, Tally } from "./tally.js";

export const Tells = lazy(async () => (await import("../coach/tells.js")).Tells, "coach", "tells");

export function Awards() {
  const { table, name, amount } = useTable();
  const awards = GAME_NAMES.flatMap((game) =>
    gameOf(game).awards.map((award) => ({ ...award, game })),
  );
  const given = awards.flatMap(({ name: award, seal, game, measure, inUnits, always }) => {
    const parts = inUnits ? talliesOf(table, game) : [{ unit: "", rows: table.tally[game] ?? [] }];
    return parts.flatMap(({ unit, rows }) => {
      const count = Math.max(...rows.map(measure));
      const names = rows.filter((row) => measure(row) === count).map((row) => name(row.player));
      const fields = { count, amount: amount(count, unit), net: signed(count) };
      return rows.length && (always || count > 0) ? [{ award, seal, fields, names }] : [];
    });
  });
  return html`<h2 class="display summary-title">${t("summary.title")}</h2>
    <${NightNote} />
    <ul class="awards">
      ${given.map(
        ({ award, seal, fields, names }) => html`<li class="panel">
          <span class="seal" aria-hidden="true">${seal}</span>
          <span>
            <small>${t(`award.${award}`)}</small><b>${list(names)}</b>
            <small>${t(`award.${award}.note`, fields)}</small>
          </span>
        </li>`,
      )}
    </ul>`;
}

export function Summary() {
  const { table, show } = useTable();
  return html`<div class="scroll"><div class="column stack">
      <${Awards} />
      <${Tally} />
      <button class="button" onClick=${() => show("history")}><${Icon}
        name="clock" />${t("sheet.history")}</button>
      ${
        hasRoundsToReview(table) &&
        html`<button class="button" onClick=${() => show("evening")}><${Icon}
        name="bulb" />${t("sheet.evening")}</button>`
      }
      ${table.round && html`<${RecordButton} class="button" />`}
      ${hasRoundsToReview(table) && html`<h3>${t("sheet.tells")}</h3><${Tells} />`}
    </div></div>
    <div class="action-bar stack"><${StartButton} /></div>`;
}
