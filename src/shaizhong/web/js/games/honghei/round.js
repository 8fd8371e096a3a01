// A round of Red and Black: the picks, and the cups as they lift.
import { moveText, t } from "../../lib/i18n.js";
import { prefs } from "../../lib/store.js";
import { noteOutsideChange } from "../../lib/stray-taps.js";
import { classes, html, useEffect, useState } from "../../lib/ui.js";
import { Cup, CupArt } from "../../parts/cup.js";
import { Dice } from "../../parts/die.js";
import { Sheet } from "../../parts/sheet.js";
import { Stage } from "../../parts/stage.js";
import { ActionBar, BetweenRounds } from "../../table/action-bar.js";
import { useTable } from "../../table/context.js";
import { Seats, Turn } from "../../table/seats.js";
import { picked, verdict } from "./game.js";

/** @typedef {{round: import("../../lib/protocol.js").HongHeiRound, tv?: boolean}} Props */
/** @typedef {import("../../lib/protocol.js").HongHeiRound} Round */

const FULL_CUP = 5;
/** How long the lifted cups stay in view. The clock waits as long, and bots a little longer. */
const LIFT_MS = 3500;

/** @param {Props} props */
export function HongHei({ round, tv }) {
  if (round.phase !== "over")
    return html`<${InPlay} key=${round.number} round=${round} tv=${tv} />`;
  return html`<${Revealed} key=${round.number}><${Recap} round=${round} whole=${false} /><//>
    ${!tv && html`<${BetweenRounds} />`}`;
}

/** @param {{children: import("../../lib/ui.js").Children}} props */
const Revealed = ({ children }) =>
  html`<section class="scroll reveal" tabindex="0" aria-label=${t("reveal.label")}>
    <div class="column stack">${children}</div>
  </section>`;

/** @param {Props} props */
function InPlay({ round, tv }) {
  const view = useTable();
  const { you } = view;
  const lifts = round.lifts.length;
  const lift = round.lifts.at(-1);
  const [seen, setSeen] = useState(lifts);
  const [looking, setLooking] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => {
      noteOutsideChange();
      setSeen(lifts);
    }, LIFT_MS);
    return () => clearTimeout(timer);
  }, [lifts]);

  if (lift && (seen < lifts || tv)) {
    return html`${tv && html`<${Turn} round=${round} />`}
      <${Revealed} key=${lifts}><${Lift} round=${round} lift=${lift} /><//>
      ${
        !tv &&
        html`<${ActionBar} round=${round}>
        <button class="button big" onClick=${() => setSeen(lifts)}>${t("honghei.go_on")}</button>
      <//>`
      }`;
  }
  /** @param {number} id */
  const line = (id) => {
    const count = lift?.cups.find(({ player }) => player === id)?.left ?? FULL_CUP;
    return html`<small>${t("honghei.left", { count })}</small>`;
  };
  return html`<div class="play">
    <div class="play-area">
      <${Seats} players=${round.players} awaited=${round.awaited} line=${line} />
      <${Turn} round=${round} />
      <${Stage} class="cup-only">
        ${
          you.dice
            ? html`<${Cup} dice=${you.dice} lifted=${prefs.value.lifted} shake="${round.number}/${lifts}" />`
            : html`<div class="cup-place"><${CupArt} /></div>`
        }
      <//>
      ${lift && html`<button class="button small last-lift" onClick=${() => setLooking(true)}>${picked(lift, view)}</button>`}
    </div>
    ${!tv && html`<${ActionBar} round=${round}><${Picks} round=${round} /><//>`}
    ${
      lift &&
      looking &&
      html`<${Sheet} title=${t("reveal.label")} onClose=${() => setLooking(false)}>
      <${Lift} round=${round} lift=${lift} />
    <//>`
    }
  </div>`;
}

/** The buttons are the same whatever is under the cup, so a neighbour learns nothing from them.
 * @param {Props} props */
function Picks({ round }) {
  const { you, move } = useTable();
  return html`<div class="picks" role="group" aria-label=${t("honghei.prompt")}>
    ${Object.entries(round.picks).map(([pick, faces]) => {
      const may = you.actions.includes(pick);
      return html`<button class="button" aria-disabled=${!may} onClick=${() => may && move(pick)}>
        <b>${moveText(pick)}</b><${Dice} dice=${faces} />
      </button>`;
    })}
  </div>`;
}

const MANY = 5;

/** @param {{round: Round, lift: Round["lifts"][number]}} props */
export function Lift({ round, lift }) {
  const view = useTable();
  const faces = round.picks[lift.move];
  const isLast = lift.cups.some(({ left }) => !left);
  return html`<div class=${classes("count lift", lift.cups.length > MANY && "many")}>
    <p class="claimed">
      <b>${picked(lift, view)}</b><${Dice} dice=${faces} />
      ${lift.auto && html`<em class="auto">${t("trail.auto")}</em>`}
    </p>
    <ul class="hands">
      ${lift.cups.map(({ player, dice, left }, place) => {
        const sorted = [...dice].sort();
        return html`<li class=${classes("hand", !left && "loser")} style=${{ "--place": place }}>
          <span class="hand-name"><bdi>${view.name(player)}</bdi></span>
          <${Dice} dice=${sorted} lit=${sorted.map((face) => !faces.includes(face))} />
          <b class="hand-count" role="img" aria-label=${t("honghei.left", { count: left })}>${left}</b>
          <${CupArt} />
        </li>`;
      })}
    </ul>
    ${
      isLast &&
      html`<div class=${classes("verdict", !lift.cups.some(({ player, left }) => !left && view.isYou(player)) && "won")}>
      <h2 class="display">${verdict(round, view)}</h2><p>${t("honghei.no_dice")}</p>
    </div>`
    }
  </div>`;
}

/** A finished round: its last lift, or with `whole` every one. @param {{round: Round, whole?: boolean}} props */
export function Recap({ round, whole = true }) {
  if (round.void) {
    return html`<h2 class="display void-notice">${t("round.void", { number: round.ordinal })}</h2>`;
  }
  return round.lifts
    .slice(whole ? 0 : -1)
    .map((lift) => html`<${Lift} round=${round} lift=${lift} />`);
}
