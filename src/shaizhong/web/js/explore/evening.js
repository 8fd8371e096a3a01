// An evening at a real table, tapped in round by round. It is an ordinary record, kept in the
// browser, and the server's reader says whether it holds and who plays its next round.
import { useAsking } from "../coach/asking.js";
import { reviewRecord } from "../coach/pasted-record.js";
import { parseCall } from "../lib/calls.js";
import { requestJson } from "../lib/http.js";
import { list, moveText, refusalText, t } from "../lib/i18n.js";
import { toast } from "../lib/notices.js";
import { go } from "../lib/router.js";
import { recall, remember, Store, useStore, useTabState } from "../lib/store.js";
import { html, listen, range, useEffect, useRef, useState, valueOf } from "../lib/ui.js";
import { Choices, SettledField } from "../parts/fields.js";
import { Guarded, Sheet } from "../parts/sheet.js";
import { addressOf, asSaid } from "./address.js";
import { TableChoice } from "./house-rules.js";
import { CallKeys, DiceKeys, isHand } from "./keys.js";

/** @typedef {import("./answers.js").NextRound} NextRound */
/** @typedef {import("./answers.js").Ending} Ending */
/** @typedef {import("./screen.js").Props & {evening: ReturnType<typeof useEvening>}} Props */

const KEY = "evening";
const record = new Store(recall(KEY, ""));
listen(window, "storage", () => record.set(recall(KEY, "")));

/** @param {string} text */
function keep(text) {
  remember(KEY, text);
  record.set(text);
}

/** Null for a record with no round. @param {string} body @returns {Promise<NextRound | null>} */
const nextRound = async (body) =>
  body.trim() ? requestJson("page/explore/evening", { method: "POST", body }) : null;

/** @param {import("../lib/protocol.js").Refusal & {line?: number}} refusal */
const withLine = (refusal) =>
  refusal.line
    ? t("evening.at_line", { line: String(refusal.line), reason: refusalText(refusal) })
    : refusalText(refusal);

/** The record, and the table of the round that is being tapped in. `players` are in the record's
 * seat order, and `first` and `me` are seats among them.
 * @param {import("./address.js").Place} place @param {boolean} isCurrent whether `place` is the address's */
export function useEvening(place, isCurrent) {
  const [text, isOn] = [useStore(record), place.view === "evening"];
  const { answer, refusal } = useAsking(
    isOn && text,
    async () => (isOn && (await nextRound(text))) || {},
  );
  /** @type {NextRound | undefined} */
  const next = answer?.players && answer;
  const [typed, setTyped] = useTabState("evening-names", () => /** @type {string[]} */ ([]));
  const known = typed.length && !next?.in_match ? typed : (next?.players ?? [t("evening.me")]);
  const players = range(0, (place.players || 2) - 1).map(
    (seat) => known[seat] ?? t("evening.player", { number: seat + 1 }),
  );
  const seats = [place.first, next?.starter, 0].filter((seat) => seat !== "").map(Number);
  const first = seats.find((seat) => seat in players) ?? 0;
  // One's own name comes first, unless the record knows better. In a match, one may be out.
  const me = next && known === next.players ? next.me : 0;

  useEffect(() => {
    // A match decides the table. Otherwise it is only offered, to a round that has not begun.
    if (
      !next ||
      !isCurrent ||
      (!next.in_match && (place.calls.length || place.dice || place.first))
    )
      return;
    const table = { players: next.players.length, rules: next.rules[first] ?? next.rules[0] };
    if (table.players !== (place.players || 2) || table.rules !== place.rules)
      go(addressOf({ ...place, ...table }), { replace: true });
  }, [next, next?.in_match && `${first} ${isCurrent}`]);
  return { text, next, refusal, isRead: Boolean(answer), players, first, me, setTyped };
}

