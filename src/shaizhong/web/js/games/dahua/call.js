// A call, drawn: its quantity and a die, and how it is said.
import { parseCall, REVERSE } from "../../lib/calls.js";
import { speak } from "../../lib/device.js";
import { useData } from "../../lib/lazy.js";
import { classes, html, useEffect } from "../../lib/ui.js";
import { moveText, script, t } from "../../lib/i18n.js";
import { Die } from "../../parts/die.js";
import { Icon } from "../../parts/icon.js";

/** Any move. Those that are not calls are written out.
 * @param {{move: string, fei?: boolean, class?: string}} props */
export function Move({ move, fei, class: extra }) {
  const call = parseCall(move);
  if (!call) return html`<b class="action">${moveText(move)}</b>`;
  const mark = fei ? t("glyph.fei") : call.zhai && call.face !== 1 && t("glyph.zhai");
  return html`<span class=${classes("call", extra)} role="img" aria-label=${moveText(move)}>
    <b>${call.quantity}</b><i>×</i><${Die} face=${call.face} />
    ${mark && html`<span class=${classes("seal", fei && "jade")} lang=${script()}>${mark}</span>`}
    ${move.endsWith(REVERSE) && html`<${Icon} name="undo" />`}
  </span>`;
}

/** @param {number} most @returns {import("../../lib/protocol.js").Sayings | undefined} */
export const useSayings = (most) => useData(`sayings/${most}`);

/** A call in characters and pinyin. With `aloud`, it is spoken as it appears.
 * @param {{move: string, fei?: boolean, most: number, shown: boolean, aloud?: boolean}} props */
export function Saying({ move, fei, most, shown, aloud }) {
  const ways = useSayings(most)?.[fei ? `${move} fei` : move];
  const chinese = ways?.[script()];
  useEffect(() => void (aloud && chinese && speak(chinese)), [chinese, aloud]);
  if (!shown) return null;
  return html`<p class="saying">
    <span lang=${script()}>${chinese}</span> <span lang="zh-Latn">${ways?.pinyin}</span>
  </p>`;
}
