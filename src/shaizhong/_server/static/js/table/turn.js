// Whose move it is, and how long they have.
import { classes, html, useEffect, useState } from "../lib/ui.js";
import { t } from "../lib/words.js";
import { Icon } from "../parts/icon.js";
import { useTable } from "./context.js";

/** @typedef {import("../lib/protocol.js").Round} Round */

const URGENT_SECONDS = 5;
const MOST_NAMED = 2;

/** @param {Round} round @param {import("./context.js").TableView} view */
export function turnText(round, { you, name, about }) {
  const { awaited, phase } = round;
  if (phase === "shaking" || phase === "order") {
    if (you.player !== null && awaited.includes(you.player)) return t(`turn.${phase}`);
    return awaited.length > MOST_NAMED
      ? t("turn.waiting_many", { count: awaited.length })
      : t("turn.waiting", { names: awaited.map(name) });
  }
  if (round.game === "dahua" && round.spoken) return about("turn.aloud", round.starter);
  return about(phase === "pi" ? "turn.pi" : "turn.now", awaited[0]);
}

/** Whether play waits for this phone: for its owner, or for a friend who shares it.
 * @param {Round} round @param {import("./context.js").TableView} view */
export const awaitsYou = ({ awaited }, { you }) =>
  awaited.some((id) => id === you.player || you.throws_for.includes(id));

/** @param {{round: Round}} props */
export function Turn({ round }) {
  const view = useTable();
  const { isHost, player, answer } = view;
  const stalled = round.awaited.some((id) => isAway(player(id)));
  return html`<div class=${classes("turn", awaitsYou(round, view) && "mine")}>
    <p>${turnText(round, view)}</p>
    ${round.deadline && html`<${Countdown} deadline=${round.deadline - view.skew} />`}
    ${
      isHost &&
      stalled &&
      html`<button class="button small" onClick=${() => answer("move_on")}>
      ${t("host.move_on")}
    </button>`
    }
  </div>`;
}

/** @param {import("../lib/protocol.js").Player | undefined} player */
export const isAway = (player) =>
  Boolean(player && !player.online && !player.bot && !player.stand_in);

/** @param {{deadline: number}} props */
function Countdown({ deadline }) {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick((ticks) => ticks + 1), 250);
    return () => clearInterval(timer);
  }, []);
  const count = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
  return html`<span role="timer" class=${classes("countdown", count <= URGENT_SECONDS && "urgent")}>
    <${Icon} name="clock" />${t("clock.seconds", { count })}
  </span>`;
}
