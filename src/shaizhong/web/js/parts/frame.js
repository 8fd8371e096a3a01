// The frame of every screen away from a table: a way home, a title, tabs, and the preferences.
import { askForMotion, audioSession, useVoice } from "../lib/device.js";
import { LANGUAGES, loadWords, t, words } from "../lib/i18n.js";
import { toastRefusal } from "../lib/notices.js";
import { useTitle } from "../lib/router.js";
import { prefs } from "../lib/store.js";
import { classes, html, useState } from "../lib/ui.js";
import { Choices, Switch } from "./fields.js";
import { Icon, IconButton } from "./icon.js";
import { Sheet } from "./sheet.js";

export function PreferencesButton() {
  const [open, setOpen] = useState(false);
  return html`<${IconButton} icon="globe" label=${t("prefs.title")} onClick=${() => setOpen(true)} />
    ${
      open &&
      html`<${Sheet} title=${t("prefs.title")} onClose=${() => setOpen(false)}>
      <${Preferences} />
    <//>`
    }`;
}

/** With `fill`, the screen is exactly as tall as the window.
 * @param {{title: string, class?: string, fill?: boolean, children: import("../lib/ui.js").Children}} props */
export function Frame({ title, class: extra, fill, children }) {
  useTitle(`${title} · ${t("app.name")}`);
  return html`<div class=${classes("frame", fill && "fill")}>
    <header class="bar">
      <a class="icon-button" href="./" aria-label=${t("app.home")}><${Icon} name="back" /></a>
      <h1>${title}</h1>
      <${PreferencesButton} />
    </header>
    <main class=${extra ?? "column stack"}>${children}</main>
  </div>`;
}

/** Links to the same kind of page for each game.
 * @param {{base: string, games: string[], game: string}} props */
export const GameTabs = ({ base, games, game }) =>
  html`<nav class="tabs" aria-label=${t("settings.game")}>
    ${games.map(
      (each) =>
        html`<a href="${base}/${each}" aria-current=${each === game && "page"}>${t(`game.${each}`)}</a>`,
    )}
  </nav>`;

export function LanguageChoice() {
  /** @param {string} language */
  const choose = (language) => {
    prefs.patch({ language });
    loadWords().catch(toastRefusal);
  };
  const choices = Object.entries(LANGUAGES).map(([value, name]) => ({
    value,
    label: html`<span lang=${value}>${name}</span>`,
  }));
  return html`<${Choices} label=${t("prefs.language")} value=${words.value.language}
    choices=${choices} onChange=${choose} />`;
}

export function Preferences() {
  const voice = useVoice();
  /** @param {"sound" | "unsilenced" | "vibration" | "lifted" | "sayings" | "speak" | "light"} name */
  const toggle = (name) =>
    html`<${Switch} label=${t(`prefs.${name}`)} on=${prefs.value[name]}
      onChange=${(/** @type {boolean} */ on) => prefs.patch({ [name]: on })} />`;
  return html`<${LanguageChoice} />
    <div class="rows">
      ${toggle("lifted")}${toggle("sound")}
      ${audioSession && prefs.value.sound && toggle("unsilenced")}
      ${"vibrate" in navigator && toggle("vibration")}
      ${toggle("sayings")}${voice && toggle("speak")}${toggle("light")}
    </div>
    ${askForMotion && html`<button class="button" onClick=${askForMotion}>${t("prefs.motion")}</button>`}`;
}
