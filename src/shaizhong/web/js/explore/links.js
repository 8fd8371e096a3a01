// The ways into the explorer and the lessons from other screens. They bring their own words.
import { t } from "../lib/i18n.js";
import { lazy } from "../lib/lazy.js";
import { html } from "../lib/ui.js";
import { Icon } from "../parts/icon.js";
import { addressOf } from "./address.js";

/** @param {{href: string, icon: string, words: string}} props */
const Link = ({ href, icon, words }) =>
  html`<a class="button" href=${href}><${Icon} name=${icon} />${t(words)}</a>`;

const WayIn = lazy(async () => Link, "ways-in");

/** To the card for these rules, or else to the one that was picked last. @param {{rules?: string}} props */
export const StrategyLink = ({ rules }) =>
  html`<${WayIn} href=${rules ? `strategy?rules=${rules}` : "strategy"} icon="cap" words="ways.strategy" />`;

/** To the position that some advice is on, with its hand. `move` is listed even if it is not played.
 * @param {{advice: import("../coach/answers.js").Advice, move: string}} props */
export function PositionLink({ advice: { explorer_rules: rules, players, history, dice }, move }) {
  if (!rules) return null;
  const calls = history.map((each) => each.move);
  const href = addressOf({
    rules,
    players,
    calls,
    view: "hand",
    dice: dice.join(""),
    also: [move],
  });
  return html`<${WayIn} href=${href} icon="tally" words="ways.position" />`;
}
