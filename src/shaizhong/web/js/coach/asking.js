// Asking the coach. While a fresh solve may better the answer, the question is asked again.
// Figures that are about to be contradicted are not shown meanwhile.
import { requestJson } from "../lib/http.js";
import { Loading } from "../lib/lazy.js";
import { html, useEffect, useState } from "../lib/ui.js";
import { refusalText, t } from "../lib/i18n.js";

/** @typedef {import("../lib/protocol.js").Refusal} Refusal */
/** @typedef {{url: string, answer?: any, refusal?: Refusal, pending?: boolean}} Asked */

const AGAIN_MS = 1500;
/** Enough to outlast the solver's first compilation. */
const MOST_ASKINGS = 60;

/** `standIn` is what to show until there is an `answer`. @param {string} url @param {string} [token] */
export function useCoach(url, token) {
  const [asked, setAsked] = useState(/** @type {Asked} */ ({ url: "" }));
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    let wanted = true;
    /** @param {number} left @param {unknown} [earlier] */
    const ask = (left, earlier) =>
      requestJson(url, { headers: token ? { Authorization: `Bearer ${token}` } : {} }).then(
        (answer) => {
          const pending = answer.pending && left > 1;
          const withheld = pending && answer.provisional;
          if (wanted) setAsked({ url, answer: withheld ? undefined : answer, pending });
          if (pending) setTimeout(() => wanted && ask(left - 1, answer), AGAIN_MS);
        },
        (refusal) => wanted && setAsked({ url, answer: earlier, refusal }),
      );
    ask(MOST_ASKINGS);
    return () => (wanted = false);
  }, [url, attempt]);

  const { answer, refusal, pending } = asked.url === url ? asked : /** @type {Asked} */ ({});
  const retry = () => {
    setAsked({ url: "" });
    setAttempt(attempt + 1);
  };
  const standIn = refusal
    ? html`<div class="failed stack">
        <p role="alert">${refusalText(refusal)}</p>
        <button class="button" onClick=${retry}>${t("app.retry")}</button>
      </div>`
    : pending
      ? html`<p class="loading" role="status">${t("advice.working")}</p>`
      : html`<${Loading} />`;
  const progress = html`<p class="solving" role="status">${pending && t("advice.solving")}</p>`;
  return { answer, standIn, progress };
}
