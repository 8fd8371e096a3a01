// Reviewing a record that was typed at a real table, or exported from one here.
import { requestJson } from "../lib/http.js";
import { lazy } from "../lib/lazy.js";
import { go } from "../lib/router.js";
import { remember, useTabState } from "../lib/store.js";
import { html, submits, useEffect, useRef, useState, valueOf } from "../lib/ui.js";
import { refusalText, t } from "../lib/i18n.js";
import { Select } from "../parts/fields.js";
import { Frame } from "../parts/frame.js";
import { useAnswer, useAsking, Working } from "./asking.js";
import { Evening } from "./review.js";

/** @typedef {import("../lib/protocol.js").Refusal & {line?: number | null}} Refusal */
/** @typedef {import("./answers.js").RecordReview} Answer */
/** The edit that adds a rule which would allow a refused move.
 * @typedef {{line: number, remove: number, text: string}} Fix */

const Players = lazy(async () => (await import("./tells.js")).Players, "tells");

/** The server's limit, in coaching/routes.py. */
const MOST_KILOBYTES = 50;
/** The reader need not be one of the players, so everybody goes by name. */
const ONLOOKER = { me: undefined, shownName: String };
/** Chromium's `autocorrect` property is a boolean, to which "off" is true. Preact sets a name that
 * is not a property as an attribute, and an attribute's case does not matter. */
const AS_TYPED = {
  autoCorrect: "off",
  autocapitalize: "off",
  autocomplete: "off",
  spellcheck: false,
};

/** Opens this screen on the review of a record. @param {string} text @param {string} player */
export function reviewRecord(text, player) {
  remember("pasted-record", text, "sessionStorage");
  remember("reviewed-record", { text, player }, "sessionStorage");
  go("review");
}

export function PastedRecord() {
  const [text, setText] = useTabState("pasted-record", () => "");
  const [question, setQuestion] = useTabState("reviewed-record", () => ({ text: "", player: "" }));
  const { answer, refusal } = useAsking(question, async () => {
    const player = new URLSearchParams({ player: question.player });
    return question.text && post(`page/review?${player}`, question.text);
  });
  /** @param {string} text */
  function review(text) {
    setText(text);
    setQuestion({ ...question, text });
  }
  const badLine = text === question.text && /** @type {Refusal | undefined} */ (refusal)?.line;
  const box = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const outcome = useRef(/** @type {HTMLElement | null} */ (null));
  const replied = Boolean(answer || refusal);
  useEffect(() => {
    if (replied) outcome.current?.scrollIntoView({ block: refusal ? "nearest" : "start" });
  }, [replied]);
  return html`<${Frame} title=${t("record.title")}>
    <form class="stack" onSubmit=${submits(() => review(text))}>
      <div class="field">
        <label for="record">${t("record.label")}</label>
        <${RecordBox} box=${box} text=${text} badLine=${badLine} onInput=${setText} />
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
      ${refusal && html`<${Refused} refusal=${refusal} text=${question.text} box=${box} onFix=${text === question.text && review} />`}
      ${question.text && !replied && html`<p class="loading" role="status">${t("app.loading")}</p>`}
      ${
        answer &&
        html`<${Reviewed} answer=${answer} text=${question.text}
          onPlayer=${(/** @type {string} */ player) => setQuestion({ ...question, player })} />`
      }
    </section>
  <//>`;
}

/** A text box cannot colour one line, so a copy of its text behind it carries the mark.
 * @param {{box: {current: HTMLTextAreaElement | null}, text: string, badLine?: number,
 *   onInput: (text: string) => void}} props */
