// The keys that enter a position: one's own dice, and the calls one after another.
import { percent } from "../coach/wording.js";
import { Move } from "../games/dahua/call.js";
import { parseCall, REVERSE, saysFei } from "../lib/calls.js";
import { t } from "../lib/i18n.js";
import { go } from "../lib/router.js";
import { html, range, useLayoutEffect, useRef, useState } from "../lib/ui.js";
import { Dice, Die } from "../parts/die.js";
import { Choices, Switch } from "../parts/fields.js";
import { IconButton } from "../parts/icon.js";
import { Sheet } from "../parts/sheet.js";
import { addressAfter, addressOf } from "./address.js";
import { facesOf, handWith, SLIGHT, useExploration } from "./hands.js";

/** @typedef {import("./screen.js").Props} Props */
/** @typedef {import("./answers.js").Exploration} Exploration */

/** How many of the commonest calls get a key. */
const COMMONEST = 4;

/** Whether these are the dice of a whole cup. @param {string} dice @param {number} size @param {number} sides */
export const isHand = (dice, size, sides) => new RegExp(`^[1-${sides}]{${size}}$`).test(dice);

/** The keys make way for the answer once the cup is full. @param {Props & {size: number}} props */
export function DiceKeys({ line: { sides }, place, size }) {
  // Dice that are being tapped in. They reach the address once the cup is full.
  const [draft, setDraft] = useState("");
  const isFull = isHand(place.dice, size, sides);
  const shown = isFull ? place.dice : draft;
  const enter = (/** @type {string} */ dice) => {
    const hand = dice.length < size ? "" : [...dice.slice(0, size)].sort().join("");
    setDraft(hand ? "" : dice);
    if (hand !== place.dice) go(addressOf({ ...place, dice: hand }), { replace: true });
  };
  const shake = () => range(1, size).map(() => 1 + Math.floor(Math.random() * sides));
  return html`<div class="panel own-hand" data-every-tap>
    <div class="cup-row">
      ${
        isFull || place.view === "evening"
          ? html`<button class="button small" disabled=${!shown} onClick=${() => enter("")}>${t("explorer.clear")}</button>`
          : html`<button class="button small" onClick=${() => enter(shake().join(""))}>${t("explorer.shake")}</button>`
      }
      <span class="slots" aria-live="polite">
        ${shown && html`<${Dice} dice=${facesOf(shown)} />`}${range(shown.length + 1, size).map(() => html`<i />`)}
      </span>
      <${IconButton} icon="undo" label=${t("explorer.erase")} disabled=${!shown} onClick=${() => enter(shown.slice(0, -1))} />
    </div>
    ${
      !isFull &&
      html`<small>${place.dice ? t("explorer.no_hand", { dice: place.dice.slice(0, 12), size, sides }) : t("explorer.enter_dice")}</small>
      <div class="die-keys">
        ${range(1, sides).map(
          (face) => html`<button class="button" aria-label=${t("explorer.add_die", { face })}
            onClick=${() => enter(draft + face)}><${Die} face=${face} /></button>`,
        )}
      </div>`
    }
  </div>`;
}

/** The calls so far. Each leads back to its position, with the move that was made there to be judged.
 * @param {Props} props */
export function CallsSoFar({ line, place, names }) {
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  const { calls } = place;
  useLayoutEffect(() => list.current?.scrollTo(list.current.scrollWidth, 0), [String(calls)]);
  const isNamed = line.cups.length > 2 || place.view === "evening";
  /** @param {number} made */
  const backTo = (made) =>
    addressOf({ ...place, calls: calls.slice(0, made), also: calls.slice(made, made + 1) });
  return html`<ol class="line" ref=${list} aria-label=${t("trail.label")}>
    ${["", ...calls].map(
      (move, made) => html`<li key="${made}/${move}">
        <a href=${backTo(made)} aria-current=${made === calls.length && "step"}>
          ${move && isNamed && html`<bdi>${names[line.callers[made - 1]]}</bdi>`}
          ${move ? html`<${Move} move=${move} fei=${saysFei(move, calls[made - 2])} />` : t("explorer.start")}
        </a>
      </li>`,
    )}
  </ol>`;
}

/** The calls that the hands in `position` make most, or without it the lowest of each face, and a
 * sheet with them all. `children` are further buttons.
 * @param {Props & {position?: Exploration, children?: import("../lib/ui.js").Children}} props */
