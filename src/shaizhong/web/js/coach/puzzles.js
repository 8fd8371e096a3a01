// Puzzles that suit the player's rating. A puzzle is plain data, which the page marks by itself. It
// comes from the server, or without one from the bank that was worked out ahead.
import { PositionLink, StrategyLink } from "../explore/links.js";
import { Move } from "../games/dahua/call.js";
import { HAS_SERVER, offline } from "../lib/edition.js";
import { dataUrl, getJson, requestJson } from "../lib/http.js";
import { moveText, t } from "../lib/i18n.js";
import { useSetup } from "../lib/lazy.js";
import { go, query } from "../lib/router.js";
import { recall, remember, useStore } from "../lib/store.js";
import { classes, html, listen, range, useLayoutEffect, useState } from "../lib/ui.js";
import { Select } from "../parts/fields.js";
import { Frame } from "../parts/frame.js";
import { Icon } from "../parts/icon.js";
import { Explanation, Position } from "./advice.js";
import { useAnswer } from "./asking.js";
import {
  checksum,
  FAULTS,
  keepTry,
  OpenedLink,
  OverEvenings,
  ratingAfter,
  readOpenedLink,
  SaveProgress,
  triesSoFar,
  useTries,
} from "./progress.js";

/** @typedef {import("./answers.js").Puzzle} Puzzle */
/** `rules` are a preset and any options, and `topic` is a fault to practise, or empty.
 * @typedef {{rules: string, players: number, topic: string}} Setting */

const SEEDS = 1_000_000;
const MOST_PICKS_KEPT = 2000;
/** What the bank holds, as in scripts/puzzle_bank.py. */
const BANK = {
  presets: ["dahua", "dudo"],
  sizes: range(3, 8),
  topics: ["opens-early", "opens-late", "ignores-calls"],
};

/** A static host has no address but `puzzles`, so there the number goes in the query.
 * @param {Partial<Setting>} setting @param {number} [seed] */
export function puzzlesAddress({ rules = "dahua", players = 2, topic }, seed) {
  const [preset] = /^\w+(?= |$)/.exec(rules) ?? ["dahua"];
  const isInPath = seed !== undefined && HAS_SERVER;
  const more = new URLSearchParams();
  if (players !== 2 || seed === undefined) more.set("players", String(players));
  if (rules !== preset || !isInPath) more.set("rules", rules);
  if (topic) more.set("topic", topic);
  if (seed !== undefined && !isInPath) more.set("number", String(seed));
  return `puzzles${isInPath ? `/${preset}/${seed}` : ""}${String(more) && `?${more}`}`;
}

const useHasServer = () => !useStore(offline) && HAS_SERVER;

/** The same for a position however it was come by. @param {Puzzle} puzzle */
const idOf = ({ rules, advice: { players, dice, history } }) =>
  checksum(JSON.stringify([rules, players, dice, history]));

/** By their addresses, those that have been found, so as not to ask for them again. @type {Map<string, Puzzle>} */
const found = new Map();

/** The numbered puzzle, or with no `seed` one that suits the player.
 * @param {Setting} setting @param {number} [seed] @returns {Promise<Puzzle>} */
function fromServer({ rules, players, topic }, seed) {
  const asked = new URLSearchParams({ topic });
  if (seed === undefined) asked.set("rating", String(ratingAfter(triesSoFar())));
  const number = seed ?? Math.floor(Math.random() * SEEDS);
  return requestJson(`page/puzzles/${encodeURIComponent(rules)}/${number}/${players}?${asked}`);
}

/** The same, as nearly as the bank allows. @param {Setting} setting @param {number} [seed] */
async function fromBank({ rules, players, topic }, seed) {
  /** @type {Puzzle[]} */
  const bank = await getJson(dataUrl("puzzles"));
  const numbered = bank.find(
    (each) => each.seed === seed && each.rules === rules && each.advice.players === players,
  );
  if (numbered) return numbered;
  const tries = triesSoFar();
  const rating = ratingAfter(tries);
  const tried = new Set([...tries.map(({ id }) => id), ...recallPicks().map(([id]) => id)]);
  // In rating points. The noise keeps two friends from meeting the same puzzles in the same order.
  const misfit = (/** @type {Puzzle} */ each) =>
    1e6 * +tried.has(idOf(each)) +
    1e5 * +(each.rules !== (rules.startsWith("dudo") ? "dudo" : "dahua")) +
    1e4 * Math.abs(each.advice.players - players) +
    2e3 * +(topic !== "" && each.topic !== topic) +
    Math.abs(each.difficulty - rating) +
    200 * Math.random();
  const misfits = bank.map(misfit);
  return bank[misfits.indexOf(Math.min(...misfits))];
}

