// Making a table, and the choices that go into one.
import { GAME_NAMES } from "../games/lookup.js";
import { requestJson } from "../lib/http.js";
import { toastRefusal } from "../lib/notices.js";
import { prefs } from "../lib/prefs.js";
import { go } from "../lib/router.js";
import { keepToken } from "../lib/tokens.js";
import { useState } from "../lib/ui.js";
import { hasWords, t } from "../lib/i18n.js";

export const gameChoices = () => GAME_NAMES.map((value) => ({ value, label: t(`game.${value}`) }));

/** @param {string} bot */
export const botName = (bot) => (hasWords(`bot.${bot}`) ? t(`bot.${bot}`) : bot);

/** The opponent that this player last chose, or the gentlest that plays sensibly.
 * @param {string[]} bots */
export const opponent = (bots) =>
  [prefs.value.opponent, "novice"].find((bot) => bots.includes(bot)) ?? "odds";

/** `create` makes a table and goes to it. */
export function useCreate() {
  const [busy, setBusy] = useState(false);
  /** @param {object} fields */
  async function create(fields) {
    setBusy(true);
    try {
      const { code, token } = await requestJson("/api/v1/tables", {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(fields),
      });
      keepToken(code, token);
      go(`/t/${code}`);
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
  game,
  bots: [opponent(bots)],
  start: true,
});
