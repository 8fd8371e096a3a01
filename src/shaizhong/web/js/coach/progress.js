// A player's progress: the puzzles tried and the evenings reviewed. There are no accounts, so it is
// kept in the browser, and a link carries it elsewhere. It is a log, which two copies can merge.
import { t } from "../lib/i18n.js";
import { toast } from "../lib/notices.js";
import { ROOT } from "../lib/router.js";
import { recall, remember, Store, useStore } from "../lib/store.js";
import { html, submits, useState } from "../lib/ui.js";
import { TextField } from "../parts/fields.js";
import { LinkButton } from "../parts/link-button.js";

/** Every figure is a whole number, so that a link can hold it briefly. `at` is in seconds.
 * @typedef {{at: number, id: number, difficulty: number, right: number}} Try */
/** `tenths` is ten times the cost per 100 moves, and `faults` has a count for each of FAULTS.
 * @typedef {{at: number, player: number, moves: number, tenths: number, marks: number[], faults: number[]}} Evening */
/** Oldest first. @typedef {{tries: Try[], evenings: Evening[]}} Log */

/** As in coach/_puzzle.py. */
const FIRST_RATING = 1500;
const RATING_STEP = 40;
const [EASIEST, HARDEST] = [1000, 1900];
/** A rating has forgotten where it began long before this many tries. */
const MOST_TRIES = 200;
const MOST_EVENINGS = 50;
const MARKS = 3;
/** Two phones' clocks may differ by this much. Entries from further ahead would push out true ones. */
const MOST_SECONDS_AHEAD = 2 * 86_400;
/** Saved links count them in this order, so add only to the end. */
export const FAULTS = [
  "opens-early",
  "opens-late",
  "side-bets",
  "jumps",
  "creeps",
  "zhai",
  "follows",
  "bluffs",
  "ignores-calls",
  "wrong-face",
];

/** @returns {Log} */
const stored = () => recall("progress", { tries: [], evenings: [] });
const log = new Store(stored());

/** FNV-1a, in 32 bits. @param {string} text */
export const checksum = (text) =>
  [...text].reduce(
    (sum, each) => Math.imul(sum ^ Number(each.codePointAt(0)), 0x01000193) >>> 0,
    0x811c9dc5,
  );

/** Now, or else just after the latest entry, so that the log keeps its order. @param {{at: number}[]} entries */
const nextTime = (entries) =>
  Math.max(Math.floor(Date.now() / 1000), (entries.at(-1)?.at ?? 0) + 1);

/** One mark may differ, so that mending a typing slip does not make a new evening.
 * @param {{marks: number[]}} one @param {{marks: number[]}} other */
const isSameEvening = (one, other) =>
  one.marks.filter((mark, place) => mark === other.marks[place]).length >=
  Math.max(1, Math.min(MARKS - 1, one.marks.length, other.marks.length));

/** The latest `most`, without any that is the same as one before it in `entries`.
 * @template {{at: number}} T @param {T[]} entries @param {(a: T, b: T) => boolean} isSame @param {number} most */
const distinct = (entries, isSame, most) =>
  entries
    .filter((entry, place) => entries.findIndex((other) => isSame(entry, other)) === place)
    .sort((a, b) => a.at - b.at)
    .slice(-most);

/** @param {Log} log */
function save({ tries, evenings }) {
  remember("progress", {
    tries: distinct(tries, (a, b) => a.id === b.id, MOST_TRIES),
    evenings: distinct(evenings, isSameEvening, MOST_EVENINGS),
  });
  log.set(stored());
}

/** Elo's rating after these tries. @param {Try[]} tries */
export const ratingAfter = (tries) =>
  Math.round(
    tries.reduce((rating, { difficulty, right }) => {
      const expected = 1 / (1 + 10 ** ((difficulty - rating) / 400));
      return rating + RATING_STEP * (right - expected);
    }, FIRST_RATING),
  );

export const triesSoFar = () => stored().tries;
export const useTries = () => useStore(log).tries;

/** Only the first try at a puzzle counts. @param {number} id @param {number} difficulty @param {boolean} right */
export function keepTry(id, difficulty, right) {
  const { tries, evenings } = stored();
  save({ tries: [...tries, { at: nextTime(tries), id, difficulty, right: +right }], evenings });
}

/** Whether this evening's score is kept already, for another of its players.
 * @param {import("./answers.js").Evening} review @param {string} player */
