// The controls for this browser's own preferences: language, sound and the like.
import { audioSession } from "../lib/cues.js";
import { askForMotion, useVoice } from "../lib/device.js";
import { toastRefusal } from "../lib/notices.js";
import { prefs } from "../lib/prefs.js";
import { html } from "../lib/ui.js";
import { LANGUAGES, loadWords, t, words } from "../lib/i18n.js";
import { Choices, Switch } from "./fields.js";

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
