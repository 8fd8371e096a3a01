// The screen for the round on the table. A new game adds its own here.
import { DaHua } from "../dahua/round.js";
import { lazy } from "../lib/lazy.js";
import { html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { useTable } from "./context.js";
import { useHeldResult } from "./held-result.js";

const Bowl = lazy(async () => (await import("../bowl/round.js")).BowlGame);

const SCREENS = { dahua: DaHua, zuilu: Bowl, chuhong: Bowl };

/** On the `tv` there is no cup and there are no controls.
 * @param {{round: import("../lib/protocol.js").Round, tv?: boolean}} props */
export function Play({ round, tv }) {
  const shown = useHeldResult().held ?? round;
  return html`<${SCREENS[shown.game]} round=${shown} tv=${tv} />`;
}

export function RoundTitle() {
  const { round: latest, settings, ended } = useTable().table;
  const round = useHeldResult().held ?? latest;
  if (!round || ended) return t(`game.${settings.game}`);
  return round.game === "dahua"
    ? t("round.number", { number: round.number })
    : t(`game.${round.game}`);
}
