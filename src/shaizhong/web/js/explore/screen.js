// The explorer: a line of calls, four views of the position that it leads to, and the keys to go on.
import { Explanation } from "../coach/advice.js";
import { useAsking, useCoach } from "../coach/asking.js";
import { percent, sentences } from "../coach/wording.js";
import { Move } from "../games/dahua/call.js";
import { requestJson } from "../lib/http.js";
import { refusalText, t } from "../lib/i18n.js";
import { Failed, Loading } from "../lib/lazy.js";
import { query, ROOT } from "../lib/router.js";
import { useStore } from "../lib/store.js";
import { classes, html, useLayoutEffect, useRef } from "../lib/ui.js";
import { Frame } from "../parts/frame.js";
import { LinkButton } from "../parts/link-button.js";
import { addressOf, placeAt, queryOf, VIEWS } from "./address.js";
import { Evening, EveningKeys, useEvening } from "./evening.js";
import { Callers, Kinds, useExploration } from "./hands.js";
import { TableChoice } from "./house-rules.js";
import { CallKeys, CallsSoFar, DiceKeys, isHand } from "./keys.js";

/** `names` are by seat, and seat 0 made the first call.
 * @typedef {{line: import("./answers.js").Line, place: import("./address.js").Place, names: string[]}} Props */

/** A move that costs less is as good as the best. coach/_figures.py has the same figure. */
const SLIP = 0.03;

const NO_COUNT = { code: "players_in_link", permanent: true };

/** How far down each view was left, for Back to return to. @type {Map<string, number>} */
const scrolled = new Map();

export function Explorer() {
  const { line, place, waiting, refusal } = useLine(placeAt(useStore(query)));
  const evening = useEvening(place, !waiting);
  const title = t(place.view === "hand" ? "explorer.title.hand" : "explorer.title");
  if (!line) {
    // The calls go first, and then the table, if that is what was refused.
    const restart = addressOf(
      place.calls.length && refusal !== NO_COUNT
        ? { ...place, calls: [], also: [] }
        : { view: place.view },
    );
    return html`<${Frame} title=${title}>
      ${
        refusal && "permanent" in refusal && refusal.permanent
          ? html`<div class="failed stack">
            <p role="alert">${refusalText(refusal)}</p>
            <a class="button" href=${restart}>${t("explorer.restart")}</a>
          </div>`
          : html`<${refusal ? Failed : Loading} />`
      }
    <//>`;
  }
  const { players, first } = evening;
  const names =
    place.view === "evening"
      ? [...players.slice(first), ...players.slice(0, first)]
      : namesOf(line);
  /** A position's own hand is that of the next to speak, and an evening's is in its seat 0.
   * @param {Props["place"]["view"]} view */
  const firstFor = (view) => {
    if (!place.calls.length) return place.first;
    if (place.view === "evening") return String(first);
    return (
      place.first || (view === "evening" ? String((place.players - line.turn) % place.players) : "")
    );
  };
  const props = { line, place, names };
  const View = { hand: OwnHand, kinds: EveryHand, callers: EveryHand, evening: OwnEvening }[
    place.view
  ];
  return html`<${Frame} title=${title} class=${classes("screen-body explorer", waiting && "waiting")} fill>
    <nav class="tabs" aria-label=${t("explorer.views")}>
      ${VIEWS.map(
        (view) => html`<a href=${addressOf({ ...place, view, first: firstFor(view) })}
          aria-current=${view === place.view && "page"}>${t(`explorer.view.${view}`)}</a>`,
      )}
    </nav>
    <${CallsSoFar} ...${props} />
    <${View} ...${props} evening=${evening} />
  <//>`;
}

/** The position as the referee reads it. While the next answer is awaited the last one stays, so
 * that the keys do not move. @param {Props["place"]} asked */
function useLine(asked) {
  const url = `page/explore/line?${queryOf(asked)}`;
  const isCount = /^\d{1,4}$/.test(String(asked.players));
  const { answer, refusal } = useAsking(url, () =>
    isCount ? requestJson(url) : Promise.reject(NO_COUNT),
  );
  const shown = useRef(
    /** @type {{line?: Props["line"], place: Props["place"]}} */ ({ place: asked }),
  );
  if (refusal) shown.current = { place: asked };
  if (answer) {
    // The address may have calls as people say them, and the answer has them as they are written.
    const { rules, cups, calls } = answer;
    shown.current = { line: answer, place: { ...asked, rules, players: cups.length, calls } };
  }
  return { ...shown.current, waiting: !answer, refusal };
}

