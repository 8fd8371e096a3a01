// A finished round, as it ends and when it is looked back on.
import { Guarantee, ReviewButton } from "../../coach/table-controls.js";
import { html } from "../../lib/ui.js";
import { t } from "../../lib/i18n.js";
import { useTable } from "../../table/context.js";
import { Trail } from "./board.js";
import { Count } from "./count.js";
import { useVariants, WithVariants } from "./with-variants.js";

/** @typedef {{round: import("../../lib/protocol.js").DaHuaRound, tv?: boolean}} Props */

/** @param {Props} props */
export const Recap = (props) =>
  html`<${WithVariants} round=${props.round}><${Reveal} ...${props} /><//>`;

/** @param {Props} props */
export function Reveal({ round, tv }) {
  const view = useTable();
  const variants = useVariants();
  const afterwards = html`${variants && html`<${variants.MatchStanding} round=${round} />`}
    ${!tv && html`<${ReviewButton} round=${round} />`}
    <${Trail} round=${round} wrapped />
    <${Guarantee} round=${round} />`;
  if (round.void) {
    return html`<h2 class="display void-notice">${t("round.void", { number: round.ordinal })}</h2>${afterwards}`;
  }
  return variants && round.result?.earlier.length
    ? html`<${variants.Duels} round=${round} wording=${view}>${afterwards}<//>`
    : html`<${Count} round=${round} wording=${view} />${afterwards}`;
}
