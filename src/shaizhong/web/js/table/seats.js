// Everyone in the round, in playing order, with a line of their own under each name.
import { classes, html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../parts/icon.js";
import { useTable } from "./context.js";
import { isAway } from "./turn.js";

/** @typedef {import("../lib/protocol.js").PlayerId} PlayerId */

const WIDEST_ROW = 6;

/**
 * @param {object} props
 * @param {PlayerId[]} props.players
 * @param {PlayerId[]} props.awaited
 * @param {(id: PlayerId) => import("../lib/ui.js").Children} props.line
 * @param {(id: PlayerId) => import("../lib/ui.js").Children} [props.mark] goes between the two
 * @param {PlayerId[]} [props.out] those who are out of a match
 * @param {string} [props.class]
 */
export function Seats({ players, awaited, line, mark, out, class: extra }) {
  const { you, player, name } = useTable();
  const columns = Math.ceil(players.length / Math.ceil(players.length / WIDEST_ROW));
  return html`<ol class=${classes("seats", columns > 4 && "crowded", extra)}
    style=${{ "--columns": columns }} aria-label=${t("sheet.players")}>
    ${players.map((id) => {
      const state = badge(player(id));
      return html`<li key=${id} class=${classes("seat", id === you.player && "me", out?.includes(id) && "out")}
        aria-current=${awaited.includes(id)} title=${name(id)}>
        <bdi class="seat-name">${name(id)}</bdi>
        ${id === you.player && html`<span class="visually-hidden">${t("player.you")}</span>`}
        ${
          state &&
          html`<span class="seat-badge" role="img" aria-label=${state.label}><${Icon}
          name=${state.icon} /></span>`
        }
        ${mark?.(id)}
        <span class="seat-line">${line(id)}</span>
      </li>`;
    })}
  </ol>`;
}

/** @param {import("../lib/protocol.js").Player | undefined} player */
function badge(player) {
  if (!player?.seated) return { icon: "door", label: t("player.left") };
  if (player.bot || player.stand_in) return { icon: "bot", label: t("player.bot") };
  return isAway(player) && { icon: "away", label: t("player.away") };
}
