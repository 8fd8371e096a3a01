// The reveal after several calls were opened: each duel is counted and settled in turn.
import { classes, html, useEffect, useRef, useState } from "../../../lib/ui.js";
import { t } from "../../../lib/i18n.js";
import { FURTHER_DUEL_MS } from "../../../table/held-result.js";
import { Move } from "../call.js";
import { crowding, Hands, Verdict } from "../count.js";
import { duelsOf } from "../wording.js";

/** How long the cups take to lift, and the first duel to be counted. */
const FIRST_DUEL_MS = 2200;

/**
 * @param {object} props
 * @param {import("../../../lib/protocol.js").DaHuaRound} props.round
 * @param {import("../../../table/context.js").Wording} props.wording
 * @param {import("../../../lib/ui.js").Children} props.children what must wait for the last duel
 */
export function Duels({ round, wording, children }) {
  const duels = duelsOf(round);
  const [shown, show] = useState(0);
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const timers = useRef(/** @type {number[]} */ ([]));
  const stop = () => timers.current.forEach(clearTimeout);
  const startOf = (/** @type {number} */ place) => FIRST_DUEL_MS + (place - 1) * FURTHER_DUEL_MS;
  // Where nothing is animated, all are settled at once, and a tap shows any of their counts.
  useEffect(() => {
    if (!box.current?.getAnimations({ subtree: true }).length) return;
    timers.current = duels.slice(1).map((_, at) => setTimeout(show, startOf(at + 1), at + 1));
    return stop;
  }, []);
  useEffect(() => {
    const row = /** @type {HTMLElement} */ (box.current?.querySelector("[aria-pressed=true]"));
    row.offsetParent?.scrollTo(0, row.offsetTop - row.offsetHeight / 2);
  }, [shown]);
  /** @param {number} place */
  const look = (place) => {
    stop();
    show(place);
  };
  const settledAt = (/** @type {number} */ place) => `${startOf(place) + FURTHER_DUEL_MS / 2}ms`;
  const allSettled = { "--settled": settledAt(duels.length - 1) };
  return html`<div ref=${box} class=${classes("count several", crowding(round.players.length))}
    style=${allSettled}>
    <${Hands} duel=${duels[shown]} name=${wording.name} />
    <ol class="duels" aria-label=${t("duels.label")}>
      ${duels.map(
        (
          duel,
          place,
        ) => html`<li><button class="call-row" aria-pressed=${place === shown} onClick=${() => look(place)}
          style=${{ "--settled": settledAt(place) }}>
          <bdi>${wording.name(duel.caller)}</bdi><${Move} move=${duel.call} />
          <span class="duel-outcome">
            <small>${t(duel.loser === duel.caller ? "duels.false" : "duels.true", { count: duel.count })}</small>
            ${wording.about(duel.stake ? "reveal.loses" : "duels.no_dice", duel.loser, { amount: wording.amount(duel.stake, round.unit) })}
          </span>
        </button></li>`,
      )}
    </ol>
    <${Verdict} round=${round} wording=${wording} />
  </div>
  <div class="stack after-duels" style=${allSettled}>${children}</div>`;
}
