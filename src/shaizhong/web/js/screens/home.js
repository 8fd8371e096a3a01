// The front page: friends first, then a bot, then one way in to learning and one to getting better.
import { DEFAULT_GAME, gameTitle, listedAs, listedGame } from "../games/index.js";
import { HAS_SERVER, offline } from "../lib/edition.js";
import { hasWords, list, t } from "../lib/i18n.js";
import { useSetup } from "../lib/lazy.js";
import { go, useTitle } from "../lib/router.js";
import { prefs, useStore, useTabState } from "../lib/store.js";
import { recentTables, tidyCode, tokenFor } from "../lib/tokens.js";
import { html, submits, useLayoutEffect, useState } from "../lib/ui.js";
import { CupArt } from "../parts/cup.js";
import { Die } from "../parts/die.js";
import { Select, TextField } from "../parts/fields.js";
import { PreferencesButton } from "../parts/frame.js";
import { Icon } from "../parts/icon.js";
import { Sheet } from "../parts/sheet.js";
import { againstBot, botName, gameChoices, opponent, tableToResume, useCreate } from "./create.js";

/** @typedef {import("../parts/icon.js").IconName} IconName */
/** @typedef {{href: string, icon: IconName, title: string, note: string, needsServer?: boolean}} Link */
/** @typedef {{icon: IconName, title: string, links: Link[]}} Group */

/** @type {Group[]} */
const GROUPS = [
  {
    icon: "cap",
    title: "home.newcomer",
    links: [
      { href: "learn", icon: "cap", title: "home.learn", note: "home.learn.note" },
      {
        href: `rules/${DEFAULT_GAME}`,
        icon: "book",
        title: "sheet.howto",
        note: "home.howto.note",
      },
      { href: "say", icon: "speaker", title: "sheet.say", note: "home.say.note" },
      { href: "throws/chuhong", icon: "bowl", title: "sheet.named", note: "home.named.note" },
    ],
  },
  {
    icon: "bulb",
    title: "home.better",
    links: [
      { href: "strategy", icon: "tally", title: "home.win", note: "home.win.note" },
      {
        href: "explore?players=4&view=hand",
        icon: "undo",
        title: "home.explore",
        note: "home.explore.note",
        needsServer: true,
      },
      {
        href: "puzzles",
        icon: "bulb",
        title: "home.puzzles",
        note: "home.puzzles.note",
      },
      {
        href: "review",
        icon: "pen",
        title: "home.review",
        note: "home.review.note",
        needsServer: true,
      },
    ],
  },
];

export function Home() {
  useTitle(t("app.name"));
  const isOffline = useStore(offline);
  return html`<main class="home">
    <div class="home-corner"><${PreferencesButton} /></div>
    <div class="hero">
      <h1><span class="wordmark" lang="zh">骰盅</span><span class="latin" lang="en">Shaizhong</span></h1>
      <div class="hero-art"><${CupArt} />${[1, 4, 5].map((face) => html`<${Die} face=${face} />`)}</div>
      <p>${t("home.tagline")}</p>
    </div>
    <div class="stack home-actions"><${HAS_SERVER && !isOffline ? WithServer : WithoutServer} /></div>
  </main>`;
}

const WithServer = () =>
  html`<a class="button primary big" href="new"><${Icon} name="people" />${t("home.new")}</a>
    <${JoinByCode} />
    <${RecentTables} />
    <${QuickGame} />
    <div class="pair">${GROUPS.map((group) => html`<${GroupTile} ...${group} />`)}</div>
    <a class="quiet-link" href="cup"><${Icon} name="cup" />${t("home.cup")}</a>`;

/** With no tables to lead with, there is room to list everything else. */
const WithoutServer = () =>
  html`${HAS_SERVER && html`<p class="banner" role="status">${t("offline.home")}</p>`}
    <a class="button primary big" href="cup"><${Icon} name="cup" />${t("home.cup")}</a>
    ${GROUPS.map(
      ({ title, links }) => html`<nav class="panel" aria-label=${t(title)}>
        <${Links} links=${links.filter(({ needsServer }) => !needsServer)} />
      </nav>`,
    )}`;

