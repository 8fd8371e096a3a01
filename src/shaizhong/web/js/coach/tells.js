// Each player's habits, at a table or in a pasted record.
import { html } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { useTable } from "../table/context.js";
import { useCoach } from "./asking.js";

/** @typedef {import("./answers.js").Evidence} Evidence */
/** @typedef {import("./answers.js").Habits} Habits */

export function Tells() {
  const { table, token, name, isYou } = useTable();
  const { answer, standIn } = useCoach(`page/tables/${table.code}/tells`, token);
  const nameOf = (/** @type {number} */ player) => (isYou(player) ? t("tells.you") : name(player));
  return answer ? html`<${Players} ...${answer} nameOf=${nameOf} isOwn=${isYou} />` : standIn;
}

/** A player is told how to mend their own habits, and how to use the others'.
 * @param {import("./answers.js").Tells & {nameOf: (player: any) => string, isOwn: (player: any) => boolean}} props */
export function Players({ players, since, nameOf, isOwn }) {
  const tells = players.flatMap(([, habits]) => habits.tells);
  return html`<div class="tells stack">
    ${players.map(([player, habits]) => html`<${Player} key=${player} habits=${habits} who=${nameOf(player)} own=${isOwn(player)} />`)}
    ${!players.length && html`<p>${t("tells.nobody")}</p>`}
    ${since && html`<small>${t("tells.since", { number: since })}</small>`}
    ${tells.length > 0 && html`<small>${t("tells.note")}</small>`}
    ${tells.some(({ cost }) => cost !== null) && html`<small>${t("tells.cost_note")}</small>`}
  </div>`;
}

/** @param {{habits: Habits, who: string, own: boolean}} props */
function Player({ habits: { rounds, tells, too_few_moves, too_few_dice }, who, own }) {
  const nothing = too_few_moves ? "tells.too_few_moves" : "tells.none";
  return html`<section class="panel stack">
    <header><b><bdi>${who}</bdi></b> <small>${t("tells.rounds", { count: rounds })}</small></header>
    ${tells.map((tell) => html`<${Tell} tell=${tell} who=${who} own=${own} />`)}
    ${!tells.length && html`<p>${t(nothing)}</p>`}
    ${too_few_dice && !too_few_moves && html`<small>${t("tells.too_few_dice")}</small>`}
  </section>`;
}

/** @param {{tell: import("./answers.js").Tell, who: string, own: boolean}} props */
function Tell({ tell: { habit, evidence, evenings, cost, mended }, who, own }) {
  const trend = evenings.flatMap((each, place) => (each.spots ? { each, number: place + 1 } : []));
  const current = () => html`<p>${t(`tell.${habit}`, rounded(evidence))}</p>
    <${Bar} label=${who} share=${evidence.count / evidence.spots} />
    <${Bar} label=${t("tells.sound")} share=${evidence.sound / evidence.spots} sound />
    <small>${t(`tell.${habit}.${own ? "fix" : "use"}`)}</small>
    ${cost !== null && html`<em>${t("tells.cost", { cost: cost.toFixed(1) })}</em>`}`;
  return html`<div class="tell">
    ${mended ? html`<p class="mended">${t("tells.mended", { habit: `habit.${habit}` })}</p>` : current()}
    ${
      own &&
      trend.length > 1 &&
      html`<small>${t("tells.trend")}</small>
      ${trend.map(
        ({ each, number }) => html`<${Bar} label=${t("tells.evening", { number })}
          share=${each.count / each.spots} figure=${`${each.count}/${each.spots}`} />`,
      )}`
    }
  </div>`;
}

/** @param {Evidence} evidence */
const rounded = (evidence) => ({ ...evidence, sound: Math.round(evidence.sound) });

/** @param {{label: string, share: number, figure?: string, sound?: boolean}} props */
const Bar = ({ label, share, figure = `${Math.round(100 * share)}%`, sound }) =>
  html`<div class="rate ${sound ? "sound" : ""}">
    <bdi class="mover">${label}</bdi>
    <span class="meter"><span style=${{ width: `${100 * share}%` }} /></span>
    <span>${figure}</span>
  </div>`;
