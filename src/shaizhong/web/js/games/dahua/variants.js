// What only some house rules need: matches, reversing, opening several calls, and saying exact.
// with-variants.js fetches it, and hands its exports to the screens of a round.
import { parseCall } from "../../lib/calls.js";
import { moveText, t } from "../../lib/i18n.js";
import { classes, html, range, useEffect, useId, useRef, useState } from "../../lib/ui.js";
import { Select } from "../../parts/fields.js";
import { Icon, IconButton } from "../../parts/icon.js";
import { Guarded, Sheet } from "../../parts/sheet.js";
import { signed, useTable } from "../../table/context.js";
import { FURTHER_DUEL_MS } from "../../table/held-result.js";
import { Seats } from "../../table/seats.js";
import { Move } from "./call.js";
import { crowding, Hands, Verdict } from "./count.js";
import { duelsOf, palificoNotice } from "./game.js";

/** @typedef {import("../../lib/protocol.js").Match} Match */
/** @typedef {import("../../lib/protocol.js").DaHuaRound} DaHuaRound */
/** @typedef {{round: import("../../lib/protocol.js").DaHuaRound}} Props */
/** @typedef {{caller: number, call: string}} Said */

/** @param {Match} match @param {number} player */
const diceOf = ({ players, dice }, player) => dice[players.indexOf(player)];

/** @param {Match} match */
const whoIsOut = (match) => match.players.filter((player) => !diceOf(match, player));

/** A square for each die of a full cup, filled while it is held.
 * @param {{held: number, full: number}} props */
const DiceLeft = ({ held, full }) =>
  html`<span class="dice-left" role="img" aria-label=${t("match.dice_left", { count: held })}>
    ${range(1, full).map((die) => html`<i class=${classes(die <= held && "held")} />`)}
  </span>`;

/** Where a finished round leaves its match.
 * @param {{round: import("../../lib/protocol.js").DaHuaRound}} props */
export function MatchStanding({ round }) {
  const { table } = useTable();
  const { match: before } = round;
  const after = round.void ? round === table.round && table.match : round.match_after;
  if (!before || !after) return null;
  /** @param {number} id */
  const line = (id) => {
    if (id === after.winner) return html`<b>${t("match.winner")}</b>`;
    if (!diceOf(after, id)) return html`<small>${t("match.out")}</small>`;
    const change = round.void ? 0 : diceOf(after, id) - diceOf(before, id);
    return (
      change !== 0 && html`<b class=${change > 0 ? "gained" : "dropped"}>${signed(change)}</b>`
    );
  };
  return html`<${Seats} class="standing" players=${after.players} out=${whoIsOut(after)}
    awaited=${[after.winner]} line=${line}
    mark=${(/** @type {number} */ id) => html`<${DiceLeft} held=${diceOf(after, id)} full=${Number(round.options.dice)} />`} />`;
}

/** The table cannot hear the reversals of a round that is called aloud. @param {DaHuaRound} round */
const canTurnRound = ({ options, players, spoken }) =>
  options.reverse === "yes" && players.length > 2 && !spoken;

/** @param {{round: DaHuaRound, line: (id: number) => import("../../lib/ui.js").Children}} props */
export function VariantSeats({ round, line }) {
  const { match, awaited } = round;
  // The arrows take room, so the seats are crowded sooner.
  const isCrowded = (match ?? round).players.length > 3;
  const way =
    canTurnRound(round) &&
    classes("directed", round.reversals % 2 && "backward", isCrowded && "crowded");
  if (!match)
    return html`<${Seats} class=${way} players=${round.players} awaited=${awaited} line=${line} />`;
  return html`<${Seats} class=${way} players=${match.players} out=${whoIsOut(match)} awaited=${awaited}
    line=${(/** @type {number} */ id) => (diceOf(match, id) ? line(id) : html`<small>${t("match.out")}</small>`)}
    mark=${(/** @type {number} */ id) => html`<${DiceLeft} held=${diceOf(match, id)} full=${Number(round.options.dice)} />`} />`;
}

/** One line on what is special about this round. @param {{round: DaHuaRound}} props */
export function RoundNotice({ round }) {
  const { table, amount } = useTable();
  const { match, reversals } = round;
  const way = t(reversals % 2 ? "direction.backward" : "direction.forward");
  const notes = [
    match?.palifico && palificoNotice(round),
    match && !match.palifico && t("match.in_play", { count: match.dice.reduce((a, b) => a + b) }),
    canTurnRound(round) && way,
    reversals > 0 && t("direction.extra", { amount: amount(reversals, round.unit) }),
    match?.rounds && table.settings.spoken && !round.spoken && t("match.on_phones"),
  ].filter(Boolean);
  if (!notes.length) return null;
  const stress = match?.palifico ? "palifico" : reversals % 2 ? "backward" : "";
  return html`<p class="round-notice ${stress}">${notes.join(" · ")}</p>`;
}

