// A player's controls in each phase of a round. The server says which moves there are.
import { HintButton } from "../../coach/table-controls.js";
import { saysFei } from "../../lib/calls.js";
import { moveText, script, t } from "../../lib/i18n.js";
import { lazy } from "../../lib/lazy.js";
import { classes, html, submits, useState } from "../../lib/ui.js";
import { TextField } from "../../parts/fields.js";
import { Guarded, Sheet } from "../../parts/sheet.js";
import { IconButton } from "../../parts/icon.js";
import { useTable } from "../../table/context.js";
import { CallButton, isShortCup, OpenButton, Picker } from "./picker.js";
import { useVariants } from "./with-variants.js";

/** @typedef {{round: import("../../lib/protocol.js").DaHuaRound}} Props */

const SpokenControls = lazy(async () => (await import("./spoken.js")).SpokenControls);

/** @param {Props} props */
export function Controls({ round }) {
  if (round.phase === "shaking") return html`<${Shaking} round=${round} />`;
  return round.spoken
    ? html`<${SpokenControls} round=${round} />`
    : html`<${Calling} round=${round} />`;
}

/** @param {Props} props */
function Shaking({ round }) {
  const { you, move } = useTable();
  const shakes = round.straights.filter(({ player }) => player === you.player).length;
  const deciding = you.actions.includes("keep");
  // The buttons look the same with or without a straight, so a neighbour learns nothing from them.
  /** @param {string} action @param {string} style @param {boolean} enabled */
  const button = (action, style, enabled) =>
    html`<button class="button big ${style}" disabled=${!enabled}
      data-meaning="${action} ${round.number} ${shakes}" onClick=${() => move(action)}>${t(`shake.${action}`)}</button>`;
  const isShort = isShortCup(you.dice);
  const advice = isShort ? "error.straight_needs_five" : "shake.look";
  return html`<p class="aside">${t(deciding ? advice : "shake.kept")}</p>
    <div class="pair">${button("roll", "", deciding && !isShort)}${button("keep", "primary", deciding)}</div>`;
}

/** @param {Props} props */
function Calling({ round }) {
  const { you, name, amount, move } = useTable();
  const variants = useVariants();
  const [typing, setTyping] = useState(false);
  const may = (/** @type {string} */ action) => you.actions.includes(action);
  const hasPi = round.options["max-stake"] !== "1";
  const inPi = round.phase === "pi";
  const paid = (/** @type {number} */ stake) => amount(stake + round.reversals, round.unit);
  const fields = {
    name: name(round.caller),
    call: round.last && moveText(round.last),
    amount: paid(round.stake),
    half: paid(round.stake / 2),
    double: paid(round.stake * 2),
  };
  const isOwn = round.caller === you.player;
  const idle = () => {
    if (inPi) return t(may("open") ? "controls.answer_pi" : "controls.in_pi", fields);
    if (round.awaited.includes(you.player ?? -1)) return t("controls.no_higher");
    return t(may("open") ? "controls.may_open" : "controls.wait");
  };
  /** @param {string | undefined} chosen */
  const actions = (chosen) =>
    html`<div class=${classes("actions", hasPi && "with-pi")} data-meaning="${round.number}/${round.step}">
      <${OpenButton} key="open ${round.step}" disabled=${!may("open")}
        question=${t(isOwn ? "controls.open.own" : inPi ? "controls.open.for" : "controls.open.question", fields)}
        onConfirm=${() => move("open")} />
      ${
        hasPi &&
        html`<${Guarded} key="pi ${round.step}" hold class="open-button pi"
        disabled=${!may("pi")} question=${t(inPi ? "controls.pi_back.question" : "controls.pi.question", fields)} action=${t(inPi ? "controls.pi_back" : "controls.pi")}
        onConfirm=${() => move("pi")}>
        <b lang=${script()}>劈</b><small>${t(inPi ? "controls.pi_back" : "controls.pi.note")}</small>
      <//>`
      }
      ${
        may("give up")
          ? html`<${Guarded} key="give up" class="button big" question=${t("controls.give_up.question", fields)}
            action=${t("controls.give_up")} onConfirm=${() => move("give up")}>${t("controls.give_up")}<//>`
          : html`<${CallButton} key="call" move=${chosen}
            fei=${chosen && saysFei(chosen, round.last)} onCall=${move} />`
      }
    </div>`;
  /** @param {import("./picker.js").Reversing} reversing */
  const tools = (reversing) =>
    html`${variants && html`<${variants.VariantMoves} round=${round} ...${reversing} />`}
      <${HintButton} round=${round} />
      <${IconButton} icon="keyboard" label=${t("typed.title")} onClick=${() => setTyping(true)} />`;
  return html`<${Picker} calls=${you.calls} reversals=${you.reversals} position=${round}
      idle=${html`<p>${idle()}</p>`} tools=${tools}>${actions}<//>
    ${typing && html`<${TypedCall} round=${round} onClose=${() => setTyping(false)} />`}`;
}

/** @param {Props & {onClose: () => void}} props */
function TypedCall({ round, onClose }) {
  const { answer } = useTable();
  const [text, setText] = useState("");
  const say = async () => (await answer("say", { text })) && onClose();
  const label = round.last ? t("typed.after", { call: moveText(round.last) }) : t("typed.first");
  return html`<${Sheet} title=${t("typed.title")} class="confirm" onClose=${onClose}>
    <form class="stack" onSubmit=${submits(say)}>
      <${TextField} label=${label} note=${t("typed.examples")} value=${text} onChange=${setText}
        required autofocus autocapitalize="off" enterkeyhint="send" />
      <button class="button primary">${t("typed.send")}</button>
    </form>
  <//>`;
}
