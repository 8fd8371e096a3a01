// Reviewing a record that was typed at a real table, or exported from one here.
import { requestJson } from "../lib/http.js";
import { useTabState } from "../lib/store.js";
import { html, submits, useEffect, useRef, valueOf } from "../lib/ui.js";
import { refusalText, t } from "../lib/i18n.js";
import { Select } from "../parts/fields.js";
import { Frame } from "../parts/frame.js";
import { useAsking, Working } from "./asking.js";
import { EveningMoves } from "./review.js";

/** @typedef {import("../lib/protocol.js").Refusal & {line?: number | null}} Refusal */
/** @typedef {import("./answers.js").RecordReview} Answer */
/** @typedef {{text: string, player: string}} Question */

/** The server's limit, in coaching/pasted_record.py. */
const MOST_KILOBYTES = 50;
/** The reader need not be one of the players, so everybody goes by name. */
const ONLOOKER = { me: undefined, shownName: String };

export function PastedRecord() {
  const [text, setText] = useTabState("pasted-record", () => "");
  const [question, setQuestion] = useTabState("reviewed-record", () => ({ text: "", player: "" }));
  const { answer, refusal } = useAsking(question, async () => question.text && post(question));
  const box = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const outcome = useRef(/** @type {HTMLElement | null} */ (null));
  const replied = Boolean(answer || refusal);
  useEffect(() => {
    if (replied) outcome.current?.scrollIntoView({ block: refusal ? "nearest" : "start" });
  }, [replied]);
  return html`<${Frame} title=${t("record.title")}>
    <form class="stack" onSubmit=${submits(() => setQuestion({ ...question, text }))}>
      <div class="field">
        <label for="record">${t("record.label")}</label>
        <textarea id="record" ref=${box} class="record-text" rows="9" required value=${text}
          aria-describedby="record-note" placeholder=${t("record.example")}
          autocapitalize="off" autocorrect="off" spellcheck=${false}
          onInput=${(/** @type {Event} */ e) => setText(valueOf(e))} />
        <small id="record-note">${t("record.note", { limit: MOST_KILOBYTES })}</small>
      </div>
      ${
        text.trim()
          ? html`<button key="review" class="button primary">${t("record.review")}</button>`
          : html`<button key="example" type="button" class="button" onClick=${() => setText(t("record.example"))}>
            ${t("record.use_example")}
          </button>`
      }
    </form>
    <section class="stack record-review" ref=${outcome}>
      ${refusal && html`<${Refused} refusal=${refusal} text=${question.text} box=${box} />`}
      ${question.text && !replied && html`<p class="loading" role="status">${t("app.loading")}</p>`}
      ${
        answer &&
        html`<${Reviewed} answer=${answer}
          onPlayer=${(/** @type {string} */ player) => setQuestion({ ...question, player })} />`
      }
    </section>
  <//>`;
}

/** @param {{answer: Answer, onPlayer: (player: string) => void}} props */
function Reviewed({ answer: { players, player, evening, progress }, onPlayer }) {
  if (player === null) return html`<p class="lesson">${t("record.nobody")}</p>`;
  return html`<${Select} inline label=${t("record.whose")} value=${player} onChange=${onPlayer}
      choices=${players.map((value) => ({ value, label: value }))} />
    ${
      evening
        ? html`<${EveningMoves} key=${player} evening=${evening} reader=${ONLOOKER} />`
        : html`<${Working} progress=${progress} />`
    }`;
}

/** A text box shows no line numbers, so the line is quoted, and a tap selects it.
 * @param {{refusal: Refusal, text: string, box: {current: HTMLTextAreaElement | null}}} props */
function Refused({ refusal, text, box }) {
  const { line, code } = refusal;
  const reason =
    code === "message_too_large"
      ? t("record.too_large", { limit: MOST_KILOBYTES })
      : refusalText(refusal);
  const quoted = line && text.split("\n")[line - 1];
  return html`<p class="lesson" role="alert">${line ? t("record.at_line", { line: String(line), reason }) : reason}</p>
    ${
      quoted &&
      html`<button class="button refused-line" onClick=${() => box.current && selectLine(box.current, line)}>
        <bdi>${quoted}</bdi><small>${t("record.go_to_line")}</small>
      </button>`
    }`;
}

/** @param {HTMLTextAreaElement} box @param {number} line */
function selectLine(box, line) {
  const lines = box.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
  // A browser scrolls to the caret on focus, but not to a selection.
  box.setSelectionRange(start, start);
  box.focus();
  box.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
}

/** @param {Question} question @returns {Promise<Answer>} */
async function post({ text, player }) {
  const body = new Blob([text]);
  if (body.size > 1000 * MOST_KILOBYTES) throw { code: "message_too_large" };
  return requestJson(`page/review?${new URLSearchParams({ player })}`, { method: "POST", body });
}
