// Puzzles from one's own mistakes at a table.
import { useTabState } from "../lib/store.js";
import { tidyCode, tokenFor } from "../lib/tokens.js";
import { html } from "../lib/ui.js";
import { moveText, t } from "../lib/i18n.js";
import { Frame } from "../parts/frame.js";
import { inOwnWords } from "../table/context.js";
import { useCoach } from "./asking.js";
import { Question } from "./question.js";

/** @param {{code: string}} props */
export function Mistakes(props) {
  const code = tidyCode(props.code);
  const { answer, standIn } = useCoach(`page/tables/${code}/puzzles`, tokenFor(code));
  return html`<${Frame} title=${t("puzzle.own_title")}>
    ${answer ? html`<${OneByOne} code=${code} mistakes=${answer.mistakes} />` : standIn}
    <a class="button" href="t/${code}">${t("puzzle.back")}</a>
  <//>`;
}

/** The picks outlast a reload, for as long as the mistakes are the same ones.
 * @param {{code: string, mistakes: import("./answers.js").Mistake[]}} props */
function OneByOne({ code, mistakes }) {
  const ids = mistakes.map(({ round, played }) => `${round}/${played}`);
  const [{ place, picks }, setProgress] = useTabState(`mistakes.${code}.${ids}`, () => ({
    place: 0,
    picks: /** @type {string[]} */ ([]),
  }));
  if (!mistakes.length) return html`<p class="aside">${t("puzzle.none")}</p>`;
  const { puzzle, round, names, bots, played } = mistakes[place];
  const shown = names.map((name, seat) =>
    seat === puzzle.advice.seat ? t("coach.you") : inOwnWords({ name, bot: bots[seat] }).name,
  );
  const turnTo = (/** @type {number} */ place) => {
    setProgress({ place, picks: picks.slice(0, place) });
    scrollTo(0, 0);
  };
  const total = mistakes.length;
  const right = picks.filter((pick, each) => pick === mistakes[each].puzzle.answer).length;
  return html`<p class="aside">${t("puzzle.of", { number: place + 1, total, round })}</p>
    <${Question} puzzle=${puzzle} names=${shown} picked=${picks[place] ?? ""}
      onPick=${(/** @type {string} */ pick) => setProgress({ place, picks: [...picks, pick] })}>
      <p class="lesson">${t("coach.puzzle.then", { move: moveText(played) })}</p>
      ${
        place + 1 < total
          ? html`<button class="button" onClick=${() => turnTo(place + 1)}>${t("puzzle.next")}</button>`
          : html`<p class="aside">${t("coach.puzzle.score", { right, total })}</p>
            <button class="button" onClick=${() => turnTo(0)}>${t("puzzle.again")}</button>`
      }
    <//>`;
}