/** The address names the puzzle, so that it can be shared. @param {{preset?: string, seed?: string}} props */
export function Puzzles({ preset, seed }) {
  // Read before the first drawing, since a puzzle's own address takes the link's place.
  useState(readOpenedLink);
  useLayoutEffect(() => listen(window, "hashchange", readOpenedLink), []);
  const asked = new URLSearchParams(useStore(query));
  const usesBank = !useHasServer();
  const numeral = (/** @type {string} */ name) => /^\d{1,9}$/.exec(asked.get(name) ?? "")?.[0];
  const digits = seed ?? numeral("number");
  const number = digits === undefined ? undefined : Number(digits);
  const usual = { rules: preset ?? "dahua", players: 2 };
  const last = number === undefined ? recall("puzzles.table", usual) : usual;
  const setting = {
    rules: asked.get("rules") || last.rules,
    players: Number(numeral("players") ?? last.players),
    topic: FAULTS.find((topic) => topic === asked.get("topic")) ?? "",
  };

  const address = puzzlesAddress(setting, number);
  const known = found.get(address);
  const { answer, standIn } = useAnswer(
    `${usesBank} ${address}`,
    async () => known ?? (usesBank ? fromBank : fromServer)(setting, number),
  );
  useLayoutEffect(() => {
    if (!answer || known) return;
    const table = { rules: answer.rules, players: answer.advice.players };
    const own = puzzlesAddress({ ...setting, ...table }, answer.seed);
    found.set(own, answer);
    remember("puzzles.table", table);
    if (own !== address) go(own, { replace: true });
  }, [answer]);

  const puzzle = known ?? (answer?.seed === number && answer);
  const title = puzzle ? t("puzzle.title", { number: String(number) }) : t("home.puzzles");
  return html`<${Frame} title=${title}>
    <${OpenedLink} />
    ${puzzle ? html`<${Rated} key=${address} puzzle=${puzzle} setting=${setting} />` : standIn}
    <${Settings} setting=${setting} usesBank=${usesBank} />
    <${SaveProgress}><${OverEvenings} /><//>
    <${StrategyLink} />
    ${!usesBank && html`<${RecordLink} />`}
  <//>`;
}

export const RecordLink = () =>
  html`<a class="button" href="review"><${Icon} name="pen" />${t("record.title")}</a>`;

/** By id, the move picked in each puzzle, oldest first. @returns {[number, string][]} */
const recallPicks = () => recall("puzzles.picked", []);

/** @param {{puzzle: Puzzle, setting: Setting}} props */
function Rated({ puzzle, setting }) {
  const [id, tries] = [idOf(puzzle), useTries()];
  const earlierPick = () => new Map(recallPicks()).get(id);
  const [picked, setPicked] = useState(earlierPick);
  /** Only the first pick counts, even if another tab made it. @param {string} move */
  function pick(move) {
    const first = earlierPick() ?? move;
    remember("puzzles.picked", [...recallPicks(), [id, first]].slice(-MOST_PICKS_KEPT));
    keepTry(id, puzzle.difficulty, first === puzzle.answer);
    setPicked(first);
  }
  const { seat: own, players } = puzzle.advice;
  const names = Array.from({ length: players }, (_, seat) => {
    if (seat === own) return t("coach.you");
    return players === 2 ? t("coach.they") : t("coach.seat", { number: seat + 1 });
  });
  const rating = ratingAfter(tries);
  const change = tries.at(-1)?.id === id ? rating - ratingAfter(tries.slice(0, -1)) : 0;
  // A browser may hold a tally from before there were ratings.
  const unrated = recall("puzzles", { right: 0, total: 0 });
  const right = unrated.right + tries.filter((each) => each.right).length;
  const total = unrated.total + tries.length;
  // An easy puzzle's answer is mostly to open, so the difficulty is kept back until the pick.
  return html`<dl class="facts">
      <div>
        <dt>${t("puzzle.rating")}</dt>
        <dd><b class="rating">${rating}</b>${change !== 0 && html` <small>${change > 0 ? "+" : "−"}${Math.abs(change)}</small>`}</dd>
      </div>
      <div><dt>${t("puzzle.difficulty")}</dt><dd><b class="difficulty">${picked ? puzzle.difficulty : "?"}</b></dd></div>
    </dl>
    ${puzzle.rules !== "dahua" && html`<p class="aside">${t("puzzle.house", { rules: puzzle.rules })}</p>`}
    <${Question} puzzle=${puzzle} names=${names} picked=${picked} onPick=${pick}>
      <button class="button primary" onClick=${() => go(puzzlesAddress(setting))}>${t("puzzle.next")}</button>
    <//>
    ${total > 0 && html`<p class="aside">${t("coach.puzzle.score", { right, total })}</p>`}`;
}

