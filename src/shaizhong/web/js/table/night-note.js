// Says when the night will end. Most have no limit, and fetch none of its code or words.
import { lazy } from "../lib/lazy.js";
import { html } from "../lib/ui.js";
import { useTable } from "./context.js";

const Progress = lazy(async () => (await import("./night-limits.js")).NightProgress, "night");

export function NightNote() {
  const { end_after_rounds, end_after_minutes, end_at_penalties } = useTable().table.settings;
  const hasLimit = end_after_rounds + end_after_minutes + end_at_penalties > 0;
  return hasLimit && html`<div class="unannounced"><${Progress} /></div>`;
}
