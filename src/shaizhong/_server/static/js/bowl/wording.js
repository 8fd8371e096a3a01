// How a throw of the old games is told.
import { script, t } from "../lib/words.js";
import { diceText } from "../parts/die.js";

/** @typedef {import("../lib/protocol.js").BowlRound} BowlRound */
/** @typedef {import("../lib/protocol.js").Throw} Throw */
/** @typedef {import("../table/context.js").Wording} Wording */

/** @param {import("../lib/protocol.js").ThrowName} name */
export const characters = (name) => (script() === "zh-Hant" ? name.traditional : name.simplified);

/** @param {import("../lib/protocol.js").ThrowName} name */
export const gloss = (name) =>
  name.tentative ? t("throw.tentative", { gloss: name.gloss }) : name.gloss;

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

/** Everything that came of a throw. @param {Throw} thrown @param {BowlRound} round @param {Wording} wording */
export function outcome(thrown, { game }, { name, amount }) {
  const { points, mark, owner_lost, again } = thrown;
  const phrases = winnings(thrown, game, amount);
  if (points !== null) {
    phrases.unshift(
      mark ? t("throw.against", { points, mark: mark.points }) : t("throw.sets_mark", { points }),
    );
  }
  if (mark && owner_lost)
    phrases.push(t("throw.owner_pays", { name: name(mark.player), amount: stakes(owner_lost) }));
  if (again) phrases.push(t("throw.again"));
  return phrases.length ? phrases : [t("throw.nothing")];
}

/** @param {Throw} thrown @param {BowlRound} round @param {Wording} wording */
export function throwSentence(thrown, round, wording) {
  const title = thrown.name
    ? `${characters(thrown.name)} ${gloss(thrown.name)}`
    : t(`kind.${thrown.kind}`);
  const threw = wording.about("throw.by", thrown.player);
  return [`${threw} ${diceText(thrown.dice)}`, title, ...outcome(thrown, round, wording)].join(
    "; ",
  );
}
