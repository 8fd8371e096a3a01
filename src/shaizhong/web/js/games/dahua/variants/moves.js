// The buttons for reversing, opening several and saying exact. Each is there all round, or never.
import { parseCall } from "../../../lib/calls.js";
import { html, useState } from "../../../lib/ui.js";
import { moveText, t } from "../../../lib/i18n.js";
import { Choices } from "../../../parts/fields.js";
import { Guarded } from "../../../parts/guarded.js";
import { Icon } from "../../../parts/icon.js";
import { Sheet } from "../../../parts/sheet.js";
import { useTable } from "../../../table/context.js";
import { Move } from "../call.js";

/** @typedef {{round: import("../../../lib/protocol.js").DaHuaRound}} Props */

/** @param {Props & {reversing: boolean, onReverse: () => void}} props */
export function VariantMoves({ round, reversing, onReverse }) {
  const { you, name, move } = useTable();
  const { options, step } = round;
  const hasExact = options.exact === "yes" && !round.match?.palifico;
  const [hasReverse, hasMany] = [options.reverse === "yes", options["open-many"] === "yes"];
  if (round.players.length < 3 || !(hasExact || hasReverse || hasMany)) return null;
  const fields = { name: name(round.caller), call: round.last && moveText(round.last) };
  return html`<div class="variant-moves">
    ${hasMany && html`<${OpenSeveral} key="several ${step}" round=${round} />`}
    ${
      hasExact &&
      html`<${Guarded} key="exact ${step}" hold class="button small exact-button"
      disabled=${!you.actions.includes("exact")} question=${t("exact.question", fields)}
      action=${t("exact.say")} onConfirm=${() => move("exact")}>${t("exact.say")}<//>`
    }
    ${
      hasReverse &&
      html`<button class="button small reverse-button" aria-pressed=${reversing}
      disabled=${!you.reversals.length} onClick=${onReverse}><${Icon} name="undo" />${t("reverse.declare")}</button>`
    }
  </div>`;
}

/** @param {Props} props */
function OpenSeveral({ round }) {
  const [asking, setAsking] = useState(false);
  const offered = useTable().you.actions.filter((action) => action.startsWith("open "));
  return html`<button class="button small several-button" disabled=${!offered.length}
      onClick=${() => setAsking(true)}>${t("several.open")}</button>
    ${asking && html`<${WhomToOpen} round=${round} offered=${offered} onClose=${() => setAsking(false)} />`}`;
}

/** @param {Props & {offered: string[], onClose: () => void}} props */
function WhomToOpen({ round, offered, onClose }) {
  const { name, amount, move } = useTable();
  const [chosen, choose] = useState(offered[0]);
  const callsIn = (/** @type {string} */ action) => Number(action.split(" ")[1]);
  const latestFirst = round.moves.filter((each) => parseCall(each.move)).reverse();
  const within = latestFirst.slice(0, offered.length + 1);
  const names = within.slice(0, callsIn(chosen)).map(({ player }) => name(player));
  const choices = offered.map((value) => ({
    value,
    label: value === offered.at(-1) ? t("several.all", { count: callsIn(value) }) : callsIn(value),
  }));
  return html`<${Sheet} title=${t("several.title")} class="several" onClose=${onClose}>
    <ol class="call-list">
      ${within.map(
        (each, place) => html`<li aria-hidden=${place >= names.length}>
          <bdi>${name(each.player)}</bdi><${Move} move=${each.move} />
        </li>`,
      )}
    </ol>
    ${offered.length > 1 && html`<${Choices} label=${t("several.how_many")} value=${chosen} choices=${choices} onChange=${choose} />`}
    <p class="aside">${t("several.note", { amount: amount(1 + round.reversals, round.unit) })}</p>
    <button class="button danger big" data-meaning="open several"
      onClick=${() => move(chosen)}>${t("several.confirm", { names })}</button>
  <//>`;
}