/** @param {Props & {reversing: boolean, onReverse: () => void}} props */
export function VariantMoves({ round, reversing, onReverse }) {
  const { you, name, move } = useTable();
  const { options, step } = round;
  /** Whether an option that needs three players applies. @param {string} option */
  const has = (option) => options[option] === "yes" && round.players.length > 2;
  const hasExact = options.exact === "always" || (has("exact") && !round.match?.palifico);
  const [hasReverse, hasMany] = [has("reverse"), has("open-many")];
  if (!(hasExact || hasReverse || hasMany)) return null;
  const fields = { name: name(round.caller), call: round.last && moveText(round.last) };
  const isFull = round.match && diceOf(round.match, you.player ?? -1) === Number(options.dice);
  const question = isFull ? "exact.question.full" : "exact.question";
  return html`<div class="variant-moves">
    ${hasMany && html`<${OpenSeveral} key="several ${step}" round=${round} />`}
    ${
      hasExact &&
      html`<${Guarded} key="exact ${step}" hold class="button small exact-button"
      disabled=${!you.actions.includes("exact")} question=${t(question, fields)}
      action=${t("exact.say")} onConfirm=${() => move("exact")}>${t("exact.say")}<//>`
    }
    ${
      hasReverse &&
      html`<button class="button small reverse-button" aria-pressed=${reversing} data-meaning="reverse"
      disabled=${!you.reversals.length} onClick=${onReverse}><${Icon} name="undo" />${t("reverse.declare")}</button>`
    }
  </div>`;
}

/** @param {Props} props */
function OpenSeveral({ round }) {
  const [asking, setAsking] = useState(false);
  const offered = useTable().you.actions.filter((action) => action.startsWith("open "));
  return html`<button class="button small several-button" disabled=${!offered.length}
      onClick=${() => setAsking(true)}>${t("several.open")}</button>
    ${asking && html`<${WhomToOpen} round=${round} most=${offered.length + 1} onClose=${() => setAsking(false)} />`}`;
}

/** @param {Props & {most: number, onClose: () => void}} props */
function WhomToOpen({ round, most, onClose }) {
  const { name, amount, move } = useTable();
  const group = useId();
  const [chosen, choose] = useState(2);
  const latestFirst = round.moves
    .filter((each) => parseCall(each.move))
    .reverse()
    .slice(0, most);
  const names = latestFirst.slice(0, chosen).map(({ player }) => name(player));
  /** @param {(typeof latestFirst)[0]} said @param {number} place */
  const row = (said, place) => {
    const fields = { count: place + 1, name: name(said.player), call: moveText(said.move) };
    return html`<label class=${classes("choice", place < chosen ? "opened" : "spared")}>
      ${
        place > 0 &&
        html`<input type="radio" name=${group} value=${place + 1} checked=${place + 1 === chosen}
        aria-label=${t("several.back_to", fields)} onChange=${() => choose(place + 1)} />`
      }
      <span class="call-row"><bdi>${fields.name}</bdi><${Move} move=${said.move} /></span>
    </label>`;
  };
  return html`<${Sheet} title=${t("several.title")} onClose=${onClose}>
    <div class="call-list" role="radiogroup" aria-label=${t("several.how_many")}>${latestFirst.map(row)}</div>
    <small>${t(most > 2 ? "several.choose" : "several.note", { amount: amount(1 + round.reversals, round.unit) })}</small>
    <button class="button danger big" data-meaning="open several" onClick=${() => move(`open ${chosen}`)}>
      ${chosen > 2 && chosen === most ? t("several.all", { count: most }) : t("several.confirm", { names })}
    </button>
  <//>`;
}

/** How long the cups take to lift, and the first duel to be counted. */
const FIRST_DUEL_MS = 2200;

/**
 * @param {object} props
 * @param {import("../../lib/protocol.js").DaHuaRound} props.round
 * @param {import("../../table/context.js").Wording} props.wording
 * @param {import("../../lib/ui.js").Children} props.children what must wait for the last duel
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

/** @param {{onClick: () => void}} props */
export const ExactAloud = ({ onClick }) =>
  useTable().you.actions.includes("exact") &&
  html`<button class="button exact-button" onClick=${onClick}>${t("exact.aloud")}</button>`;

/** @param {{most: number, value: number, onChange: (reversals: number) => void}} props */
export const ReversalsAloud = ({ most, value, onChange }) =>
  useTable().you.reversals.length > 0 &&
  html`<${Select} inline label=${t("reverse.how_many")} value=${String(value)}
    choices=${range(0, most).map((count) => ({ value: String(count), label: count }))}
    onChange=${(/** @type {string} */ count) => onChange(Number(count))} />`;

/** The calls that have been entered, the latest first.
 * @param {{entered: Said[], onChange: (entered: Said[]) => void}} props */
export function OpenedSoFar({ entered, onChange }) {
  const { name } = useTable();
  if (!entered.length) return null;
  return html`<ol class="call-list">
      ${entered.map(
        ({ caller, call }, place) => html`<li class="call-row">
          <bdi>${name(caller)}</bdi><${Move} move=${call} />
          <${IconButton} icon="close" label=${t("several.remove", { name: name(caller) })}
            onClick=${() => onChange(entered.filter((_, other) => other !== place))} />
        </li>`,
      )}
    </ol>
    <h3 class="display">${t("several.and_before")}</h3>`;
}

/** @param {{calls: number, ready: boolean, onClick: () => void}} props `calls` counts this one too. */
export const TheCallBefore = ({ calls, ready, onClick }) =>
  useTable().you.actions.includes(`open ${calls + 1}`) &&
  html`<button class="button" data-meaning="the call before ${calls}" aria-disabled=${!ready}
    onClick=${() => ready && onClick()}>${t("several.add")}</button>`;
