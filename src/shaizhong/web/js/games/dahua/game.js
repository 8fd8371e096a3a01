// Da Hua, as the shared screens see it.
import { moveText, t } from "../../lib/i18n.js";
import { lazy } from "../../lib/lazy.js";
import { net } from "../../lib/scores.js";
import { duelsOf, matchNews, opened, reason, verdict } from "./wording.js";

/** @type {import("../descriptor.js").Game<import("../../lib/protocol.js").DaHuaRound>} */
export const dahua = {
  position: 1,
  Screen: lazy(async () => (await import("./round.js")).DaHua),
  Recap: lazy(async () => (await import("./reveal.js")).Recap),
  headline: (round, wording) => [verdict(round, wording), ...matchNews(round, wording)].join(" · "),
  voidNote: verdict,
  commentary(round, earlier, wording) {
    const lines = round.moves
      .slice(earlier?.moves.length)
      .map(({ player, move }) =>
        t("trail.move", { name: wording.name(player), move: moveText(move) }),
      );
    const { result, match } = round;
    const opening = !earlier && match?.palifico ? [t("match.palifico")] : [];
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
  guide: {
    words: "rules",
    sections: [
      "round",
      "calls",
      "example",
      "zhai",
      "house",
      "turns",
      "dudo",
      "rulings",
      "history",
      "sources",
    ],
    links: [
      ["/learn", "home.learn"],
      ["/say", "sheet.say"],
    ],
  },
};
