// Form controls, each with its label and an optional line of explanation.
import { classes, html, useId, useLayoutEffect, useState, valueOf } from "../lib/ui.js";

/** @typedef {import("../lib/ui.js").Children} Children */
/** @typedef {{value: string, label: Children, note?: string, disabled?: boolean}} Choice */
/** @typedef {{label: string, note?: string, value: string, onChange: (value: string) => void}} Field */

/** @param {{label: string, note?: string, on: boolean, onChange: (on: boolean) => void}} props */
export const Switch = ({ label, note, on, onChange }) =>
  html`<label class="switch">
    <span>${label}${note && html`<small>${note}</small>`}</span>
    <input type="checkbox" role="switch" checked=${on} onChange=${() => onChange(!on)} />
  </label>`;

/** One of a few, all in view: side by side, or as `cards` with room for a note. Other props go to the group.
 * @param {Field & {choices: Choice[], cards?: boolean}} props */
export function Choices({ label, value, choices, cards, onChange, ...rest }) {
  const name = useId();
  return html`<div class=${cards ? "cards" : "segments"} role="radiogroup" aria-label=${label} ...${rest}>
    ${choices.map(
      (choice) =>
        html`<label key=${choice.value} class="choice">
          <input type="radio" name=${name} value=${choice.value} checked=${choice.value === value}
            disabled=${choice.disabled} onChange=${() => onChange(choice.value)} />
          <span><b>${choice.label}</b>${choice.note && html`<small>${choice.note}</small>`}</span>
        </label>`,
    )}
  </div>`;
}

/** @param {{label: string, note?: string, inline?: boolean, control: (ids: object) => Children}} props */
function Labelled({ label, note, inline, control }) {
  const id = useId();
  return html`<div class=${classes("field", inline && "inline")}>
    <label for=${id}>${label}</label>
    ${control({ id, "aria-describedby": note && `${id}-note` })}
    ${note && html`<small id="${id}-note">${note}</small>`}
  </div>`;
}

/** @param {Field & {choices: Choice[], inline?: boolean}} props */
export const Select = ({ value, choices, onChange, ...rest }) =>
  html`<${Labelled} ...${rest} control=${(/** @type {object} */ ids) =>
    html`<select ...${ids} value=${value} onChange=${(/** @type {Event} */ e) => onChange(valueOf(e))}>
      ${choices.map((choice) => html`<option value=${choice.value}>${choice.label}</option>`)}
    </select>`} />`;

/** Other props go to the input. @param {Field & {inline?: boolean}} props */
export const TextField = ({ label, note, inline, onChange, ...rest }) =>
  html`<${Labelled} label=${label} note=${note} inline=${inline} control=${(
    /** @type {object} */ ids,
  ) =>
    html`<input autocomplete="off" ...${ids} ...${rest}
      onInput=${(/** @type {Event} */ e) => onChange(valueOf(e))} />`} />`;

/** Enter also ends a composition, such as pinyin. Safari marks that one only by its key code.
 * @param {KeyboardEvent} event */
const endsTyping = ({ key, isComposing, keyCode }) =>
  key === "Enter" && !isComposing && keyCode !== 229;

/** A text field that reports its value only when typing is done. @param {Field} props */
export function SettledField({ value, onChange, ...rest }) {
  const [draft, setDraft] = useState(value);
  useLayoutEffect(() => setDraft(value), [value]);
  const settle = () => {
    if (draft.trim() && draft !== value) onChange(draft.trim());
    setDraft(value);
  };
  return html`<${TextField} ...${rest} value=${draft} onChange=${setDraft} onBlur=${settle}
    onKeyDown=${(/** @type {KeyboardEvent} */ e) => endsTyping(e) && settle()} />`;
}
