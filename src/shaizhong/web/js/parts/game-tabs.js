import { html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";

/** Links to the same kind of page for each game.
 * @param {{base: string, games: string[], game: string}} props */
export const GameTabs = ({ base, games, game }) =>
  html`<nav class="tabs" aria-label=${t("settings.game")}>
    ${games.map(
      (each) =>
        html`<a href="${base}/${each}" aria-current=${each === game && "page"}>${t(`game.${each}`)}</a>`,
    )}
  </nav>`;
