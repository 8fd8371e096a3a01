// A game of Zui Lü or Chu Hong: the bowl, the throws and the standings.
import { useShaking } from "../../lib/device.js";
import { t } from "../../lib/i18n.js";
import { html, range, useRef, useState } from "../../lib/ui.js";
import { diceText, Die } from "../../parts/die.js";
import { IconButton } from "../../parts/icon.js";
import { Sheet } from "../../parts/sheet.js";
import { Stage, useFit } from "../../parts/stage.js";
import { ActionBar, BetweenRounds } from "../../table/action-bar.js";
import { net, signed, useTable } from "../../table/context.js";
import { Seats, Turn } from "../../table/seats.js";
import { Standings } from "../../table/tally.js";
import { scoresWithAnte } from "./game.js";
import { LatestThrow, ThrowLog } from "./throw.js";

/** @typedef {import("../../lib/protocol.js").BowlRound} BowlRound */
/** @typedef {{round: BowlRound, tv?: boolean}} Props */

/** @param {Props} props */
export function BowlGame({ round, tv }) {
  if (round.phase === "over") return html`<${Over} round=${round} tv=${tv} />`;
  const log = html`<div class="wide-only">
    <${ThrowLog} round=${round} throws=${round.throws.slice(-5).reverse()} />
  </div>`;
  return html`<div class="play">
    <div class="play-area">
      <${Seats} players=${round.order.flat()} awaited=${round.awaited}
        line=${(/** @type {number} */ id) => seatLine(round, id)} />
      <${Turn} round=${round} />
      <${LatestInBowl} round=${round} />
      <${Facts} round=${round} />
    </div>
    ${!tv && html`<${ActionBar} round=${round} above=${log}><${Controls} round=${round} /><//>`}
  </div>`;
}

/** @param {BowlRound} round @param {number} id */
function seatLine(round, id) {
  if (!round.throws.length) {
    const face = round.order_throws.find(({ player }) => player === id)?.face;
    return face && html`<span role="img" aria-label=${face}><${Die} face=${face} /></span>`;
  }
  const { won = 0, lost = 0 } = round.scores.find(({ player }) => player === id) ?? {};
  if (round.pot !== null)
    return html`<b>${signed(net({ player: id, won, lost, ante: round.ante }))}</b>`;
  return html`<span class="two-tallies" role="img" aria-label=${t("seat.won_fined", { won, lost })}>
    ${won > 0 && html`<b class="good">+${won}</b>`}${lost > 0 && html`<b class="bad">−${lost}</b>`}
    ${!won && !lost && html`<b>0</b>`}
  </span>`;
}

/** The die that was last thrown for order, if this screen saw it thrown. @param {BowlRound} round */
function useOrderDie({ number, step, order_throws, awaited }) {
  const seen = useRef({ number, step, awaited, order_throws, dice: /** @type {number[]} */ ([]) });
  const before = seen.current;
  if (before.number !== number || before.step !== step) {
    const changed = order_throws.find(
      (now) =>
        !before.order_throws.some((old) => old.player === now.player && old.face === now.face),
    );
    // A throw that repeats a face changes nothing but who is awaited.
    const thrower = before.awaited.find((id) => !awaited.includes(id)) ?? before.awaited[0];
    const thrown = changed ?? order_throws.find(({ player }) => player === thrower);
    seen.current = { number, step, awaited, order_throws, dice: thrown ? [thrown.face] : [] };
  }
  return seen.current.dice;
}

/** @param {Props} props */
function LatestInBowl({ round }) {
  const { about } = useTable();
  const fit = useFit();
  const orderDie = useOrderDie(round);
  const thrown = round.throws.at(-1);
  return html`<${Stage} class="bowl-set" fit=${fit}>
    <${Bowl} dice=${thrown?.dice ?? orderDie} seed=${thrown?.step ?? round.step} />
    ${
      thrown
        ? html`<${LatestThrow} key=${thrown.step} round=${round} thrown=${thrown} />`
        : html`<div class="latest">
          <b class="throw-name plain">${round.phase === "order" ? t("order.title") : about("order.first", round.order[0][0])}</b>
          <p class="gloss">${t(`order.${round.game}`)}</p>
        </div>`
    }
  <//>`;
}

/** @param {Props} props */
function Facts({ round: { lap, options, pot, mark } }) {
  const { name } = useTable();
  return html`<dl class="facts">
    <div><dt>${t("bowl.lap")}</dt><dd><b>${lap}</b>/${options.turns}</dd></div>
    <div class="mark">
      <dt>${t("bowl.mark")}</dt>
      <dd>${mark ? html`<b>${mark.points}</b><bdi>${name(mark.player)}</bdi>` : t("bowl.no_mark")}</dd>
    </div>
    ${pot !== null && html`<div class="pot"><dt>${t("bowl.pot")}</dt><dd><b>${pot}</b></dd></div>`}
  </dl>`;
}

