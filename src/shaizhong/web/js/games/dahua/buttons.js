// The two buttons that a round is played with.
import { html } from "../../lib/ui.js";
import { script, t } from "../../lib/i18n.js";
import { Guarded } from "../../parts/guarded.js";
import { Move } from "./call.js";

/** It is never truly disabled, so that it keeps the keyboard's focus from turn to turn.
 * @param {{move?: string, fei?: boolean, onCall: (move: string) => void}} props */
export const CallButton = ({ move, fei, onCall }) =>
  html`<button class="button primary big call-button" aria-disabled=${!move}
    onClick=${() => move && onCall(move)}>
    ${t("controls.call")} ${move && html`<${Move} move=${move} fei=${fei} />`}
  </button>`;

/** @param {{question: string, disabled?: boolean, onConfirm: () => void}} props */
export const OpenButton = (props) =>
  html`<${Guarded} hold class="open-button" action=${t("controls.open")} ...${props}>
    <b lang=${script()}>${t("glyph.open")}</b><small>${t("controls.hold")}</small>
  <//>`;