export function isKeptForAnother(review, player) {
  const kept = stored().evenings.find((each) => isSameEvening(each, review));
  return Boolean(kept && kept.player !== checksum(player));
}

/** A second review of an evening takes the place of the first.
 * @param {import("./answers.js").Evening} review @param {string} player */
export function keepEvening(review, player) {
  const { tries, evenings } = stored();
  const evening = {
    at: evenings.find((each) => isSameEvening(each, review))?.at ?? nextTime(evenings),
    player: checksum(player),
    moves: review.judged,
    tenths: Math.round(1000 * review.mean_cost),
    marks: review.marks,
    faults: FAULTS.map((fault) => review.faults[fault] ?? 0),
  };
  save({ tries, evenings: [evening, ...evenings] });
}

// A link ends in #progress=1/TRIES/EVENINGS/CHECKSUM. Rows are parted by "-" and their numbers,
// in base 36, by ".". A browser does not send that part of an address to the server.

/** @param {number[][]} rows */
const written = (rows) => rows.map((row) => row.map((n) => n.toString(36)).join(".")).join("-");
/** @param {string} text */
const rowsIn = (text) =>
  text ? text.split("-").map((row) => row.split(".").map((n) => parseInt(n, 36))) : [];

/** @param {Log} log */
function linkTo({ tries, evenings }) {
  const tryRows = tries.map(({ at, id, difficulty, right }) => [at, id, difficulty, right]);
  const eveningRows = evenings.map(({ at, player, moves, tenths, marks, faults }) =>
    [at, player, moves, tenths, marks.length].concat(marks, faults),
  );
  const body = `1/${written(tryRows)}/${written(eveningRows)}`;
  return `${ROOT}puzzles#progress=${body}/${checksum(body).toString(36)}`;
}

/** The log in a link, whatever host it names, or undefined if it is damaged.
 * @param {string} link @returns {Log | undefined} */
function logIn(link) {
  const found = /#progress=(1\/([\w.-]{0,9000})\/([\w.-]{0,9000}))\/(\w+)/.exec(link);
  if (!found || checksum(found[1]).toString(36) !== found[4]) return undefined;
  const [tries, evenings] = [rowsIn(found[2]), rowsIn(found[3])];
  const isWhole =
    [...tries, ...evenings].flat().every((n) => n < 2 ** 32) &&
    [...tries, ...evenings].every(([at]) => at < Date.now() / 1000 + MOST_SECONDS_AHEAD) &&
    tries.every(
      (row) => row.length === 4 && row[2] >= EASIEST && row[2] <= HARDEST && row[3] <= 1,
    ) &&
    evenings.every((row) => row[2] > 0 && row[4] > 0 && row.length >= 5 + row[4] + FAULTS.length);
  if (!isWhole) return undefined;
  return {
    tries: tries.map(([at, id, difficulty, right]) => ({ at, id, difficulty, right })),
    evenings: evenings.map(([at, player, moves, tenths, count, ...rest]) => {
      return { at, player, moves, tenths, marks: rest.slice(0, count), faults: rest.slice(count) };
    }),
  };
}

/** Adds a link's log to this browser's. Of two reviews of an evening, the fuller stays. @param {Log} saved */
function restore(saved) {
  const { tries, evenings } = stored();
  save({
    tries: [...tries, ...saved.tries].sort((a, b) => a.at - b.at),
    evenings: [...evenings, ...saved.evenings].sort((a, b) => b.moves - a.moves),
  });
  toast(t("progress.restored"));
}

/** What came of a link that was opened: a log to ask about, or else that it was damaged. */
const opened = new Store(/** @type {Log | "damaged" | undefined} */ (undefined));

/** A link may be a friend's, so it is added only when the player says so. */
export function readOpenedLink() {
  if (!location.hash.startsWith("#progress")) return;
  opened.set(logIn(location.hash) ?? "damaged");
  history.replaceState(history.state, "", location.href.split("#")[0]);
}

export function OpenedLink() {
  const saved = useStore(opened);
  if (!saved) return null;
  const close = () => opened.set(undefined);
  const add = () => (saved !== "damaged" && restore(saved), close());
  const words =
    saved === "damaged"
      ? t("progress.damaged")
      : t("progress.offer", { puzzles: saved.tries.length, evenings: saved.evenings.length });
  return html`<section class="panel stack">
    <p role="alert">${words}</p>
    ${saved !== "damaged" && html`<button class="button primary" onClick=${add}>${t("progress.add")}</button>`}
    <button class="button" onClick=${close}>${t("progress.ignore")}</button>
  </section>`;
}

