// Zui Lü and Chu Hong, as the shared screens see them, and the words for their throws.
import { script, t, words } from "../../lib/i18n.js";
import { diceText } from "../../parts/die.js";
import { net, signed } from "../../table/context.js";

/** @typedef {import("../descriptor.js").Game<import("../../lib/protocol.js").BowlRound>} Game */
/** @typedef {import("../../lib/protocol.js").BowlRound} BowlRound */
/** @typedef {import("../../lib/protocol.js").Throw} Throw */
/** @typedef {import("../../table/context.js").Wording} Wording */

/** @type {Omit<Game, "guide">} */
const bowlGame = {
  headline: (round, wording) => `${t(`game.${round.game}`)} · ${leaders(round, wording)}`,
  commentary(round, _earlier, wording) {
    const lines = round.throws.slice(-1).map((thrown) => throwSentence(thrown, round, wording));
    return { lines: round.phase === "over" ? [...lines, t("bowl.over")] : lines, cue: "bowl" };
  },
  title: ({ game }) => t(`game.${game}`),
  simultaneousPhases: ["order"],
  countsIfCutShort: ({ throws }) => throws.length > 0,
  startLabel: () => t("start.again"),
  hasSettledOrder: ({ order }) => order.every((tied) => tied.length === 1),
  guests: true,
  referenceSheets: ["named"],
};

/** @type {Game} */
export const zuilu = {
  ...bowlGame,
  // Cups won and fines are both drunk, so one is never taken from the other.
  tally: {
    columns: { won: (row) => row.won, fined: (row) => row.lost },
    rank: (row) => [-row.won, row.lost],
  },
  awards: [{ name: "zuilu", seal: "醉", measure: (row) => row.won, inUnits: true }],
  guide: {
    words: "rules",
    sections: ["round", "throws", "contest", "rulings", "history", "sources"],
    links: [["throws/zuilu", "sheet.named"]],
  },
};

/** @type {Game} */
export const chuhong = {
  ...bowlGame,
  tally: {
    columns: {
      net: (row) => signed(net(row)),
      won: (row) => row.won,
      paid: (row) => row.lost,
      ante: (row) => row.ante,
    },
    rank: (row) => [-net(row)],
  },
  ownUnit: "unit.stakes",
  // Given even if every net is negative, which is common since the pot keeps what is left.
  awards: [{ name: "chuhong", seal: "帖", measure: net, always: true }],
  guide: {
    words: "rules",
    sections: ["round", "throws", "modern", "manual", "rulings", "history", "sources"],
    links: [["throws/chuhong", "sheet.named"]],
  },
};

/** @param {import("../../lib/protocol.js").ThrowName} name */
export const characters = (name) => (script() === "zh-Hant" ? name.traditional : name.simplified);

/** What a name means, in each language. @param {import("../../lib/protocol.js").ThrowName} name */
export function glosses({ gloss, gloss_simplified, gloss_traditional }) {
  return { en: gloss, "zh-Hans": gloss_simplified, "zh-Hant": gloss_traditional };
}

/** @param {import("../../lib/protocol.js").ThrowName} name */
export function gloss(name) {
  const meaning = glosses(name)[words.value.language];
  return name.tentative ? t("throw.tentative", { gloss: meaning }) : meaning;
}

/** @param {number} count */
export const stakes = (count) => t("amount.stakes", { count });

/** What is won and lost, a phrase for each.
 * @param {{won: number, lost: number}} worth @param {string} game @param {(count: number) => string} amount */
export function winnings({ won, lost }, game, amount) {
  const counted = game === "chuhong" ? stakes : amount;
  return [
    ...(won ? [t("throw.wins", { amount: counted(won) })] : []),
    ...(lost
      ? [t(game === "chuhong" ? "throw.pays" : "throw.fined", { amount: counted(lost) })]
      : []),
  ];
}

/** Why a throw did not pay what its dice are worth, if it did not.
 * @param {Throw} thrown @param {BowlRound} round */
function adjustments({ step, won, lost, worth }, { pot, throws }) {
  if (pot === null) return [];
  const usual = worth.won + worth.lost;
  if (usual && won + lost > usual) return [t("throw.mark_bonus", { usual })];
  if (won && won < usual) return [t("throw.pot_short", { usual })];
  // A contest throw has no fixed worth to quote, so only the emptied pot is mentioned.
  return won && pot === 0 && step === throws.at(-1)?.step ? [t("throw.empties_pot")] : [];
}

/** Everything that came of a throw.
 * @param {Throw} thrown @param {BowlRound} round @param {Wording} wording */
export function outcome(thrown, round, { name, amount }) {
  const { points, mark, owner_lost, again } = thrown;
  const counted = (/** @type {number} */ count) => amount(count, round.unit);
  const phrases = [...winnings(thrown, round.game, counted), ...adjustments(thrown, round)];
  if (points !== null) {
    const sum = { points: t("throw.sum", { points }), mark: mark?.points };
    phrases.unshift(t(mark ? "throw.against" : "throw.sets_mark", sum));
  }
  if (mark && owner_lost)
    phrases.push(t("throw.owner_pays", { name: name(mark.player), amount: stakes(owner_lost) }));
  if (again) phrases.push(t("throw.again"));
  return phrases.length ? phrases : [t("throw.nothing")];
}

/** @param {Throw} thrown @param {BowlRound} round @param {Wording} wording */
function throwSentence(thrown, round, wording) {
  const title = thrown.name
    ? `${characters(thrown.name)} ${gloss(thrown.name)}`
    : t(`kind.${thrown.kind}`);
  const threw = wording.about("throw.by", thrown.player);
  return [`${threw} ${diceText(thrown.dice)}`, title, ...outcome(thrown, round, wording)].join(
    t("throw.separator"),
  );
}

/** @param {BowlRound} round */
export const scoresWithAnte = ({ scores, ante }) => scores.map((score) => ({ ...score, ante }));

/** Who did best: by the net where there is a pot, else by what was won.
 * @param {BowlRound} round @param {Wording} wording */
export function leaders(round, { name, amount }) {
  const rows = scoresWithAnte(round);
  const measure = round.pot === null ? (/** @type {{won: number}} */ row) => row.won : net;
  const count = Math.max(...rows.map(measure));
  const names = rows.filter((row) => measure(row) === count).map((row) => name(row.player));
  if (round.pot === null) {
    return count
      ? t("bowl.won_most", { names, amount: amount(count, round.unit) })
      : t("bowl.nobody_won");
  }
  return t("bowl.ahead", { names, net: signed(count) });
}
