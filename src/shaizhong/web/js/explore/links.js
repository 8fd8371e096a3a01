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

export const StrategyLink = () =>
  html`<${WayIn} href="/strategy" icon="cap" words="ways.strategy" />`;

export const ExplorerLink = () =>
  html`<${WayIn} href=${addressOf({})} icon="tally" words="ways.explorer" />`;