/** @param {Props} props */
export function Evening({ line, place, names, evening }) {
  const { next, refusal, players, first, me, setTyped } = evening;
  const typeNames = (/** @type {string} */ text) =>
    setTyped(text.split(/[,，、]/).flatMap((name) => name.replace(/["“”]/g, "").trim() || []));
  return html`${refusal && html`<p class="lesson" role="alert">${withLine(refusal)}</p>`}
    ${!next && !refusal && html`<small>${t("evening.lead")}</small>`}
    ${!next?.in_match && html`<${TableChoice} line=${line} place=${place} names=${names} />`}
    ${me !== null && html`<${DiceKeys} line=${line} place=${place} size=${line.cups[ownSeat(evening)]} />`}
    <div class="who">
      <small>${t("evening.first", { number: (next?.rounds ?? 0) + 1 })}</small>
      <${Choices} label=${t("evening.first", { number: (next?.rounds ?? 0) + 1 })} value=${String(first)}
        choices=${players.map((label, seat) => ({ value: String(seat), label }))}
        onChange=${(/** @type {string} */ first) => go(addressOf({ ...place, first }), { replace: true })} />
    </div>
    ${
      !next?.in_match &&
      html`<details class="fold">
      <summary>${t("evening.names")}</summary>
      <${SettledField} label=${t("evening.names.label")} value=${list(players)} onChange=${typeNames} />
    </details>`
    }
    ${evening.text && html`<${TheRecord} evening=${evening} />`}`;
}

/** In the explorer's seats, where seat 0 called first. @param {Props["evening"]} evening */
const ownSeat = ({ players, first, me }) => ((me ?? 0) - first + players.length) % players.length;

/** @param {{evening: Props["evening"]}} props */
function TheRecord({ evening: { text, next, refusal, players, me } }) {
  const box = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  useEffect(
    () => void (refusal && box.current?.closest("details")?.toggleAttribute("open", true)),
    [refusal],
  );
  const copy = () => {
    // Over plain http there is no clipboard API. On iOS, select() alone selects nothing.
    box.current?.select();
    box.current?.setSelectionRange(0, text.length);
    toast(t(document.execCommand("copy") ? "evening.copied" : "evening.copy_by_hand"));
  };
  // A blank line comes before each round that was tapped in.
  const withoutLast = text.trimEnd().split("\n\n").slice(0, -1).join("\n\n");
  return html`<button class="button" disabled=${!next} onClick=${() => reviewRecord(text, me === null ? "" : players[me])}>
      ${t("evening.review", { count: next?.rounds ?? "…" })}
    </button>
    <details class="fold">
      <summary>${t("evening.record")}</summary>
      <div class="stack">
        <textarea ref=${box} class="record-text" rows="9" value=${text} aria-label=${t("evening.record")}
          autocapitalize="off" autocorrect="off" spellcheck=${false}
          onChange=${(/** @type {Event} */ event) => keep(valueOf(event))} />
        <button class="button" onClick=${copy}>${t("evening.copy")}</button>
        <div class="pair">
          <${Guarded} class="button" question=${t("evening.undo.question")} action=${t("evening.undo")}
            onConfirm=${() => keep(withoutLast)}>${t("evening.undo")}<//>
          <${Guarded} class="button" question=${t("evening.new.question")} action=${t("evening.new")}
            onConfirm=${() => keep("")}>${t("evening.new")}<//>
        </div>
      </div>
    </details>`;
}

/** The explorer's keys for calls, and one more that ends the round. @param {Props} props */
export function EveningKeys(props) {
  const [ending, setEnding] = useState(false);
  const mayEnd = props.line.endings.length > 0 && props.evening.isRead;
  return html`<${CallKeys} ...${props}>
      <button class="button small primary" disabled=${!mayEnd} onClick=${() => setEnding(true)}>${t("evening.end")}</button>
    <//>
    ${
      ending &&
      html`<${Sheet} title=${t("evening.end")} onClose=${() => setEnding(false)}><${Outcome} ...${props} /><//>`
    }`;
}

/** Asks who ended the round and who lost, and adds it to the record if the reader accepts it.
 * @param {Props} props */
function Outcome(props) {
  const { line, place, names, evening } = props;
  const [chosen, setChosen] = useState("0");
  const [status, setStatus] = useState({ busy: false, refusal: "" });
  const ending = line.endings[Number(chosen)];
  const add = async (/** @type {number | null} */ loser) => {
    const text = [evening.text.trimEnd(), roundText(props, ending, loser)].join("\n\n").trimStart();
    setStatus({ busy: true, refusal: "" });
    try {
      const next = /** @type {NextRound} */ (await nextRound(text));
      keep(text);
      evening.setTyped([]);
      const table = { rules: next.rules[next.starter], players: next.players.length };
      go(addressOf({ ...table, view: "evening" }), { replace: true });
      toast(t("evening.added", { number: next.rounds }));
    } catch (/** @type {any} */ refusal) {
      setStatus({ busy: false, refusal: refusalText(refusal) });
    }
  };
  const lostText = (/** @type {number} */ seat) =>
    t(evening.me !== null && seat === ownSeat(evening) ? "evening.you_lost" : "evening.lost", {
      name: names[seat],
    });
  const label = (/** @type {Ending} */ { seat, move }) =>
    move === "open" ? names[seat] : t("evening.by", { name: names[seat], move });
  return html`<div class="who">
      <small>${t("evening.who_opened", { call: moveText(lastCall(place.calls)) })}</small>
      <${Choices} label=${t("evening.end")} value=${chosen} onChange=${setChosen}
        choices=${line.endings.map((each, place) => ({ value: String(place), label: label(each) }))} />
    </div>
    <div class="pair">
      ${ending.losers.map(
        (
          loser,
        ) => html`<button class="button big" disabled=${status.busy} onClick=${() => add(loser)}>
          ${loser === null ? t("evening.exactly_right") : lostText(loser)}
        </button>`,
      )}
    </div>
    ${status.refusal && html`<p class="lesson" role="alert">${status.refusal}</p>`}`;
}

/** @param {string[]} moves */
const lastCall = (moves) => moves.filter(parseCall).at(-1) ?? "";

/** One round of a record, after `rules:` and `players:` lines if its table is not the one that is due.
 * @param {Props} props @param {Ending} ending @param {number | null} loser */
function roundText({ line, place, names, evening }, ending, loser) {
  const { next, players, first, me } = evening;
  const quoted = (/** @type {string} */ name) =>
    /^[\p{L}\p{N}]+$/u.test(name) ? name : `"${name}"`;
  const says = (/** @type {number} */ seat, /** @type {string} */ words) =>
    `${quoted(names[seat])}${words}`;
  const isDue = next?.rules[first] === line.rules && String(next.players) === String(players);
  const seat = ownSeat(evening);
  const hasDice = me !== null && isHand(place.dice, line.cups[seat], line.sides);
  const quantity = parseCall(lastCall(place.calls))?.quantity;
  return [
    ...(isDue ? [] : [`rules: ${line.rules}`, `players: ${players.map(quoted).join(", ")}`]),
    ...(hasDice ? [says(seat, ` rolls ${place.dice}`)] : []),
    ...asSaid(place.calls).map((move, made) => says(line.callers[made], `: ${move}`)),
    says(ending.seat, `: ${ending.move}`),
    ...(ending.move === "give up"
      ? []
      : [loser === null ? `count ${quantity}` : says(loser, " loses")]),
  ].join("\n");
}