/** A fold with the link to save, and a box for one that was saved. `children` come first.
 * @param {{children?: import("../lib/ui.js").Children}} props */
export function SaveProgress({ children }) {
  const own = useStore(log);
  const [{ link, isDamaged }, setPasted] = useState({ link: "", isDamaged: false });
  function submit() {
    const saved = logIn(link.replace(/\s/g, ""));
    if (saved) restore(saved);
    setPasted({ link: saved ? "" : link, isDamaged: !saved });
  }
  return html`<details class="fold progress">
    <summary>${t("progress.title")}</summary>
    <div class="stack">
      ${children}
      <small>${t("progress.note")}</small>
      ${own.tries.length + own.evenings.length > 0 && html`<${LinkButton} url=${linkTo(own)} />`}
      <form class="stack" onSubmit=${submits(submit)}>
        <${TextField} label=${t("progress.paste")} value=${link} required
          onChange=${(/** @type {string} */ link) => setPasted({ link, isDamaged: false })} />
        ${isDamaged && html`<p role="alert">${t("progress.damaged")}</p>`}
        <button class="button small">${t("progress.restore")}</button>
      </form>
    </div>
  </details>`;
}

const PLOT = { width: 300, height: 84, margin: 16, most: 20 };
/** A habit's trend covers this many evenings. It takes this many moves to show that one is gone. */
const TREND = { evenings: 6, habits: 4, moves: 10 };

/** The score of each evening, and how often the commonest mistakes were made in each. */
export function OverEvenings() {
  const { evenings } = useStore(log);
  if (evenings.length < 2)
    return evenings.length > 0 && html`<small>${t("progress.one_evening")}</small>`;
  return html`<figure class="over-evenings stack">
    <figcaption><b>${t("progress.plot")}</b> <small>${t("progress.plot.note")}</small></figcaption>
    <${Plot} scores=${evenings.slice(-PLOT.most).map(({ tenths }) => tenths / 10)} />
    <${Habits} evenings=${evenings.slice(-TREND.evenings)} />
  </figure>`;
}

/** @param {{scores: number[]}} props */
function Plot({ scores }) {
  const { width, height, margin } = PLOT;
  const [highest, floor] = [Math.max(...scores, 1), height - 4];
  const points = scores.map((score, place) => ({
    x: margin + ((width - 2 * margin) * place) / (scores.length - 1),
    y: floor - ((floor - margin - 4) * score) / highest,
    label: (scores.length <= 8 || place === 0 || place === scores.length - 1) && score.toFixed(1),
  }));
  const label = t("progress.plot.label", { scores: scores.map((score) => score.toFixed(1)) });
  return html`<svg class="plot" viewBox="0 0 ${width} ${height}" role="img" aria-label=${label}>
    <line x1="0" x2=${width} y1=${floor} y2=${floor} />
    <polyline points=${points.map(({ x, y }) => `${x},${y}`).join(" ")} />
    ${points.map(({ x, y, label }) => html`<circle cx=${x} cy=${y} r="3" /><text x=${x} y=${y - 8}>${label}</text>`)}
  </svg>`;
}

/** They are ranked by their worst evening, so a habit stays in view once it is mended.
 * @param {{evenings: Evening[]}} props */
function Habits({ evenings }) {
  const latest = evenings[evenings.length - 1];
  const habits = FAULTS.map((fault, place) => ({
    fault,
    most: Math.max(...evenings.map(({ faults }) => faults[place])),
    rates: evenings.map(({ faults, moves }) => Math.round((100 * faults[place]) / moves)),
    isMended: latest.faults[place] === 0 && latest.moves >= TREND.moves,
  }))
    .filter(({ most }) => most > 1)
    .sort((a, b) => b.most - a.most)
    .slice(0, TREND.habits);
  return (
    habits.length > 0 &&
    html`<small>${t("progress.habits")}</small>
    ${habits.map(
      ({ fault, rates, isMended }) => html`<p class="habit-trend">
        <span>${t(`fault.${fault}`)}${isMended && html` <em>${t("progress.mended")}</em>`}</span>
        <b>${rates.join(" → ")}</b>
      </p>`,
    )}`
  );
}
