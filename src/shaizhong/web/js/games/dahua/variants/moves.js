// The buttons for reversing, opening several and saying exact. Each is there all round, or never.
import { parseCall } from "../../../lib/calls.js";
import { classes, html, useId, useState } from "../../../lib/ui.js";
import { moveText, t } from "../../../lib/i18n.js";
import { Guarded } from "../../../parts/guarded.js";
import { Icon } from "../../../parts/icon.js";
import { Sheet } from "../../../parts/sheet.js";
import { useTable } from "../../../table/context.js";
import { Move } from "../call.js";
import { diceOf } from "./match.js";

/** @typedef {{round: import("../../../lib/protocol.js").DaHuaRound}} Props */

/** @param {Props & {reversing: boolean, onReverse: () => void}} props */
export function VariantMoves({ round, reversing, onReverse }) {
  const { you, name, move } = useTable();
  const { options, step } = round;
  const hasExact = options.exact === "yes" && !round.match?.palifico;
  const [hasReverse, hasMany] = [options.reverse === "yes", options["open-many"] === "yes"];
  if (round.players.length < 3 || !(hasExact || hasReverse || hasMany)) return null;
  const fields = { name: name(round.caller), call: round.last && moveText(round.last) };
  const isFull = round.match && diceOf(round.match, you.player ?? -1) === Number(options.dice);
  const question = isFull ? "exact.question.full" : "exact.question";
  return html`<div class="variant-moves">
    ${hasMany && html`<${OpenSeveral} key="several ${step}" round=${round} />`}
    ${
      hasExact &&
      html`<${Guarded} key="exact ${step}" hold class="button small exact-button"
      disabled=${!you.actions.includes("exact")} question=${t(question, fields)}
      action=${t("exact.say")} onConfirm=${() => move("exact")}>${t("exact.say")}<//>`
    }
    ${
      hasReverse &&
      html`<button class="button small reverse-button" aria-pressed=${reversing} data-meaning="reverse"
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
    ${asking && html`<${WhomToOpen} round=${round} most=${offered.length + 1} onClose=${() => setAsking(false)} />`}`;
}

/** @param {Props & {most: number, onClose: () => void}} props */
function WhomToOpen({ round, most, onClose }) {
  const { name, amount, move } = useTable();
  const group = useId();
  const [chosen, choose] = useState(2);
  const latestFirst = round.moves
    .filter((each) => parseCall(each.move))
    .reverse()
    .slice(0, most);
  const names = latestFirst.slice(0, chosen).map(({ player }) => name(player));
  /** @param {(typeof latestFirst)[0]} said @param {number} place */
  const row = (said, place) => {
    const fields = { count: place + 1, name: name(said.player), call: moveText(said.move) };
    return html`<label class=${classes("choice", place < chosen ? "opened" : "spared")}>
      ${
        place > 0 &&
        html`<input type="radio" name=${group} value=${place + 1} checked=${place + 1 === chosen}
        aria-label=${t("several.back_to", fields)} onChange=${() => choose(place + 1)} />`
      }
      <span class="call-row"><bdi>${fields.name}</bdi><${Move} move=${said.move} /></span>
    </label>`;
  };
  return html`<${Sheet} title=${t("several.title")} onClose=${onClose}>
    <div class="call-list" role="radiogroup" aria-label=${t("several.how_many")}>${latestFirst.map(row)}</div>
    <small>${t(most > 2 ? "several.choose" : "several.note", { amount: amount(1 + round.reversals, round.unit) })}</small>
    <button class="button danger big" data-meaning="open several" onClick=${() => move(`open ${chosen}`)}>
      ${chosen > 2 && chosen === most ? t("several.all", { count: most }) : t("several.confirm", { names })}
    </button>
  <//>`;
}
