// Puzzles from one's own mistakes at a table.
import { tidyCode, tokenFor } from "../lib/tokens.js";
import { html, useState } from "../lib/ui.js";
import { moveText, t } from "../lib/i18n.js";
import { Frame } from "../parts/frame.js";
import { useCoach } from "./asking.js";
import { Question } from "./question.js";

/** @param {{code: string}} props */
export function Mistakes(props) {
  const code = tidyCode(props.code);
  const { answer, standIn } = useCoach(`/page/tables/${code}/puzzles`, tokenFor(code));
  return html`<${Frame} title=${t("puzzle.own_title")}>
    ${answer ? html`<${OneByOne} mistakes=${answer.mistakes} />` : standIn}
    <a class="button" href="/t/${code}">${t("puzzle.back")}</a>
  <//>`;
}

/** @param {{mistakes: import("./answers.js").Mistake[]}} props */
function OneByOne({ mistakes }) {
  const [{ place, picked }, setProgress] = useState({ place: 0, picked: "" });
  if (!mistakes.length) return html`<p class="aside">${t("puzzle.none")}</p>`;
  const { puzzle, round, names, played } = mistakes[place];
  const shown = names.map((name, seat) => (seat === puzzle.advice.seat ? t("coach.you") : name));
  const next = () => {
    setProgress({ place: place + 1, picked: "" });
    scrollTo(0, 0);
  };
  return html`<p class="aside">${t("puzzle.of", { number: place + 1, total: mistakes.length, round })}</p>
    <${Question} puzzle=${puzzle} names=${shown} picked=${picked}
      onPick=${(/** @type {string} */ picked) => setProgress({ place, picked })}>
      <p class="lesson">${t("coach.puzzle.then", { move: moveText(played) })}</p>
      ${place + 1 < mistakes.length && html`<button class="button" onClick=${next}>${t("puzzle.next")}</button>`}
    <//>`;
}
