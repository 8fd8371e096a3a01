// What each kind of hand does next: a bar for each, cut up by the sort of move.
import { percent } from "../coach/wording.js";
import { html } from "../lib/ui.js";
import { list, t } from "../lib/i18n.js";
import { Dice } from "../parts/die.js";
import { facesOf, HandLink, handWith, Mix, Row } from "./hands.js";

/** @typedef {import("./answers.js").Share} Share */

/** A piece of a bar has room for its figure from this share up. */
const ROOM_FOR_FIGURE = 0.13;

/** @param {import("./screen.js").Props} props */
export function Kinds({ position, place }) {
  const everywhere = [position, ...position.kinds].flatMap(({ sorts }) =>
    sorts.map(({ of }) => of),
  );
  return html`<div class="panel all-hands">
      <b>${t("explorer.all_hands")}</b>
      <${Bar} sorts=${position.sorts} />
      <ul class="legend">
        ${[...new Set(everywhere)].map((sort) => html`<li><i class="sort ${sort}" />${t(`explorer.sort.${sort}`)}</li>`)}
      </ul>
    </div>
    <div class="rows">
      ${position.kinds.map(
        (
          kind,
        ) => html`<${Row} position=${position} name=${kind.traits.join()} summary=${html`<${Kind} ...${kind} />`}>
          ${kind.hands.map(
            (dice) => html`<${HandLink} place=${place} dice=${dice}>
              <${Mix} moves=${handWith(position, dice)?.moves} most=${2} />
            <//>`,
          )}
        <//>`,
      )}
    </div>
    <small>${t("explorer.kinds_note")}</small>`;
}

/** @param {import("./answers.js").Kind} props */
const Kind = ({ traits: [main, ...others], reach, sorts, moves, hands: [commonest], lit }) =>
  html`<span class="hand-kind">
    <span>${t(main)}<small>${[...others.map((trait) => t(trait)), t("explorer.of_hands", { share: percent(reach) })].join(" · ")}</small></span>
    <${Dice} dice=${facesOf(commonest)} lit=${lit} />
    <${Bar} sorts=${sorts} />
    <${Mix} moves=${moves} most=${3} />
  </span>`;

/** Each sort has a pattern of its own besides its colour. @param {{sorts: Share[]}} props */
const Bar = ({ sorts }) =>
  html`<span class="sorts" role="img"
    aria-label=${list(sorts.map(({ of, share }) => `${t(`explorer.sort.${of}`)} ${percent(share)}`))}>
    ${sorts.map(
      ({ of, share }) => html`<span class="sort ${of}" style=${{ width: `${100 * share}%` }}>
        ${share >= ROOM_FOR_FIGURE && html`<b>${share >= 3 * ROOM_FOR_FIGURE && `${t(`explorer.sort.${of}`)} `}${percent(share)}</b>`}
      </span>`,
    )}
  </span>`;
