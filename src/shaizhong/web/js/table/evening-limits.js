// An evening that ends by itself: the host's limits, and how near they are.
import { t } from "../lib/i18n.js";
import { html } from "../lib/ui.js";
import { Select } from "../parts/fields.js";
import { useTable } from "./context.js";
import { useSecondsLeft } from "./seats.js";

const LIMITS = /** @type {const} */ ([
  ["rounds", "end_after_rounds", [3, 5, 10, 15, 20, 30, 50, 100]],
  ["minutes", "end_after_minutes", [5, 10, 15, 30, 45, 60, 90, 120, 180]],
  ["penalties", "end_at_penalties", [3, 5, 8, 10, 15, 20, 30, 50]],
]);

/** Empty if there are none. @param {import("../lib/protocol.js").Settings} settings */
export const limitsText = (settings) =>
  LIMITS.filter(([, setting]) => settings[setting])
    .map(([limit, setting]) => t(`evening.${limit}`, { count: settings[setting] }))
    .join(" · ");

export function EveningLimits() {
  const { table, send } = useTable();
  const { settings } = table;
  return html`<details class="fold">
    <summary><span>${t("evening.title")}<small>${limitsText(settings) || t("evening.none")}</small></span></summary>
    <div class="rows">
      ${LIMITS.map(([limit, setting, usual]) => {
        const counts = [...new Set([0, ...usual, settings[setting]])].sort((a, b) => a - b);
        const label = (/** @type {number} */ count) =>
          t(count ? `evening.${limit}` : "evening.none", { count });
        return html`<${Select} inline label=${t(`evening.${limit}.label`)} value=${String(settings[setting])}
          choices=${counts.map((count) => ({ value: String(count), label: label(count) }))}
          onChange=${(/** @type {string} */ count) => send("configure", { [setting]: Number(count) })} />`;
      })}
      <small>${t("evening.first_limit")}<br />${t("evening.note")}</small>
    </div>
  </details>`;
}

/** What is left before the evening ends, or why it did. */
export function EveningProgress() {
  const { night, settings, ended, match } = useTable().table;
  const seconds = useSecondsLeft(night?.time_up_at ?? undefined);
  if (ended)
    return (
      night?.ended_by &&
      html`<p class="aside evening-note">${t(`evening.${night.ended_by}.ended`)}</p>`
    );
  const left = {
    rounds: settings.end_after_rounds - (night?.rounds ?? 0),
    minutes: night ? Math.ceil(seconds / 60) : settings.end_after_minutes,
    penalties: settings.end_at_penalties - (night?.most_lost ?? 0),
  };
  const set = LIMITS.filter(([, setting]) => settings[setting]);
  const inMatches = match || settings.options.lose === "die";
  const told = () => {
    if (set.some(([limit]) => left[limit] <= 0))
      return t(inMatches ? "evening.last_match" : "evening.last_round");
    const counts = { ...left, penalties: settings.end_at_penalties };
    const when = set.map(([limit]) => t(`evening.${limit}.left`, { count: counts[limit] }));
    return t(inMatches ? "evening.ends.match" : "evening.ends", {
      when: when.join(t("evening.or")),
    });
  };
  return html`<p class="aside evening-note"><small>${told()}</small></p>`;
}