function RecordBox({ box, text, badLine, onInput }) {
  const copy = useRef(/** @type {HTMLElement | null} */ (null));
  const follow = () => copy.current?.scrollTo(0, box.current?.scrollTop ?? 0);
  useEffect(() => {
    const mark = copy.current?.querySelector("mark");
    if (mark) box.current?.scrollTo(0, mark.offsetTop - box.current.clientHeight / 2);
    follow();
  }, [badLine]);
  const marked = (/** @type {string} */ line, /** @type {number} */ place) =>
    place + 1 === badLine ? html`<mark>${line}</mark>${"\n"}` : `${line}\n`;
  return html`<div class="record-box">
    <div class="record-text" ref=${copy} aria-hidden="true">${badLine && text.split("\n").map(marked)}</div>
    <textarea id="record" ref=${box} class="record-text" rows="9" required value=${text}
      aria-describedby="record-note" aria-invalid=${Boolean(badLine)} placeholder=${t("record.example")}
      ...${AS_TYPED} onScroll=${follow} onInput=${(/** @type {Event} */ e) => onInput(valueOf(e))} />
  </div>`;
}

/** @param {{answer: Answer, text: string, onPlayer: (player: string) => void}} props */
function Reviewed({ answer: { players, player, evening, progress }, text, onPlayer }) {
  const tells = html`<${PastedTells} text=${text} player=${player} />`;
  if (player === null) return html`<p class="lesson">${t("record.nobody")}</p>${tells}`;
  return html`${
    players.length > 1 &&
    html`<${Select} inline label=${t("record.whose")} value=${player} onChange=${onPlayer}
      choices=${players.map((value) => ({ value, label: value }))} />`
  }
    ${
      evening
        ? html`<${Evening} key=${player} evening=${evening} reader=${ONLOOKER} player=${player}
          isExample=${text.trim() === t("record.example").trim()}>${tells}<//>`
        : html`<${Working} progress=${progress} />`
    }`;
}

/** They take some seconds to find, so they are asked for only when the fold is opened.
 * @param {{text: string, player: string | null}} props */
function PastedTells({ text, player }) {
  const [isWanted, setWanted] = useState(false);
  const { answer, standIn } = useAnswer(
    `${isWanted} ${text}`,
    async () => isWanted && post("page/review/tells", text),
  );
  const isOwn = (/** @type {string} */ name) => name === player;
  return html`<details class="fold" onToggle=${() => setWanted(true)}>
    <summary>${t("record.tells")}</summary>
    ${isWanted && (answer ? html`<${Players} ...${answer} nameOf=${String} isOwn=${isOwn} />` : standIn)}
  </details>`;
}

/** A text box shows no line numbers, so the line is quoted, and a tap selects it.
 * @param {{refusal: Refusal, text: string, box: {current: HTMLTextAreaElement | null},
 *   onFix: false | ((text: string) => void)}} props */
function Refused({ refusal, text, box, onFix }) {
  const { line, code, fields } = refusal;
  const fix = /** @type {Fix | undefined} */ (fields?.fix);
  const reason =
    code === "message_too_large"
      ? t("record.too_large", { limit: MOST_KILOBYTES })
      : refusalText(refusal);
  const quoted = line && text.split("\n")[line - 1];
  return html`<p class="lesson" role="alert">${line ? t("record.at_line", { line: String(line), reason }) : reason}</p>
    ${
      fix &&
      onFix &&
      html`<button class="button primary" onClick=${() => onFix(withFix(text, fix))}>${t("record.allow", fields)}</button>`
    }
    ${
      quoted &&
      html`<button class="button refused-line" onClick=${() => box.current && selectLine(box.current, line)}>
        <bdi>${quoted}</bdi><small>${t("record.go_to_line")}</small>
      </button>`
    }`;
}

/** @param {string} text @param {Fix} fix */
function withFix(text, { line, remove, text: added }) {
  const lines = text.split("\n");
  lines.splice(line - 1, remove, added);
  return lines.join("\n");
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

/** @param {string} url @param {string} text */
async function post(url, text) {
  const body = new Blob([text]);
  if (body.size > 1000 * MOST_KILOBYTES) throw { code: "message_too_large" };
  return requestJson(url, { method: "POST", body });
}
