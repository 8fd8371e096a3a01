// Chinese to read and, where the browser has a voice, to hear.
import { speak, useVoice } from "../lib/device.js";
import { html } from "../lib/ui.js";
import { script, t } from "../lib/i18n.js";
import { IconButton } from "../parts/icon.js";

/** @param {{chinese: string}} props */
export const SpeakButton = ({ chinese }) =>
  useVoice() &&
  html`<${IconButton} icon="speaker" label=${t("say.hear")} onClick=${() => speak(chinese)} />`;

/** @param {{ways: import("../lib/protocol.js").Sayings[string], children?: import("../lib/ui.js").Children}} props */
export const Said = ({ ways, children }) =>
  html`<div class="said" aria-live="polite">
    <b lang=${script()}>${ways[script()]}</b>
    <p><span lang="zh-Latn">${ways.pinyin}</span><${SpeakButton} chinese=${ways[script()]} /></p>
    ${children}
  </div>`;
