// Da Hua, as the shared screens see it, and the sentences that say how a round came out.
import { moveText, t } from "../../lib/i18n.js";
import { net } from "../../table/context.js";

/** @typedef {import("../../lib/protocol.js").DaHuaRound} DaHuaRound */
/** @typedef {import("../../lib/protocol.js").Duel} Duel */
/** @typedef {import("../../table/context.js").Wording} Wording */

/** A round's duels, starting with the one over the last call.
 * @param {DaHuaRound} round @returns {Duel[]} */
export const duelsOf = ({ result, caller, last }) =>
  result ? [{ ...result, caller: caller ?? 0, call: last ?? "" }, ...result.earlier] : [];

/** @param {DaHuaRound} round @param {Wording} wording */
export const verdict = (round, wording) => whoLoses(round, wording).join(" · ");

/** A line for each loss. @param {DaHuaRound} round @param {Wording} wording */
export function whoLoses(round, { name, isYou, about, amount }) {
  const { result, unit, match, match_after } = round;
  if (result?.loser === null) {
    const hadFullCup = String(match?.dice) === String(match_after?.dice);
    return [about(hadFullCup ? "reveal.spot_on" : "reveal.takes_back", result.challenger)];
  }
  const lost = new Map();
  for (const { loser, stake } of duelsOf(round)) lost.set(loser, (lost.get(loser) ?? 0) + stake);
  // Those who lose alike are named together, but the reader always alone.
  const groups = new Map();
  for (const [loser, stake] of lost) {
    const key = isYou(loser) ? "you" : stake;
    groups.set(key, [...(groups.get(key) ?? []), loser]);
  }
  return [...groups.values()].map((losers) => {
    const fields = { names: losers.map(name), amount: amount(lost.get(losers[0]), unit) };
    return losers.length > 1
      ? t("reveal.lose_each", fields)
      : about("reveal.loses", losers[0], fields);
  });
}

/** Why the round came out as it did. @param {DaHuaRound} round @param {Wording} wording */
export function reason(round, wording) {
  const { result, reversals } = round;
  const why = howItEnded(round, wording);
  if (!reversals || result?.ending === "exact") return why;
  return t("reveal.reversals", { why, count: reversals });
}

/** @param {DaHuaRound} round @param {Wording} wording */
function howItEnded(round, wording) {
  const { result, last, caller, moves = [] } = round;
  const { about } = wording;
  if (!result) return "";
  if (result.ending === "straight") return about("reveal.straight", result.loser);
  if (result.ending === "give up") return about("reveal.gave_up", result.loser);
  const fields = { call: moveText(last ?? ""), count: result.count };
  if (result.ending === "exact") return about("reveal.exact", result.challenger, fields);
  if (result.earlier.length) {
    return about("reveal.several", result.challenger, { count: result.earlier.length + 1 });
  }
  const pis = moves.filter(({ move }) => move === "pi");
  if (!pis.length) return opened(duelsOf(round)[0], result.challenger, wording);
  const replies = pis.slice(1).map(({ player }) => about("reveal.pi_back", player));
  // After a pi either side may have the last word, and only the count decides.
  return t(result.loser === caller ? "reveal.pi.false" : "reveal.pi.true", {
    pi: [about("reveal.pi", result.challenger, fields), ...replies].join(t("reveal.pi.then")),
    opened: about("reveal.pi.opened", moves[moves.length - 1].player),
    count: result.count,
  });
}

/** @param {Duel} duel @param {number | null} opener @param {Wording} wording */
export const opened = ({ caller, call, loser, count }, opener, { about }) =>
  about(loser === caller ? "reveal.false" : "reveal.true", opener, { call: moveText(call), count });

/** Who went out, and who won or what comes next.
 * @param {DaHuaRound} round @param {Wording} wording */
export function matchNews({ players, match_after: after }, { about }) {
  if (!after) return [];
  if (after.winner !== null) return [about("match.won", after.winner)];
  const out = players.filter((player) => !after.dice[after.players.indexOf(player)]);
  const news = out.map((player) => about("match.is_out", player));
  return after.palifico ? [...news, t("match.palifico_next")] : news;
}

/** @param {DaHuaRound} round */
export const palificoNotice = ({ options }) =>
  t(options.palifico === "free" ? "match.palifico_free" : "match.palifico");

/** @type {import("../descriptor.js").Game<import("../../lib/protocol.js").DaHuaRound>} */
export const dahua = {
  headline: (round, wording) => [verdict(round, wording), ...matchNews(round, wording)].join(" · "),
  voidNote: verdict,
  commentary(round, earlier, wording) {
    const lines = round.moves
      .slice(earlier?.moves.length)
      .map(({ player, move }) =>
        t("trail.move", { name: wording.name(player), move: moveText(move) }),
      );
    const { result, match } = round;
    const opening = !earlier && match?.palifico ? [palificoNotice(round)] : [];
    if (!result) return { lines: [...opening, ...lines], cue: lines.length ? "call" : undefined };
    const duels = result.earlier.length ? duelsOf(round) : [];
    lines.push(
      reason(round, wording),
      ...duels.map((duel) => opened(duel, result.challenger, wording)),
    );
    return {
      lines: [...lines, verdict(round, wording), ...matchNews(round, wording)],
      cue: "open",
    };
  },
  simultaneousPhases: ["shaking"],
  turnText({ spoken, starter, phase, awaited }, { about }) {
    if (spoken) return about("turn.aloud", starter);
    return about(phase === "pi" ? "turn.pi" : "turn.now", awaited[0]);
  },
  startLabel({ ended, match, settings }) {
    if (ended) return t("start.play_on");
    return t(settings.options.lose === "die" && !match ? "start.match" : "start.round");
  },
  awards: [
    { name: "champion", seal: "冠", measure: (row) => row.matches_won },
    { name: "winner", seal: "魁", measure: net, inUnits: true },
    { name: "opener", seal: "眼", measure: (row) => row.good_opens },
    { name: "bluffer", seal: "吹", measure: (row) => row.caught },
  ],
  spoken: true,
  coach: true,
  presets: true,
  listedPresets: {
    dudo: { words: "rules", sections: ["round", "ones", "exact", "palifico", "house"] },
  },
  guide: {
    words: "rules",
    sections: [
      "round",
      "calls",
      "example",
      "zhai",
      "house",
      "turns",
      "dice",
      "rulings",
      "history",
      "sources",
    ],
    links: [
      ["learn", "home.learn"],
      ["say", "sheet.say"],
    ],
  },
};