/** @param {Props["line"]} line */
const namesOf = ({ cups, turn }) =>
  cups.map((_, seat) => {
    if (seat === turn) return t("coach.you");
    return cups.length === 2 ? t("coach.they") : t("coach.seat", { number: seat + 1 });
  });

/** @param {Props} props */
function OwnHand(props) {
  const { line, place } = props;
  const size = line.cups[line.turn];
  return html`<${Scrolling} place=${place}>
      <${TableChoice} ...${props} />
      <${DiceKeys} ...${props} size=${size} />
      ${isHand(place.dice, size, line.sides) && html`<${Advice} ...${props} />`}
      <${Footer} ...${props} />
    <//>
    <${CallKeys} ...${props} />`;
}

/** @param {Props} props */
function Advice({ place, names }) {
  const more = new URLSearchParams({ dice: place.dice, also: place.also.join() });
  const { answer, standIn } = useCoach(`page/explore/advice?${queryOf(place)}&${more}`);
  if (!answer) return standIn;
  /** @type {import("../coach/answers.js").Advice} */
  const advice = answer.advice;
  const asked = advice.moves.filter(({ move }) => place.also.includes(move));
  const marks = Object.fromEntries(asked.map(({ move }) => [move, ""]));
  return html`<${Explanation} advice=${advice} names=${names} marks=${marks}>
    ${asked.map(
      ({ move, cost }) => html`<p class="asked-move">
        ${t(cost < SLIP ? "explorer.sound" : "explorer.costly", { move, cost: Math.round(100 * cost) })}
      </p>`,
    )}
  <//>`;
}

/** @param {Props} props */
function EveryHand(props) {
  const { place } = props;
  const { answer: position, standIn } = useExploration(place);
  const Picture = place.view === "kinds" ? Kinds : Callers;
  const last = place.calls.at(-1);
  const rough = position?.gap ? [t("explore.rough", { gap: percent(position.gap) })] : [];
  return html`<${Scrolling} place=${place} key="${queryOf(place)}/${place.view}/${Boolean(position)}">
      ${
        position
          ? html`<header class="explored" data-source=${position.source}>
            <h2 class="display">${last ? html`${t("explorer.facing")} <${Move} move=${last} />` : t("explorer.first")}</h2>
            <small>
              ${t("explorer.basis", { ...place, source: t(`source.${position.source}`) })}
              ${rough.length > 0 && html` · <b class="bad">${t("explorer.rough")}</b>`}
            </small>
          </header>
          <${Picture} position=${position} place=${place} />
          <small class="source">${sentences([t(`explore.source.${position.source}`), ...rough])}</small>
          <${TableChoice} ...${props} />
          <${Footer} ...${props} />`
          : standIn
      }
    <//>
    <${CallKeys} ...${props} position=${position} />`;
}

/** @param {import("./evening.js").Props} props */
const OwnEvening = (props) =>
  html`<${Scrolling} place=${props.place}><${Evening} ...${props} /><//><${EveningKeys} ...${props} />`;

/** @param {{place: Props["place"], children: import("../lib/ui.js").Children}} props */
function Scrolling({ place, children }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const id = `${queryOf(place)}/${place.view}`;
  useLayoutEffect(
    () => box.current?.scrollTo(0, place.view === "hand" ? 0 : (scrolled.get(id) ?? 0)),
    [],
  );
  return html`<section ref=${box} class="scroll" tabindex="0" aria-label=${t(`explorer.view.${place.view}`)}
    onScroll=${() => scrolled.set(id, box.current?.scrollTop ?? 0)}>
    <div class="column stack">${children}</div>
  </section>`;
}

/** @param {Props} props */
const Footer = ({ line, place }) =>
  html`<details class="fold">
      <summary>${t("explorer.share")}</summary>
      <div class="stack"><${LinkButton} url=${ROOT + addressOf(place)} /></div>
    </details>
    <a class="button" href="strategy?${new URLSearchParams({ players: `${place.players}`, rules: line.house_rules })}">${t("ways.strategy")}</a>`;