/** @param {Props} props */
function Controls({ round }) {
  const { you, name, move, answer, show, busy } = useTable();
  const [looking, setLooking] = useState(false);
  const [thrower] = you.throws_for;
  const ready = thrower !== undefined && !busy;
  const roll = () => ready && move("roll", thrower === you.player ? {} : { player: thrower });
  useShaking(roll);
  const forGuest = thrower !== undefined && thrower !== you.player;
  return html`${round.phase === "order" && html`<button class="button" onClick=${() => answer("throw_for_order")}>${t("order.for_all")}</button>`}
    <div class="throw-controls">
      <${IconButton} icon="bowl" label=${t("sheet.named")}
        onClick=${() => show("named", { game: round.game, rules: round.rules })} />
      <button class="button primary big throw" aria-disabled=${!ready} onClick=${roll}
        data-meaning="throw ${thrower} ${round.phase} ${round.throws.at(-1)?.step}">
        <span>${forGuest ? t("bowl.throw_for", { name: name(thrower) }) : t("bowl.throw")}</span>
      </button>
      <${IconButton} icon="clock" label=${t("bowl.recent")} onClick=${() => setLooking(true)} />
    </div>
    ${
      looking &&
      html`<${Sheet} title=${t("bowl.recent")} onClose=${() => setLooking(false)}>
      <${ThrowLog} round=${round} throws=${[...round.throws].reverse()} />
    <//>`
    }`;
}

/** @param {Props} props */
function Over({ round, tv }) {
  const title = round.void
    ? t("round.void.game")
    : t(round.pot === 0 ? "bowl.pot_empty" : "bowl.over");
  return html`<section class="scroll bowl-over" tabindex="0" aria-label=${t("reveal.label")}>
      <div class="column stack">
        ${round.throws.length > 0 && html`<${LatestInBowl} round=${round} />`}
        <h2 class="display">${title}</h2>
        ${!round.void && html`<${FinalStandings} round=${round} />`}
      </div>
    </section>
    ${!tv && html`<${BetweenRounds} />`}`;
}

const PETALS = 20;

const BowlArt = () =>
  html`<svg class="bowl-art" viewBox="-100 -100 200 200" aria-hidden="true">
    <circle r="99" fill="#e9eeec" />
    <circle r="95.5" fill="none" stroke="#27478f" stroke-width="2" />
    <g fill="none" stroke="#27478f" stroke-width="1.5" stroke-linecap="round">
      ${range(1, PETALS).map(
        (petal) => html`<path transform="rotate(${(360 / PETALS) * petal})"
          d="M-13-79q3-13 14-12q8 2 5 8q-3 3-6 0q-1-3 2-3M13-79H2" />`,
      )}
    </g>
    <circle r="77" fill="#27478f" />
    <circle r="73" fill="#1d3673" />
    <circle cy="3" r="62" fill="#213d80" />
    <circle cy="3" r="24" fill="none" stroke="#3a5aa6" stroke-width="1.5" />
  </svg>`;

/** Where a die comes to rest. It looks haphazard, and is the same on every screen.
 * @param {number} place @param {number} count @param {number} seed */
function resting(place, count, seed) {
  const jitter = (/** @type {number} */ salt) => Math.sin((seed + 1) * 12.9898 * (place + salt));
  const angle = seed * 2.4 + ((place + jitter(1) * 0.06) * 2 * Math.PI) / count;
  const reach = count === 1 ? 4 : 11 + 2.2 * count + jitter(2);
  return {
    left: `${50 + reach * Math.cos(angle)}%`,
    top: `${50 + reach * Math.sin(angle)}%`,
    "--tilt": `${Math.round(jitter(3) * 28)}deg`,
    "--from-x": `${Math.round(-170 * Math.cos(angle + 1))}%`,
    "--from-y": `${Math.round(-170 * Math.sin(angle + 1))}%`,
  };
}

/** The dice tumble afresh whenever `seed` changes. @param {{dice: number[], seed: number}} props */
const Bowl = ({ dice, seed }) =>
  html`<div class="bowl" role="img" aria-label=${dice.length ? diceText(dice) : t("bowl.empty")}>
    <${BowlArt} />
    ${dice.map(
      (
        face,
        place,
      ) => html`<span key="${seed}/${place}" class="tumbling" style=${resting(place, dice.length, seed)}>
        <${Die} face=${face} />
      </span>`,
    )}
  </div>`;

/** @param {{round: BowlRound}} props */
const FinalStandings = ({ round }) =>
  html`<${Standings} game=${round.game} rows=${scoresWithAnte(round)} />
    ${round.pot !== null && html`<p class="aside">${t("bowl.pot_left", { pot: round.pot })}</p>`}`;

/** @param {{round: BowlRound}} props */
export const Recap = ({ round }) =>
  html`${!round.void && html`<${FinalStandings} round=${round} />`}
    <${ThrowLog} round=${round} throws=${round.throws} />`;
