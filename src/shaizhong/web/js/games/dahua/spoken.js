// Spoken mode: the calls are made aloud, and whoever opens enters the last one.
import { html, useState } from "../../lib/ui.js";
import { script, t } from "../../lib/i18n.js";
import { Choices, Select } from "../../parts/fields.js";
import { Sheet } from "../../parts/sheet.js";
import { useTable } from "../../table/context.js";
import { Move } from "./call.js";
import { isShortCup, Picker } from "./picker.js";
import { useVariants } from "./with-variants.js";

/** @typedef {{round: import("../../lib/protocol.js").DaHuaRound}} Props */

/** @param {Props} props */
export function SpokenControls({ round }) {
  const { you, move } = useTable();
  const variants = useVariants();
  const [ending, setEnding] = useState("");
  return html`${
    round.options.straight === "reshake" &&
    !isShortCup(you.dice) &&
    html`<button class="button" onClick=${() => move("roll")}>${t("spoken.reshake")}</button>`
  }
    ${variants && html`<${variants.ExactAloud} onClick=${() => setEnding("exact")} />`}
    <button class="open-button wide" disabled=${!you.actions.includes("open")} onClick=${() => setEnding("open")}>
      <b lang=${script()}>${t("glyph.open")}</b><small>${t("spoken.open")}</small>
    </button>
    ${ending && html`<${Opening} round=${round} exact=${ending === "exact"} onClose=${() => setEnding("")} />`}`;
}

/** @param {Props & {exact: boolean, onClose: () => void}} props */
function Opening({ round, exact, onClose }) {
  const { you, name, about, send, busy } = useTable();
  const variants = useVariants();
  // Most often it is the player just before, so the list runs backwards from there.
  const seat = round.players.indexOf(you.player ?? -1);
  const others = [...round.players.slice(seat + 1), ...round.players.slice(0, seat)].reverse();
  const me = round.players[seat];
  const [said, setSaid] = useState({
    caller: others[0],
    rival: others[others.length - 1],
    stake: 1,
    gaveUp: false,
    reversals: 0,
    /** When several calls are opened, those that were made after the one being entered. */
    later: /** @type {{caller: number, call: string}[]} */ ([]),
  });
  /** @param {Partial<typeof said>} change */
  const note = (change) => setSaid({ ...said, ...change });

  const { gaveUp, reversals, later } = said;
  const mostStake = exact || later.length ? 1 : Number(round.options["max-stake"]);
  const stakes = [1, 2, 4, 8].filter((each) => each <= mostStake);
  const unopened = others.filter((id) => later.every((each) => each.caller !== id));
  const callers = stakes.length > 1 ? [...unopened, me] : unopened;
  const caller = callers.includes(said.caller) ? said.caller : callers[0];
  // Nobody opens their own call, except in answer to a pi.
  const challenger = caller === me ? said.rival : me;
  const offered = caller === me ? stakes.slice(1) : stakes;
  const stake = Math.max(said.stake, offered[0]);
  // The caller answers the first pi, and then the two take turns.
  const answerer = stakes.indexOf(stake) % 2 ? caller : challenger;
  /** @param {string} key @param {number} value @param {number[]} ids @param {"caller" | "rival"} field */
  const who = (key, value, ids, field) =>
    html`<${Select} inline label=${t(key)} value=${String(value)}
      onChange=${(/** @type {string} */ id) => note({ [field]: Number(id) })}
      choices=${ids.map((id) => ({ value: String(id), label: id === me ? t("spoken.me") : name(id) }))} />`;

  /** @param {string | undefined} call */
  const finish = (call) => {
    const gave_up = stake > 1 && gaveUp;
    const calls = call ? [...later, { caller, call }] : later;
    const [last, ...earlier] = calls;
    const fields = {
      round: round.number,
      ...last,
      earlier,
      challenger,
      stake,
      gave_up,
      reversals,
      exact,
    };
    const endings = [
      { value: "open", label: about("spoken.opened", answerer) },
      { value: "give up", label: about("spoken.gave_up", answerer) },
    ];
    return html`${
      stakes.length > 1 &&
      html`<${Choices} label=${t("spoken.stake")} value=${String(stake)}
        onChange=${(/** @type {string} */ value) => note({ stake: Number(value) })}
        choices=${offered.map((each) => ({ value: String(each), label: each > 1 ? t("board.stake", { stake: each }) : t("spoken.no_pi") }))} />`
    }
      ${
        stake > 1 &&
        html`<${Choices} label=${t("spoken.ending")} value=${gave_up ? "give up" : "open"} choices=${endings}
        onChange=${(/** @type {string} */ value) => note({ gaveUp: value === "give up" })} />`
      }
      ${
        variants &&
        !exact &&
        stake === 1 &&
        html`<${variants.TheCallBefore} calls=${later.length + 1} ready=${Boolean(call)}
        onClick=${() => note({ later: calls })} />`
      }
      <button class="button danger big" data-meaning="enter the call ${later.length}" aria-disabled=${!last || busy}
        onClick=${() => last && !busy && send("open_spoken", fields)}>
        ${t(exact ? "exact.say" : gave_up ? "spoken.record" : "spoken.lift")}
        ${calls.length > 1 ? t("several.count", { count: calls.length }) : last && html`<${Move} move=${last.call} />`}
      </button>`;
  };
  return html`<${Sheet} title=${t("spoken.title")} onClose=${onClose}>
    ${
      variants &&
      !exact &&
      html`<${variants.ReversalsAloud} most=${Math.floor(round.most / 2)} value=${reversals}
        onChange=${(/** @type {number} */ reversals) => note({ reversals })} />
      <${variants.OpenedSoFar} entered=${later} onChange=${(/** @type {typeof later} */ kept) => note({ later: kept })} />`
    }
    ${who("spoken.caller", caller, callers, "caller")}
    ${caller === me && who("spoken.challenger", challenger, [...others].reverse(), "rival")}
    <${Picker} key=${later.length} blank calls=${you.calls} position=${round}>${finish}<//>
  <//>`;
}
