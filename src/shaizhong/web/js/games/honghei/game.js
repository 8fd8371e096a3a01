// Red and Black, as the shared screens see it.
import { t } from "../../lib/i18n.js";

/** @typedef {import("../../lib/protocol.js").HongHeiRound} Round */
/** @typedef {import("../../table/context.js").Wording} Wording */

/** @param {Round} round @param {Wording} wording */
export function verdict({ scores, unit }, { name, about, amount }) {
  const losers = scores.filter(({ lost }) => lost).map(({ player }) => player);
  const fields = { amount: amount(1, unit), names: losers.map(name) };
  return losers.length > 1 ? t("honghei.losers", fields) : about("reveal.loses", losers[0], fields);
}

/** @param {Round["lifts"][number]} lift @param {Wording} wording */
export const picked = ({ player, move }, { about }) =>
  about("honghei.picked", player, { pick: move });

/** @type {import("../descriptor.js").Game<Round>} */
export const honghei = {
  headline: verdict,
  voidNote: verdict,
  commentary(round, earlier, wording) {
    const lift = round.lifts.slice(earlier?.lifts.length).at(-1);
    if (!lift) return { lines: [] };
    const counts = lift.cups.map(({ player, left }) => `${wording.name(player)} ${left}`);
    const result =
      round.phase === "over" ? verdict(round, wording) : t("honghei.counts", { counts });
    return { lines: [picked(lift, wording), result], cue: "open" };
  },
  tally: {
    columns: { lost: (row) => row.lost, rounds: (row) => row.rounds },
    rank: (row) => [row.lost],
  },
  awards: [{ name: "honghei", seal: "安", measure: (row) => row.rounds - row.lost }],
  guide: { words: "honghei", sections: ["round", "picks", "example", "rulings", "sources"] },
};
