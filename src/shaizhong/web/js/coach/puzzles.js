// Numbered puzzles, for any size of table and any rules.
import { StrategyLink } from "../explore/links.js";
import { go, query } from "../lib/router.js";
import { recall, remember } from "../lib/store.js";
import { html, useLayoutEffect, useState } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Select } from "../parts/fields.js";
import { Frame } from "../parts/frame.js";
import { useCoach } from "./asking.js";
import { Question } from "./question.js";
import { RecordLink } from "./record-link.js";

/** `rules` are a preset and any options. @typedef {{rules: string, players: number}} Setting */

const SEEDS = 1_000_000;
const MOST_PICKS_KEPT = 2000;
const TABLE_SIZES = [2, 3, 4, 5, 6, 7, 8];

/** @param {Setting} setting */
function anyPuzzle({ rules, players }) {
  const [preset] = /^\w+(?= |$)/.exec(rules) ?? ["dahua"];
  const more = new URLSearchParams();
  if (players !== 2) more.set("players", String(players));
  if (rules !== preset) more.set("rules", rules);
  return `puzzles/${preset}/${Math.floor(Math.random() * SEEDS)}${String(more) && `?${more}`}`;
}

/** The address names the puzzle, so that it can be shared. @param {{preset?: string, seed?: string}} props */
export function Puzzles({ preset = "dahua", seed }) {
  const asked = new URLSearchParams(query.value);
  const [players] = /^\d{1,2}$/.exec(asked.get("players") ?? "") ?? [2];
  const setting = { rules: asked.get("rules") || preset, players: Number(players) };
  useLayoutEffect(() => void (seed || go(anyPuzzle(setting), { replace: true })), []);
  return seed && html`<${FetchedPuzzle} setting=${setting} seed=${Number(seed)} />`;
}

/** @param {{setting: Setting, seed: number}} props */
function FetchedPuzzle({ setting, seed }) {
  const { rules, players } = setting;
  const id = `${encodeURIComponent(rules)}/${seed}${players === 2 ? "" : `/${players}`}`;
  const { answer, standIn } = useCoach(`page/puzzles/${id}`);
  return html`<${Frame} title=${t("puzzle.title", { number: String(seed) })}>
    ${answer ? html`<${Puzzle} key=${id} id=${id} puzzle=${answer} setting=${setting} />` : standIn}
  <//>`;
}

/** The move picked in each puzzle, oldest first. @returns {Record<string, string>} */
const recallPicks = () => recall("puzzles.picks", {});
const recallScore = () => recall("puzzles", { right: 0, total: 0 });

/** Only the first pick counts, even if another tab made it.
 * @param {string} id @param {string} move @param {boolean} right */
function keepPick(id, move, right) {
  const [picks, score] = [recallPicks(), recallScore()];
  if (picks[id]) return picks[id];
  const latest = Object.entries({ ...picks, [id]: move }).slice(-MOST_PICKS_KEPT);
  remember("puzzles.picks", Object.fromEntries(latest));
  remember("puzzles", { right: score.right + Number(right), total: score.total + 1 });
  return move;
}

/** @param {{id: string, puzzle: import("./answers.js").Puzzle, setting: Setting}} props */
function Puzzle({ id, puzzle, setting }) {
  const [picked, setPicked] = useState(() => recallPicks()[id] ?? "");
  const score = recallScore();
  const { seat: own, players } = puzzle.advice;
  const names = Array.from({ length: players }, (_, seat) => {
    if (seat === own) return t("coach.you");
    return players === 2 ? t("coach.they") : t("coach.seat", { number: seat + 1 });
  });
  const pick = (/** @type {string} */ move) =>
    setPicked(keepPick(id, move, move === puzzle.answer));
  const next = (/** @type {Partial<Setting>} */ change) => go(anyPuzzle({ ...setting, ...change }));
  const isPreset = puzzle.presets.includes(setting.rules);
  const presets = puzzle.presets.map((value) => ({ value, label: t(`preset.${value}`) }));
  const sizes = [...new Set([...TABLE_SIZES, players])].map(String);
  return html`${!isPreset && html`<p class="aside">${t("puzzle.house", setting)}</p>`}
    <${Question} puzzle=${puzzle} names=${names} picked=${picked} onPick=${pick}>
      <button class="button" onClick=${() => next({})}>${t("puzzle.next")}</button>
    <//>
    ${score.total > 0 && html`<p class="aside">${t("coach.puzzle.score", score)}</p>`}
    <${Select} inline label=${t("puzzle.players")} value=${String(players)}
      choices=${sizes.map((value) => ({ value, label: value }))}
      onChange=${(/** @type {string} */ size) => next({ players: Number(size) })} />
    <${Select} inline label=${t("settings.preset")} value=${setting.rules}
      note=${isPreset ? t(`preset.${setting.rules}.note`) : undefined}
      choices=${isPreset ? presets : [{ value: setting.rules, label: t("puzzle.own_rules") }, ...presets]}
      onChange=${(/** @type {string} */ rules) => next({ rules })} />
    <${StrategyLink} />
    <${RecordLink} />`;
}
