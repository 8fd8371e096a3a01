// Spoken mode: the calls are made aloud, and whoever opens enters the last one.
import { html, useState } from "../lib/ui.js";
import { script, t } from "../lib/words.js";
import { Choices, Select, Switch } from "../parts/fields.js";
import { Sheet } from "../parts/sheet.js";
import { useTable } from "../table/context.js";
import { Move } from "./call.js";
import { Picker } from "./picker.js";

/** @typedef {{round: import("../lib/protocol.js").DaHuaRound}} Props */

/** @param {Props} props */
export function SpokenDock({ round }) {
  const { you, move } = useTable();
  const [opening, setOpening] = useState(false);
  return html`${
    round.options.straight === "reshake" &&
    html`<button class="button" onClick=${() => move("roll")}>${t("spoken.reshake")}</button>`
  }
    <button class="kai wide" disabled=${!you.actions.includes("open")} onClick=${() => setOpening(true)}>
      <b lang=${script()}>${t("glyph.open")}</b><small>${t("spoken.open")}</small>
    </button>
    ${opening && html`<${Opening} round=${round} onClose=${() => setOpening(false)} />`}`;
}

/** @param {Props & {onClose: () => void}} props */
function Opening({ round, onClose }) {
  const { you, name, send, busy } = useTable();
  // Most often it is the player just before, so the list runs backwards from there.
  const seat = round.players.indexOf(you.player ?? -1);
  const others = [...round.players.slice(seat + 1), ...round.players.slice(0, seat)].reverse();
  const [caller, setCaller] = useState(String(others[0]));
  const [stake, setStake] = useState("1");
  const [gaveUp, setGaveUp] = useState(false);
  const stakes = [1, 2, 4, 8].filter((each) => each <= Number(round.options["max-stake"]));
  const pi = stake !== "1";

  /** @param {string | undefined} call */
  const finish = (call) => {
    const fields = {
      round: round.number,
      caller: Number(caller),
      call,
      stake: Number(stake),
      gave_up: pi && gaveUp,
    };
    return html`${
      stakes.length > 1 &&
      html`<${Choices} label=${t("spoken.stake")} value=${stake} onChange=${setStake}
        choices=${stakes.map((each) => ({ value: String(each), label: each > 1 ? t("board.stake", { stake: each }) : t("spoken.no_pi") }))} />`
    }
      ${pi && html`<${Switch} label=${t("spoken.gave_up")} on=${gaveUp} onChange=${setGaveUp} />`}
      <button class="button danger big" disabled=${!call || busy}
        onClick=${() => send("open_spoken", fields)}>
        ${t(fields.gave_up ? "spoken.record" : "spoken.lift")} ${call && html`<${Move} move=${call} />`}
      </button>`;
  };
  return html`<${Sheet} title=${t("spoken.title")} onClose=${onClose}>
    <${Select} inline label=${t("spoken.caller")} value=${caller} onChange=${setCaller}
      choices=${others.map((id) => ({ value: String(id), label: name(id) }))} />
    <${Picker} blank calls=${you.calls} position=${round}>${finish}<//>
  <//>`;
}
