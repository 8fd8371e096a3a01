// Asking the coach, and asking again for as long as it says that work is under way.
import { requestJson } from "../lib/http.js";
import { Loading } from "../lib/lazy.js";
import { html, useEffect, useState } from "../lib/ui.js";
import { refusalText, t } from "../lib/i18n.js";

/** @typedef {{question?: unknown, answer?: any, refusal?: import("../lib/protocol.js").Refusal}} Reply */

const AGAIN_MS = 1000;

/** The latest reply to this `question`, which `send` asks.
 * @param {unknown} question @param {() => Promise<any>} send @returns {Reply} */
export function useAsking(question, send) {
  const [reply, setReply] = useState(/** @type {Reply} */ ({}));
  useEffect(() => {
    let wanted = true;
    const ask = () =>
      send().then(
        (answer) => {
          if (wanted) setReply({ question, answer });
          if (answer.pending) setTimeout(() => wanted && ask(), AGAIN_MS);
        },
        (refusal) => wanted && setReply({ question, refusal }),
      );
    ask();
    return () => {
      wanted = false;
      setReply({});
    };
  }, [question]);
  return reply.question === question ? reply : {};
}

/** @param {string} url @param {string} [token] */
export const useCoach = (url, token) =>
  useAnswer(url, () =>
    requestJson(url, { headers: token ? { Authorization: `Bearer ${token}` } : {} }),
  );

/** `standIn` is what to show until there is an `answer`.
 * @param {string} question @param {() => Promise<any>} send */
export function useAnswer(question, send) {
  const [attempt, setAttempt] = useState(0);
  const { answer, refusal } = useAsking(`${attempt} ${question}`, send);
  if (answer?.pending) return { standIn: html`<${Working} progress=${answer.progress} />` };
  const standIn = refusal
    ? html`<div class="failed stack">
        <p role="alert">${refusalText(refusal)}</p>
        <button class="button" onClick=${() => setAttempt(attempt + 1)}>${t("app.retry")}</button>
      </div>`
    : html`<${Loading} />`;
  return { answer, standIn };
}

/** @param {{progress: import("./answers.js").Progress | null}} props */
export const Working = ({ progress }) =>
  progress && progress.total > 1
    ? html`<div class="loading solving stack" role="status">
        <p>${t("advice.solving", { ...progress })}</p>
        <span class="meter" aria-hidden="true">
          <span style=${{ width: `${(100 * progress.done) / progress.total}%` }} />
        </span>
      </div>`
    : html`<p class="loading" role="status">${t("advice.working")}</p>`;