export function CallKeys({ line, place, names, position, children }) {
  const [showsAll, setShowsAll] = useState(false);
  const made = position?.moves.map(({ move }) => move).filter((move) => line.onward.includes(move));
  const keys = made
    ? [...new Set([...made, ...line.onward])].slice(0, COMMONEST)
    : lowestOfEachFace(line.onward, place.calls.at(-1));
  const opens = shareOf(position, "open") ?? 0;
  const caption =
    place.view === "evening"
      ? t("explorer.next.named", { name: names[line.turn] })
      : t("explorer.next");
  const Calls = place.view === "hand" && line.cups.length === 2 ? AllCallsWithWins : AllCalls;
  return html`<nav class="action-bar next-calls" aria-label=${t("explorer.next")} data-meaning=${String(place.calls)}>
      <div>
        <small>
          ${keys.length ? caption : t("explorer.the_end")}${opens >= SLIGHT && ` · ${t("explorer.sort.open")} ${percent(opens)}`}
        </small>
        ${keys.length > 0 && html`<button class="button small" onClick=${() => setShowsAll(true)}>${t("explorer.more")}</button>`}
        ${children}
      </div>
      <div>${keys.map((move) => html`<${Onward} key=${move} place=${place} move=${move} figure=${shareOf(position, move)} />`)}</div>
    </nav>
    ${
      showsAll &&
      html`<${Sheet} title=${t("explorer.more")} onClose=${() => setShowsAll(false)}>
      <${Calls} line=${line} place=${place} figureOf=${(/** @type {string} */ move) => shareOf(position, move)}
        note=${position && t("explorer.more_note")} />
    <//>`
    }`;
}

/** Of the last call's kind where a face has both, and with 1s last. @param {string[]} moves @param {string} [last] */
function lowestOfEachFace(moves, last = "") {
  const zhai = parseCall(last)?.zhai ?? false;
  const keys = [2, 3, 4, 5, 6, 1].flatMap((face) => {
    const calls = moves.filter((move) => parseCall(move)?.face === face);
    return calls.find((move) => parseCall(move)?.zhai === zhai) ?? calls[0] ?? [];
  });
  return keys.length ? keys : moves;
}

/** @param {Exploration | undefined} position @param {string} move */
const shareOf = (position, move) => position?.moves.find((each) => each.move === move)?.share;

/** With two players, a book or a solve knows what every call wins for the hand. @param {Props} props */
function AllCallsWithWins({ line, place }) {
  const { answer } = useExploration(place);
  const wins = (answer && handWith(answer, place.dice)?.win) ?? {};
  return html`<${AllCalls} line=${line} place=${place} note=${t("explorer.more_note.hand")}
    figureOf=${(/** @type {string} */ move) => (move in wins ? wins[move] / 1000 : undefined)} />`;
}

/** Calls of 1s, and pi, belong to both. @param {string} move */
function ladderOf(move) {
  const call = parseCall(move);
  if (!call || call.face === 1) return undefined;
  return call.zhai ? "zhai" : "wild";
}

/** A row for each quantity and a column for each face, wild or zhai.
 * @param {Props & {figureOf: (move: string) => number | undefined, note?: string}} props */
function AllCalls({ line: { onward }, place, figureOf, note }) {
  const ladders = [...new Set(onward.flatMap((move) => ladderOf(move) ?? []))].sort();
  const [ladder, setLadder] = useState(ladders[0]);
  const [reverses, setReverses] = useState(false);
  const shown = onward.filter(
    (move) => (ladderOf(move) ?? ladder) === ladder && move.endsWith(REVERSE) === reverses,
  );
  const quantityOf = (/** @type {string} */ move) => parseCall(move)?.quantity ?? 0;
  const quantities = [...new Set(shown.map(quantityOf))].sort((low, high) => low - high);
  /** @param {string} move */
  const cell = (move) => {
    const face = parseCall(move)?.face;
    return html`<${Onward} key=${move} place=${place} move=${move} figure=${figureOf(move)}
      style=${face && { gridArea: `1 / ${face === 1 ? 6 : face - 1}` }} />`;
  };
  return html`${note && html`<small>${note}</small>`}
    ${
      onward.some((move) => move.endsWith(REVERSE)) &&
      html`<${Switch} label=${t("option.reverse")} on=${reverses} onChange=${setReverses} />`
    }
    ${
      ladders.length > 1 &&
      html`<${Choices} label=${t("explorer.more")} value=${ladder} onChange=${setLadder}
      choices=${ladders.map((value) => ({ value, label: t(`explorer.ladder.${value}`) }))} />`
    }
    <div class="all-calls">
      ${quantities.map((quantity) => html`<div>${shown.filter((move) => quantityOf(move) === quantity).map(cell)}</div>`)}
    </div>`;
}

/** @param {{place: Props["place"], move: string, figure?: number, style?: object}} props */
const Onward = ({ place, move, figure, style }) =>
  html`<a class="button onward" style=${style} data-move=${move} href=${addressAfter(place, [...place.calls, move])}>
    <${Move} move=${move} />${figure !== undefined && html`<small>${percent(figure)}</small>`}
  </a>`;