/** @param {{setting: Setting, usesBank: boolean}} props */
function Settings({ setting, usesBank }) {
  const { rules, players, topic } = setting;
  const everyPreset = Object.keys(useSetup()?.games.dahua.presets ?? {});
  const presets = usesBank ? BANK.presets : everyPreset;
  const sizes = [...new Set([...(usesBank ? BANK.sizes : range(2, 8)), players])].map(String);
  const topics = [...new Set(["", ...(usesBank ? BANK.topics : FAULTS), topic])];
  const own = presets.includes(rules) ? [] : [{ value: rules, label: t("puzzle.own_rules") }];
  const next = (/** @type {Partial<Setting>} */ change) =>
    go(puzzlesAddress({ ...setting, ...change }));
  return html`<${Select} inline label=${t("puzzle.players")} value=${String(players)}
      choices=${sizes.map((value) => ({ value, label: value }))}
      onChange=${(/** @type {string} */ size) => next({ players: Number(size) })} />
    <${Select} inline label=${t("settings.preset")} value=${rules}
      choices=${[...own, ...presets.map((value) => ({ value, label: t(`preset.${value}`) }))]}
      onChange=${(/** @type {string} */ rules) => next({ rules })} />
    <${Select} inline label=${t("puzzle.topic")} value=${topic}
      choices=${topics.map((value) => ({ value, label: t(value ? `fault.${value}` : "puzzle.topic.any") }))}
      onChange=${(/** @type {string} */ topic) => next({ topic })} />`;
}

/** One puzzle, and after the pick the answer and why. `children` follow the coach's sentence.
 * @param {{puzzle: Puzzle, names: string[], picked?: string,
 *   onPick: (move: string) => void, children: import("../lib/ui.js").Children}} props */
export function Question({ puzzle: { choices, answer, advice }, names, picked, onPick, children }) {
  const hasServer = useHasServer();
  const verdict = t(picked === answer ? "coach.puzzle.right" : "coach.puzzle.wrong", {
    move: moveText(answer),
  });
  const marks = Object.fromEntries([answer, picked, ...choices].map((move) => [move, ""]));
  return html`<section class="panel stack puzzle">
      <p class="aside">${t("puzzle.setting", { count: advice.players })}</p>
      <${Position} advice=${advice} names=${names} />
      <h2 class="display" aria-live="polite">${picked ? verdict : t("coach.puzzle.question")}</h2>
      <div class="pair">
        ${choices.map(
          (move) => html`<button data-move=${move} onClick=${() => picked || onPick(move)}
            class=${classes("button big", picked && move === answer && "primary", move === picked && move !== answer && "danger")}>
            <${Move} move=${move} />
          </button>`,
        )}
      </div>
    </section>
    ${
      picked &&
      html`<${Explanation} advice=${advice} names=${names}
        marks=${{ ...marks, [picked]: t("puzzle.picked"), [answer]: t("puzzle.answer") }}>${children}<//>
      ${hasServer && html`<${PositionLink} advice=${advice} move=${picked} />`}`
    }`;
}
