// Making a table, and the choices that go into one.
import { LISTED, listedAs, listedGame } from "../games/index.js";
import { requestJson } from "../lib/http.js";
import { hasWords, t } from "../lib/i18n.js";
import { toastRefusal } from "../lib/notices.js";
import { go } from "../lib/router.js";
import { prefs, remember } from "../lib/store.js";
import { keepToken, LEARNER, learnerTables, noteLearnerTable, tokenFor } from "../lib/tokens.js";
import { useState } from "../lib/ui.js";

export const gameChoices = () =>
  [...LISTED.keys()].map((value) => ({ value, label: t(`game.${value}`) }));

/** @param {string} bot */
export const botName = (bot) => (hasWords(`bot.${bot}`) ? t(`bot.${bot}`) : bot);

/** The opponent that this player last chose, or the gentlest that plays sensibly.
 * @param {string[]} bots */
export const opponent = (bots) =>
  [prefs.value.opponent, "novice"].find((bot) => bots.includes(bot)) ?? "odds";

/** The table that a game against this bot goes back to, if any.
 * @param {string} game @param {string | undefined} bot */
export const tableToResume = (game, bot) => (bot === LEARNER ? learnerTables()[game] : undefined);

/** Goes back to a table, or returns false if it is gone. @param {string} code */
async function resume(code) {
  try {
    const headers = { Authorization: `Bearer ${tokenFor(code)}` };
    await requestJson(`api/v1/tables/${code}/rounds?before=1`, { headers });
  } catch (refusal) {
    const reason = /** @type {import("../lib/protocol.js").Refusal} */ (refusal).code;
    if (reason !== "no_such_table" && reason !== "damaged_table") throw refusal;
    noteLearnerTable(code, null);
    return false;
  }
  remember("resuming", code, "sessionStorage");
  go(`t/${code}`);
  return true;
}

/** `create` makes a table and goes to it, unless there is one to resume. */
export function useCreate() {
  const [busy, setBusy] = useState(false);
  /** @param {{game: import("../lib/protocol.js").GameName, rules?: string, bots?: string[], [field: string]: unknown}} fields */
  async function create(fields, { afresh = false } = {}) {
    setBusy(true);
    try {
      const last = !afresh && tableToResume(listedAs(fields), fields.bots?.[0]);
      if (last && (await resume(last))) return;
      const { code, token } = await requestJson("api/v1/tables", {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(fields),
      });
      keepToken(code, token);
      go(`t/${code}`);
    } catch (refusal) {
      toastRefusal(/** @type {import("../lib/protocol.js").Refusal} */ (refusal));
      setBusy(false);
    }
  }
  return { create, busy };
}

/** What starts a game against one bot at once. @param {string} game @param {string[]} bots */
export const againstBot = (game, bots) => ({
  name: prefs.value.name || t("name.default"),
  ...listedGame(game),
  bots: [opponent(bots)],
  start: true,
});
