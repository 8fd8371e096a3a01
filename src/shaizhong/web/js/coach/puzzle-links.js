// The ways from a table's review to puzzles.
import { html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../parts/icon.js";
import { useTable } from "../table/context.js";

/** Puzzles from one's own mistakes, and for the table's size and rules. */
export function PuzzleLinks() {
  const { table, seated, me } = useTable();
  const { game, rules } = table.settings;
  const players = String(Math.max(seated.length, 2));
  const like = game === "dahua" ? `?${new URLSearchParams({ players, rules })}` : "";
  return html`${me && html`<a class="button" href="t/${table.code}/puzzles"><${Icon} name="undo" />${t("puzzle.own")}</a>`}
    <a class="button" href="puzzles${like}"><${Icon} name="bulb" />${t("home.puzzles")}</a>`;
}
