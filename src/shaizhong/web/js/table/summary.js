// The end of the evening: who stood out tonight, and tonight's tally.
import { GAME_NAMES, gameOf } from "../games/index.js";
import { lazy } from "../lib/lazy.js";
import { signed, useTable } from "./context.js";
import { html } from "../lib/ui.js";
import { list, t } from "../lib/i18n.js";
import { Icon } from "../parts/icon.js";
import { EveningNote, StartButton } from "./action-bar.js";
import { RecordButton } from "./menu.js";
import { hasRoundsToReview, Tally, unitName } from "./tally.js";

export const Tells = lazy(
  async () => (await import("../coach/tells.js")).Tells,
  "coach",
  "tells",
  "coach.css",
);

/** Who has the most of a measure over these tallies, and how much.
 * @param {import("./tally.js").OneTally[]} tallies @param {import("../games/descriptor.js").Award["measure"]} measure */
function leaders(tallies, measure) {
  /** @type {Map<number, number>} */
  const sums = new Map();
  for (const row of tallies.flatMap(({ rows }) => rows)) {
    sums.set(row.player, (sums.get(row.player) ?? 0) + measure(row));
  }
  const count = Math.max(...sums.values());
  return { count, players: [...sums.keys()].filter((player) => sums.get(player) === count) };
}

export function Awards() {
  const { table, name, amount } = useTable();
  const given = GAME_NAMES.flatMap((game) => {
    const tallies = table.summary?.filter((tally) => tally.game === game) ?? [];
    if (!tallies.length) return [];
    return gameOf(game).awards.flatMap(({ name: award, seal, measure, inUnits, always }) =>
      (inUnits ? tallies.map((tally) => [tally]) : [tallies]).flatMap((part) => {
        const [first] = part;
        const { count, players } = leaders(part, measure);
        const unit = part.length < tallies.length ? ` · ${unitName(first)}` : "";
        const title = t(`award.${award}`) + unit;
        const fields = {
          count,
          amount: amount(count, first.penalty ?? first.unit),
          net: signed(count),
        };
        return always || count > 0
          ? [{ award, title, seal, fields, names: players.map(name) }]
          : [];
      }),
    );
  });
  return html`<h2 class="display summary-title">${t("summary.title")}</h2>
    <${EveningNote} />
    <ul class="awards">
      ${given.map(
        ({ award, title, seal, fields, names }) => html`<li class="panel">
          <span class="seal" aria-hidden="true">${seal}</span>
          <span>
            <small>${title}</small><b>${list(names)}</b>
            <small>${t(`award.${award}.note`, fields)}</small>
          </span>
        </li>`,
      )}
    </ul>`;
}

export function Summary() {
  const { table, show } = useTable();
  const tonight = table.summary ?? [];
  const playedBefore = JSON.stringify(tonight) !== JSON.stringify(table.tallies);
  return html`<div class="scroll"><div class="column stack">
      <${Awards} />
      <${Tally} of=${tonight} />
      ${
        playedBefore &&
        html`<button class="button" onClick=${() => show("tally")}><${Icon}
        name="tally" />${t("summary.running")}</button>`
      }
      <button class="button" onClick=${() => show("history")}><${Icon}
        name="clock" />${t("sheet.history")}</button>
      ${
        hasRoundsToReview({ tallies: tonight }) &&
        html`<button class="button" onClick=${() => show("evening")}><${Icon}
        name="bulb" />${t("sheet.evening")}</button>`
      }
      ${table.round && html`<${RecordButton} class="button" />`}
      ${hasRoundsToReview(table) && html`<h3>${t("sheet.tells")}</h3><${Tells} />`}
    </div></div>
    <div class="action-bar stack"><${StartButton} /></div>`;
}
