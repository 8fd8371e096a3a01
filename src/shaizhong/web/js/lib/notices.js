// Passing messages: refusals for everyone, and a commentary for screen readers.
import { Store, useStore } from "./store.js";
import { html } from "./ui.js";
import { refusalText } from "./i18n.js";

const TOAST_MS = 6000;
const toastText = new Store("");
const commentary = new Store({ id: 0, text: "" });
let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  toastText.set(text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toastText.set(""), TOAST_MS);
}

/** @param {import("./protocol.js").Refusal} refusal */
export const toastRefusal = (refusal) => toast(refusalText(refusal));

/** Gives a function that takes the text away again, if it is still there. @param {string} text */
export function announce(text) {
  const id = commentary.value.id + 1;
  commentary.set({ id, text });
  return () => void (commentary.value.id === id && commentary.patch({ text: "" }));
}

/** Where the buttons and banners at the top of the screen end. */
function footOfHeader() {
  const parts = [...document.querySelectorAll(".bar, .banners, .home-corner")];
  return `${Math.max(0, ...parts.map((part) => part.getBoundingClientRect().bottom))}px`;
}

export function Notices() {
  const text = useStore(toastText);
  const said = useStore(commentary);
  return html`<div class="notices">
    <div role="alert">${
      text &&
      html`<p class="toast" style=${{ "--below": footOfHeader() }} onClick=${() => toast("")}>${text}</p>`
    }</div>
    <div class="visually-hidden commentary" aria-live="polite"><p key=${said.id}>${said.text}</p></div>
  </div>`;
}
