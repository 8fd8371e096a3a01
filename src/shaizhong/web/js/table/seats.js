// Who is in the round, whose move it is, and how long they have.
import { gameOf } from "../games/index.js";
import { t } from "../lib/i18n.js";
import { classes, html, useEffect, useState } from "../lib/ui.js";
import { Icon } from "../parts/icon.js";
import { Guarded } from "../parts/sheet.js";
import { useTable } from "./context.js";

/** @typedef {import("../lib/protocol.js").PlayerId} PlayerId */
/** @typedef {import("../lib/protocol.js").Round} Round */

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

const URGENT_SECONDS = 5;
const MOST_NAMED = 2;

/** @param {Round} round @param {import("./context.js").TableView} view */
export function turnText(round, view) {
  const { you, name } = view;
  const { awaited, phase } = round;
  const game = gameOf(round.game);
  if (!game.simultaneousPhases.includes(phase)) return game.turnText(round, view);
  if (you.player !== null && awaited.includes(you.player)) return t(`turn.${phase}`);
  return awaited.length > MOST_NAMED
    ? t("turn.waiting_many", { count: awaited.length })
    : t("turn.waiting", { names: awaited.map(name) });
}

/** Whether play waits for this phone: for its owner, or for a friend who shares it.
 * @param {Round} round @param {import("./context.js").TableView} view */
export const awaitsYou = ({ awaited }, { you }) =>
  awaited.some((id) => id === you.player || you.throws_for.includes(id));

/** @param {{round: Round}} props */
export function Turn({ round }) {
  const view = useTable();
  const { isHost, player } = view;
  const stalled = round.awaited.some((id) => isAway(player(id)));
  return html`<div class=${classes("turn", awaitsYou(round, view) && "mine")}>
    <p>${turnText(round, view)}</p>
    ${round.deadline && html`<${Countdown} deadline=${round.deadline} />`}
    ${isHost && stalled && html`<${MoveOn} class="button small" />`}
  </div>`;
}

/** Asks first, naming who will be moved: those who are away, or else every person awaited.
 * @param {{class: string, children?: import("../lib/ui.js").Children}} props */
export function MoveOn({ class: extra, children }) {
  const { table, player, name, answer, show } = useTable();
  const people = (table.round?.awaited ?? []).filter((id) => !isPlayedByBot(player(id)));
  const away = people.filter((id) => isAway(player(id)));
  const players = away.length ? away : people;
  if (!players.length) return null;
  const moveOn = async () => (await answer("move_on", { players })) && show("");
  const key = `${table.round?.number}/${table.round?.step}/${players}`;
  return html`<${Guarded} key=${key} class=${extra} action=${t("host.move_on")} onConfirm=${moveOn}
    question=${t("host.move_on.question", { names: players.map(name) })}>${children}${t("host.move_on")}<//>`;
}

/** @param {import("../lib/protocol.js").Player | undefined} player */
const isPlayedByBot = (player) => !player?.seated || Boolean(player.bot || player.stand_in);

/** @param {import("../lib/protocol.js").Player | undefined} player */
export const isAway = (player) => !isPlayedByBot(player) && !player?.online;

/** Counts down to a time on the server's clock. @param {number | undefined} until */
export function useSecondsLeft(until) {
  const { skew } = useTable();
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = until ? setInterval(() => tick((ticks) => ticks + 1), 250) : 0;
    return () => clearInterval(timer);
  }, [until]);
  return Math.max(0, Math.ceil(((until ?? 0) - skew - Date.now()) / 1000));
}

/** As minutes and seconds. @param {number | undefined} until */
export function useTimeLeft(until) {
  const seconds = useSecondsLeft(until);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {{deadline: number}} props */
function Countdown({ deadline }) {
  const count = useSecondsLeft(deadline);
  return html`<span role="timer" class=${classes("countdown", count <= URGENT_SECONDS && "urgent")}>
    <${Icon} name="clock" />${t("clock.seconds", { count })}
  </span>`;
}
