// A first game, with a teacher. The server has refereed it; this screen walks through it.
import { StrategyLink } from "../explore/links.js";
import { CallToBeat, WildChip } from "../games/dahua/board.js";
import { Count } from "../games/dahua/count.js";
import { CallButton, OpenButton, Picker } from "../games/dahua/picker.js";
import { cue } from "../lib/device.js";
import { HAS_SERVER } from "../lib/edition.js";
import { moveText, t } from "../lib/i18n.js";
import { Loading, useData, useSetup } from "../lib/lazy.js";
import { go, query } from "../lib/router.js";
import { useStore } from "../lib/store.js";
import { html, useLayoutEffect, useState } from "../lib/ui.js";
import { Cup } from "../parts/cup.js";
import { Frame } from "../parts/frame.js";
import { Stage } from "../parts/stage.js";
import { againstBot, useCreate } from "../screens/create.js";
import { wording } from "../table/context.js";

/** @typedef {import("../lib/protocol.js").LessonScript} Script */

const STEPS = ["shake", "peek", "raise", "wild", "open", "count", "done"];
const FIRST_TURN = STEPS.indexOf("raise");

export function Lesson() {
  /** @type {Script | undefined} */
  const script = useData("lesson");
  return html`<${Frame} title=${t("home.learn")} class="screen-body" fill>
    ${script ? html`<${Steps} ...${script} />` : html`<${Loading} />`}
  <//>`;
}

/** @param {Script} props */
function Steps({ dice, turns, round }) {
  // The address names the step, so a reload keeps it and Back goes to the one before.
  const place = Math.max(0, STEPS.indexOf(new URLSearchParams(useStore(query)).get("step") ?? ""));
  const [aside, setAside] = useState("");
  useLayoutEffect(() => setAside(""), [place]);
  const step = STEPS[place];
  const turn = turns[place - FIRST_TURN];
  const players = [t("lesson.teacher"), t("lesson.learner")].map((name, id) => ({ id, name }));
  const said = wording(players, 1, "points");
  const next = () => go(`learn?step=${STEPS[place + 1]}`);
  /** @param {string} move */
  const play = (move) => {
    if (move !== (turn.answer ?? "open")) {
      return setAside(
        t("lesson.other_move", { move: moveText(move), wanted: moveText(turn.answer ?? "open") }),
      );
    }
    cue(move === "open" ? "open" : "call");
    next();
  };
  const teacher = html`<div class="teacher" aria-live="polite">
    <span class="seal" aria-hidden="true">${place + 1}/${STEPS.length}</span>
    <p>${aside || t(`lesson.${step}`)}</p>
  </div>`;

  if (step === "done") return html`${teacher}<${NextSteps} />`;
  if (step === "count") {
    return html`${teacher}
      <section class="scroll reveal" tabindex="0" aria-label=${t("reveal.label")}>
        <div class="column"><${Count} round=${round} wording=${said} /></div>
      </section>
      <div class="action-bar stack" data-meaning=${step}><button class="button primary big"
        onClick=${next}>${t("lesson.next")}</button></div>`;
  }
  /** @param {string | undefined} chosen */
  const actions = (chosen) =>
    html`<div class="actions">
      <${OpenButton} key=${step} onConfirm=${() => play("open")}
        question=${t("controls.open.question", { name: said.name(0), call: moveText(turn.last), amount: said.amount(1) })} />
      <${CallButton} move=${chosen} onCall=${play} />
    </div>`;
  // Zhai waits until the end, so the switch is left out.
  const position = turn && { ...round, last: turn.last, options: { ...round.options, wild: "" } };
  const peeked = () => step === "peek" && setAside(t("lesson.peeked"));
  return html`<div class="play">
    <div class="play-area">
      ${teacher}
      <${Stage} class=${!turn && "cup-only"}>
        ${
          turn &&
          html`<div class="board">
          <${CallToBeat} last=${turn.last} by=${said.about("board.by", 0)} most=${round.most} />
          <${WildChip} round=${round} />
        </div>`
        }
        <${Cup} dice=${dice} lifted=${Boolean(turn)} onRattle=${() => step === "shake" && next()}
          onPeek=${peeked} />
      <//>
    </div>
    <div class="action-bar stack" data-meaning=${step}>
      ${
        turn
          ? html`<${Picker} calls=${turn.calls} position=${position}>${actions}<//>`
          : html`<button class="button primary big" disabled=${!aside}
            onClick=${next}>${t("lesson.next")}</button>`
      }
    </div>
  </div>`;
}

function NextSteps() {
  const bots = useSetup()?.bots ?? [];
  const { create, busy } = useCreate();
  return html`<div class="scroll"><div class="column stack">
      ${["ones", "zhai", "fei"].map(
        (point) => html`<section class="panel">
          <h2>${t(`lesson.${point}.title`)}</h2><p>${t(`lesson.${point}`)}</p>
        </section>`,
      )}
      <a class="button" href="rules/dahua">${t("sheet.howto")}</a>
      <${StrategyLink} />
    </div></div>
    <div class="action-bar stack">${
      HAS_SERVER
        ? html`<button class="button primary big" disabled=${busy}
          onClick=${() => create(againstBot("dahua", bots))}>${t("home.play")}</button>`
        : html`<a class="button primary big" href="cup">${t("home.cup")}</a>`
    }</div>`;
}
