// Moving along a line of calls: back to any that was made, and on to any that may be.
import { percent } from "../coach/wording.js";
import { Move } from "../games/dahua/call.js";
import { parseCall, saysFei } from "../lib/calls.js";
import { classes, html, useLayoutEffect, useRef, useState } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Choices } from "../parts/fields.js";
import { Sheet } from "../parts/sheet.js";
import { addressAfter } from "./address.js";
import { handWith, SLIGHT, winOf } from "./hands.js";

/** @typedef {import("./screen.js").Props} Props */

const AT_THUMB = 4;

/** The other moves end the round. @param {string} move */
const leadsOn = (move) => move === "pi" || parseCall(move) !== null;

/** Calls of 1s, and pi, belong to both. @param {string} move */
function ladderOf(move) {
  const call = parseCall(move);
  if (!call || call.face === 1) return undefined;
  return call.zhai ? "zhai" : "wild";
}

/** @param {{place: import("./address.js").Place}} props */
export function Line({ place }) {
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  const calls = place.calls.every(leadsOn) ? place.calls : [];
  useLayoutEffect(() => list.current?.scrollTo(list.current.scrollWidth, 0), [String(calls)]);
  return html`<ol class="line" ref=${list} aria-label=${t("trail.label")}>
    ${["", ...calls].map(
      (move, made) => html`<li key="${made}/${move}">
        <a href=${addressAfter(place, calls.slice(0, made))} aria-current=${made === place.calls.length && "step"}>
          ${move ? html`<${Move} move=${move} fei=${saysFei(move, calls[made - 2])} />` : t("explorer.start")}
        </a>
      </li>`,
    )}
  </ol>`;
}

/** The commonest calls, or else the lowest, and a sheet with them all. @param {Props} props */
export function NextCalls({ position, place }) {
  const [showsAll, setShowsAll] = useState(false);
  const onward = new Set(
    [...position.moves.map(({ move }) => move), ...position.legal].filter(leadsOn),
  );
  if (!onward.size) return html`<p class="action-bar aside">${t("explorer.the_end")}</p>`;
  const opens = shareOf(position, "open") ?? 0;
  return html`<nav class="action-bar next-calls" aria-label=${t("explorer.next")} data-meaning=${String(place.calls)}>
      <small aria-hidden="true">${t("explorer.next")}${opens >= SLIGHT && ` · ${t("explorer.sort.open")} ${percent(opens)}`}</small>
      ${[...onward].slice(0, AT_THUMB).map((move) => html`<${Onward} key=${move} place=${place} move=${move} figure=${shareOf(position, move)} />`)}
      ${onward.size > AT_THUMB && html`<button class="button" onClick=${() => setShowsAll(true)}>${t("explorer.more")}</button>`}
    </nav>
    ${
      showsAll &&
      html`<${Sheet} title=${t("explorer.more")} onClose=${() => setShowsAll(false)}>
      <${AllCalls} position=${position} place=${place} />
    <//>`
    }`;
}

/** @param {Props["position"]} position @param {string} move */
const shareOf = ({ moves }, move) => moves.find((each) => each.move === move)?.share;

/** A row for each quantity and a column for each face, wild or zhai. @param {Props} props */
function AllCalls({ position, place }) {
  const hand =
    place.view === "hand" && !position.unsettled ? handWith(position, place.dice) : undefined;
  const onward = position.legal.filter(leadsOn);
  const ladders = [...new Set(onward.flatMap((move) => ladderOf(move) ?? []))].sort();
  const [ladder, setLadder] = useState(ladders[0]);
  /** @type {Map<number | undefined, string[]>} */
  const rows = new Map();
  for (const move of onward.filter((move) => (ladderOf(move) ?? ladder) === ladder)) {
    const quantity = parseCall(move)?.quantity;
    rows.set(quantity, [...(rows.get(quantity) ?? []), move]);
  }
  /** @param {string} move */
  const cell = (move) => {
    const face = parseCall(move)?.face;
    const share = hand ? hand.moves.find(({ of }) => of === move)?.share : shareOf(position, move);
    return html`<${Onward} key=${move} place=${place} move=${move} figure=${hand ? winOf(position, hand, move) : share}
      class=${share && "made"} style=${face && { gridArea: `1 / ${face === 1 ? 6 : face - 1}` }} />`;
  };
  return html`<small>${t(hand ? "explorer.more_note.hand" : "explorer.more_note")}</small>
    ${
      ladders.length > 1 &&
      html`<${Choices} label=${t("explorer.more")} value=${ladder} onChange=${setLadder}
      choices=${ladders.map((value) => ({ value, label: t(`explorer.ladder.${value}`) }))} />`
    }
    <div class="all-calls">${[...rows.values()].map((moves) => html`<div>${moves.map(cell)}</div>`)}</div>`;
}

/** @param {{place: Props["place"], move: string, figure?: number, class?: string, style?: object}} props */
const Onward = ({ place, move, figure, class: extra, style }) =>
  html`<a class=${classes("button onward", extra)} style=${style} data-move=${move}
    href=${addressAfter(place, [...place.calls, move])}>
    <${Move} move=${move} /><small>${figure === undefined ? "–" : percent(figure)}</small>
  </a>`;
