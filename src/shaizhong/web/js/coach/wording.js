// The coach's figures and reasons, in words.
import { html } from "../lib/ui.js";
import { t, words } from "../lib/i18n.js";
import { Move } from "../games/dahua/call.js";

/** A chance that never rounds to impossible or to certain. @param {number} chance */
export function percent(chance) {
  const whole = Math.round(100 * chance);
  if (whole === 0 && chance > 1e-6) return "<1%";
  return whole === 100 && chance < 1 - 1e-6 ? ">99%" : `${whole}%`;
}

/** @param {number} value */
export const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;

/** @param {string[]} parts */
export const sentences = (parts) => parts.join(words.value.language === "en" ? " " : "");

/** @param {import("./answers.js").Reason} reason @param {string} [name] the cup's owner */
export const reasonText = ({ code, fields }, name) => t(`why.${code}`, { ...fields, name });

/** @param {{move: string}} props */
export const ChoiceMove = ({ move }) =>
  move === "wait" ? html`<b class="action">${t("coach.wait")}</b>` : html`<${Move} move=${move} />`;
