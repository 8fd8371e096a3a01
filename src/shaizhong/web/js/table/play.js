// The screen for the round on the table.
import { gameOf } from "../games/lookup.js";
import { html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { useTable } from "./context.js";
import { useHeldResult } from "./held-result.js";

/** On the `tv` there is no cup and there are no controls.
 * @param {{round: import("../lib/protocol.js").Round, tv?: boolean}} props */
export function Play({ round, tv }) {
  const shown = useHeldResult().held ?? round;
  return html`<${gameOf(shown.game).Screen} round=${shown} tv=${tv} />`;
}

export function useRoundTitle() {
  const { round: latest, settings, ended } = useTable().table;
  const round = useHeldResult().held ?? (ended ? null : latest);
  return !round ? t(`game.${settings.game}`) : gameOf(round.game).title(round);
}
