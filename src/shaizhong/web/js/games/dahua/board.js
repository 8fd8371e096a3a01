// What everyone may see of a round in play: the call to beat, and the calls so far.
import { HintsChip } from "../../coach/table-controls.js";
import { parseCall, saysFei } from "../../lib/calls.js";
import { prefs } from "../../lib/store.js";
import { classes, html, listen, useLayoutEffect, useRef } from "../../lib/ui.js";
import { t, words } from "../../lib/i18n.js";
import { Dice, Die } from "../../parts/die.js";
import { useTable } from "../../table/context.js";
import { Move, Saying } from "./call.js";
import { verdict } from "./game.js";

/** @typedef {import("../../lib/protocol.js").DaHuaRound} DaHuaRound */

/** @param {{round: {wild: boolean}}} props */
export const WildChip = ({ round }) =>
  html`<p class=${classes("wild-chip", !round.wild && "off")}><${Die}
    face=${1} />${t(round.wild ? "wild.yes" : "wild.no")}</p>`;

/** @param {{last: string, by: string, most: number, fei?: boolean}} props */
export function CallToBeat({ last, by, most, fei }) {
  const { sayings, speak, sound } = prefs.value;
  return html`<p class="by">${by}</p>
    <${Move} key=${last} move=${last} fei=${fei} class="to-beat" />
    <${Saying} move=${last} fei=${fei} most=${most} shown=${sayings} aloud=${speak && sound} />`;
}

/** @param {{round: DaHuaRound}} props */
export function Board({ round }) {
  const { about } = useTable();
  const { last, moves, stake } = round;
  const before = moves.filter(({ move }) => parseCall(move)).at(-2)?.move ?? null;
  const dice =
    round.match?.dice.reduce((a, b) => a + b) ?? round.players.length * Number(round.options.dice);
  return html`<section class="board" aria-label=${t("board.label")}>
    ${
      last
        ? html`<${CallToBeat} last=${last} by=${about("board.by", round.caller)} most=${round.most}
          fei=${saysFei(last, before)} />`
        : html`<p class="no-call display">${t("board.no_call")}</p>
          <p class="saying">${t("board.what_to_call", { count: dice })}</p>`
    }
    <div class="chips">
      <${WildChip} round=${round} />
      ${stake > 1 && html`<p class="stake-chip">${t("board.stake", { stake })}</p>`}
      <${HintsChip} />
    </div>
  </section>`;
}

/** Each straight shown and each move made, the newest kept in view.
 * @param {{round: DaHuaRound, wrapped?: boolean}} props */
export function Trail({ round, wrapped }) {
  const view = useTable();
  const { table, name, show } = view;
  const { moves, straights } = round;
  const strip = useRef(/** @type {HTMLElement | null} */ (null));
  const showNewest = () => strip.current?.scrollTo(strip.current.scrollWidth, 0);
  useLayoutEffect(showNewest, [round.step, words.value.language]);
  useLayoutEffect(() => listen(window, "resize", showNewest), []);
  // For whoever looked away, the last reveal stays within reach.
  const previous = round === table.round && table.previous?.game === "dahua" && table.previous;
  return html`<ol ref=${strip} class=${classes("trail", wrapped && "wrapped")}
    tabindex=${wrapped ? undefined : 0}
    aria-label=${t("trail.label")}>
    ${
      previous &&
      previous.result &&
      !previous.void &&
      html`<li class="previous">
      <button onClick=${() => show("last", { round: previous })}>${t("trail.previous", { verdict: verdict(previous, view) })}</button>
    </li>`
    }
    ${straights.map(
      ({ player, dice }) =>
        html`<li><bdi>${name(player)}</bdi><${Dice} dice=${dice} />${t("trail.straight")}</li>`,
    )}
    ${moves.map(
      ({ player, move, auto }) => html`<li>
        <bdi>${name(player)}</bdi><${Move} move=${move} />
        ${auto && html`<em class="auto">${t("trail.auto")}</em>`}
      </li>`,
    )}
  </ol>`;
}
