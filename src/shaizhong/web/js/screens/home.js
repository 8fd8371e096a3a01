// The front page.
import { DEFAULT_GAME, GAME_NAMES } from "../games/index.js";
import { offline } from "../lib/edition.js";
import { useSetup } from "../lib/lazy.js";
import { prefs, useStore, useTabState } from "../lib/store.js";
import { go, useTitle } from "../lib/router.js";
import { recentTables, tidyCode, tokenFor } from "../lib/tokens.js";
import { html, submits, useLayoutEffect } from "../lib/ui.js";
import { list, t } from "../lib/i18n.js";
import { CupArt } from "../parts/cup.js";
import { Die } from "../parts/die.js";
import { Select, TextField } from "../parts/fields.js";
import { LanguageChoice, PreferencesButton } from "../parts/frame.js";
import { Icon } from "../parts/icon.js";
import { againstBot, botName, gameChoices, opponent, tableToResume, useCreate } from "./create.js";

const TILES = [
  ["learn", "cap", "home.learn"],
  ["puzzles", "bulb", "home.puzzles"],
  ["cup", "cup", "home.cup"],
  [`rules/${DEFAULT_GAME}`, "book", "sheet.howto"],

  ["say", "speaker", "sheet.say"],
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
    <div class="stack home-actions">
      ${isOffline ? html`<p class="banner" role="status">${t("offline.home")}</p>` : html`<${Tables} />`}
      <nav class="tiles" aria-label=${t("home.more")}>
        ${TILES.map(
          ([href, icon, key]) => html`<a class="tile" href=${href}><${Icon}
          name=${icon} />${t(key)}</a>`,
        )}
      </nav>
      <${LanguageChoice} />
    </div>
  </main>`;
}

const Tables = () =>
  html`<${QuickGame} />
    <a class="button big" href="new"><${Icon} name="people" />${t("home.new")}</a>
    <${JoinByCode} />
    ${recentTables().map(
      ({ code, names }) => html`<a class="row-button panel" href="t/${code}">
        <${Icon} name="undo" /><span><b>${t("home.back_to", { code })}</b><small>${list(names)}</small></span>
      </a>`,
    )}`;

function QuickGame() {
  const bots = useSetup()?.bots;
  const { create, busy } = useCreate();
  const game = GAME_NAMES.find((name) => name === prefs.value.game) ?? DEFAULT_GAME;
  return html`<div class="quick">
    <button class="button primary big" disabled=${busy || !bots}
      onClick=${() => create(againstBot(game, bots ?? []))}>
      ${t("home.play")}
    </button>
    <${Select} label=${t("settings.game")} value=${game} choices=${gameChoices()}
      onChange=${(/** @type {string} */ game) => prefs.patch({ game })} />
    <${Select} label=${t("home.opponent")} value=${opponent(bots ?? [])}
      choices=${(bots ?? []).map((value) => ({ value, label: botName(value) }))}
      onChange=${(/** @type {string} */ opponent) => prefs.patch({ opponent })} />
    ${
      tableToResume(game, opponent(bots ?? [])) &&
      html`<p class="resume">${t("home.resume")}
        <button class="button small" disabled=${busy}
          onClick=${() => create(againstBot(game, bots ?? []), { afresh: true })}>${t("home.afresh")}</button>
      </p>`
    }
  </div>`;
}

function JoinByCode() {
  // A code that led to no table is kept, to be corrected.
  const [typed, setTyped] = useTabState("typed-code", () => "");
  useLayoutEffect(() => void (tokenFor(tidyCode(typed)) && setTyped("")), []);
  const join = () => tidyCode(typed) && go(`t/${encodeURIComponent(tidyCode(typed))}`);
  return html`<form class="field-and-button join" onSubmit=${submits(join)}>
    <${TextField} label=${t("invite.code")} placeholder=${t("invite.code")} value=${typed}
      onChange=${setTyped} required
      autocapitalize="characters" spellcheck=${false} enterkeyhint="go" />
    <button class="button">${t("home.join")}</button>
  </form>`;
}