/** @param {{links: Link[]}} props */
const Links = ({ links }) =>
  html`<div class="rows">${links.map(
    ({ href, icon, title, note }) => html`<a class="row-button" href=${href}>
      <${Icon} name=${icon} /><span><b>${t(title)}</b><small>${t(note)}</small></span>
    </a>`,
  )}</div>`;

/** @param {Group} props */
function GroupTile({ icon, title, links }) {
  const [open, setOpen] = useState(false);
  return html`<button class="tile" onClick=${() => setOpen(true)}><${Icon} name=${icon} />${t(title)}</button>
    ${open && html`<${Sheet} title=${t(title)} onClose=${() => setOpen(false)}><${Links} links=${links} /><//>`}`;
}

const RecentTables = () =>
  recentTables().map(
    ({ code, names }) => html`<a class="row-button panel recent" href="t/${code}">
      <${Icon} name="undo" /><span><b>${t("home.back_to", { code })}</b><small>${list(names)}</small></span>
    </a>`,
  );

/** One tap plays the game and the opponent last chosen. The button beside it changes them. */
function QuickGame() {
  const bots = useSetup()?.bots ?? [];
  const { create, busy } = useCreate();
  const [choosing, setChoosing] = useState(false);
  const chosen = listedGame(prefs.value.game);
  const [game, bot] = [listedAs(chosen), opponent(bots)];
  /** @param {string} key */
  const note = (key) => (hasWords(key) ? t(key) : undefined);
  /** @param {string} style */
  const playButton = (style) =>
    html`<button class="button big ${style}" disabled=${busy || !bots.length}
      onClick=${() => create(againstBot(game, bots))}>${t("home.play")}</button>`;
  return html`<div class="quick">
    ${playButton("")}
    <button class="button change" disabled=${!bots.length} onClick=${() => setChoosing(true)}>
      <span class="visually-hidden">${t("home.change")} </span>
      <small>${gameTitle(chosen)}<br />${bots.length ? botName(bot) : "…"}</small><${Icon} name="down" />
    </button>
    ${
      tableToResume(game, bot) &&
      html`<p class="resume">${t("home.resume")}
        <button class="button small" disabled=${busy}
          onClick=${() => create(againstBot(game, bots), { afresh: true })}>${t("home.afresh")}</button>
      </p>`
    }
  </div>
  ${
    choosing &&
    html`<${Sheet} title=${t("home.change")} onClose=${() => setChoosing(false)}>
      <${Select} label=${t("settings.game")} note=${note(`game.${game}.note`)} value=${game}
        choices=${gameChoices()} onChange=${(/** @type {string} */ game) => prefs.patch({ game })} />
      <${Select} label=${t("home.opponent")} note=${note(`bot.${bot}.note`)} value=${bot}
        choices=${bots.map((value) => ({ value, label: botName(value) }))}
        onChange=${(/** @type {string} */ opponent) => prefs.patch({ opponent })} />
      ${playButton("primary")}
    <//>`
  }`;
}

function JoinByCode() {
  // A code that led to no table is kept, to be corrected.
  const [typed, setTyped] = useTabState("typed-code", () => "");
  useLayoutEffect(() => void (tokenFor(tidyCode(typed)) && setTyped("")), []);
  const join = () => tidyCode(typed) && go(`t/${encodeURIComponent(tidyCode(typed))}`);
  return html`<form class="field-and-button join" onSubmit=${submits(join)}>
    <${TextField} label=${t("invite.code")} placeholder=${t("home.code")} value=${typed}
      onChange=${setTyped} required
      autocapitalize="characters" spellcheck=${false} enterkeyhint="go" />
    <button class="button">${t("home.join")}</button>
  </form>`;
}
