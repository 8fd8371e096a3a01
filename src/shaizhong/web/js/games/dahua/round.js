// A round of Da Hua, from the shake to the reveal, and when it is looked back on.
import { Guarantee, ReviewButton } from "../../coach/table-controls.js";
import { t } from "../../lib/i18n.js";
import { prefs } from "../../lib/store.js";
import { classes, html } from "../../lib/ui.js";
import { Cup, CupArt } from "../../parts/cup.js";
import { Stage } from "../../parts/stage.js";
import { ActionBar, BetweenRounds } from "../../table/action-bar.js";
import { useTable } from "../../table/context.js";
import { Seats, Turn } from "../../table/seats.js";
import { talliesOf } from "../../table/tally.js";
import { Board, Trail } from "./board.js";
import { Move } from "./call.js";
import { Controls } from "./controls.js";
import { Count } from "./count.js";
import { useVariants, WithVariants } from "./with-variants.js";

/** @typedef {{round: import("../../lib/protocol.js").DaHuaRound, tv?: boolean}} Props */

/** @param {Props} props */
export const DaHua = (props) =>
  html`<${WithVariants} round=${props.round}><${Round} ...${props} /><//>`;

/** @param {Props} props */
function Round({ round, tv }) {
  const { table, you } = useTable();
  const variants = useVariants();
  if (round.phase === "over") {
    const hasDuels = round.result?.earlier.length;
    const halves = !round.void && (hasDuels ? "halved with-duels" : round.match_after && "halved");
    return html`<section key=${round.number} class="scroll reveal" tabindex="0"
      aria-label=${t("reveal.label")}>
        <div class=${classes("column stack", halves)}><${Reveal} round=${round} tv=${tv} /></div>
      </section>
      ${!tv && html`<${BetweenRounds} />`}`;
  }

  /** @param {number} id */
  const line = (id) => {
    const latest = round.moves.filter(({ player }) => player === id).at(-1);
    if (latest) return html`<${Move} move=${latest.move} />`;
    if (round.phase === "shaking")
      return html`<small>${round.awaited.includes(id) ? "…" : t("seat.ready")}</small>`;
    if (round.match) return null;
    const tally = talliesOf(table, "dahua").find(({ penalty }) => penalty === round.unit);
    const lost = tally?.rows.find(({ player }) => player === id)?.lost;
    return Boolean(lost) && html`<small>${t("seat.lost", { count: lost })}</small>`;
  };
  const cupOnly = round.spoken || round.phase === "shaking";
  const shakes = round.straights.filter(({ player }) => player === you.player).length;
  return html`<div class="play">
    <div class="play-area">
      ${
        variants
          ? html`<${variants.VariantSeats} round=${round} line=${line} />`
          : html`<${Seats} players=${round.players} awaited=${round.awaited} line=${line} />`
      }
      <${Turn} round=${round} />
      ${variants && html`<${variants.RoundNotice} round=${round} />`}
      <${Stage} class=${cupOnly && "cup-only"}>
        ${!cupOnly && html`<${Board} round=${round} />`}
        ${
          you.dice
            ? html`<${Cup} key="cup" dice=${you.dice} lifted=${prefs.value.lifted}
              note=${you.actions.includes("roll") ? t("shake.straight") : undefined}
              shake=${round.moves.length ? "" : `${round.number}/${shakes}`} />`
            : cupOnly && html`<div class="cup-place"><${CupArt} /></div>`
        }
      <//>
      <${Trail} round=${round} />
    </div>
    ${!tv && html`<${ActionBar} round=${round}><${Controls} round=${round} /><//>`}
  </div>`;
}

/** @param {Props} props */
export const Recap = (props) =>
  html`<${WithVariants} round=${props.round}><${Reveal} ...${props} /><//>`;

/** @param {Props} props */
function Reveal({ round, tv }) {
  const view = useTable();
  const variants = useVariants();
  const afterwards = html`${variants && html`<${variants.MatchStanding} round=${round} />`}
    ${!tv && html`<${ReviewButton} round=${round} />`}
    <${Trail} round=${round} wrapped />
    <${Guarantee} round=${round} />`;
  if (round.void) {
    return html`<h2 class="display void-notice">${t("round.void", { number: round.ordinal })}</h2>${afterwards}`;
  }
  return variants && round.result?.earlier.length
    ? html`<${variants.Duels} round=${round} wording=${view}>${afterwards}<//>`
    : html`<${Count} round=${round} wording=${view} />${afterwards}`;
}
