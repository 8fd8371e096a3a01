// A finished round, as it ends and when it is looked back on.
import { Guarantee, ReviewButton } from "../../coach/table-controls.js";
import { html } from "../../lib/ui.js";
import { t } from "../../lib/i18n.js";
import { useTable } from "../../table/context.js";
import { Trail } from "./board.js";
import { Count } from "./count.js";

/** @param {{round: import("../../lib/protocol.js").DaHuaRound, tv?: boolean}} props */
export function Recap({ round, tv }) {
  const view = useTable();
  return html`${
    round.void
      ? html`<h2 class="display void-notice">${t("round.void", { number: round.number })}</h2>`
      : html`<${Count} round=${round} wording=${view} />`
  }
    ${!tv && html`<${ReviewButton} round=${round} />`}
    <${Trail} round=${round} wrapped />
    <${Guarantee} round=${round} />`;
}
