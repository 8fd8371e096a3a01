// The drawing of a lacquered dice cup, mouth down.
import { html, range } from "../lib/ui.js";

const BODY = "M44 24Q46 8 100 8T156 24L180 164Q178 192 100 192T20 164Z";

/** One turn of the key-fret band, dropped and narrowed to follow the cup's curve.
 * @param {number} turn */
function fret(turn) {
  const angle = turn * 0.3;
  const [x, y] = [100 + 76 * Math.sin(angle), 141 + 22 * Math.cos(angle)];
  const place = `matrix(${Math.cos(angle)} ${-0.29 * Math.sin(angle)} 0 1 ${x} ${y})`;
  return html`<path transform=${place} d="M-11 7H8V-7H-7V2H2V-2" />`;
}

/** Built up from flat bands of light, so that many cups can share a page with no gradient ids. */
export const CupArt = () =>
  html`<svg class="cup-art" viewBox="0 0 200 200" aria-hidden="true">
    <path d=${BODY} fill="#a32319" />
    <path d="M132 34L146 188Q178 181 180 164L156 24Z" fill="#000" opacity=".18" />
    <path d="M147 31L168 179Q179 173 180 164L156 24Z" fill="#000" opacity=".2" />
    <path d="M54 33L35 180Q21 173 20 164L44 24Z" fill="#000" opacity=".14" />
    <path d="M62 42L50 138l12 4 9-98z" fill="#fff" opacity=".16" />
    <ellipse cx="100" cy="24" rx="56" ry="16" fill="#c4372a" stroke="#e6bd6c" stroke-width="2.5" />
    <ellipse cx="100" cy="24" rx="42" ry="10.5" fill="#8d1c14" />
    <path d="M26 129Q30 151 100 151T174 129L179 156Q174 176 100 176T21 156Z" fill="#1b0d0b" />
    <g fill="none" stroke="#e6bd6c" stroke-width="2">
      ${range(-4, 4).map(fret)}
      <path d="M26 129Q30 151 100 151T174 129M21 156Q26 176 100 176T179 156" />
      <path d="M20 164Q22 192 100 192T180 164" stroke-width="4" stroke-linecap="round" />
      <circle cx="100" cy="94" r="31" />
      <circle cx="100" cy="94" r="27" stroke-width=".8" />
    </g>
    <text class="cup-mark" x="100" y="107" text-anchor="middle" fill="#f3d692">骰</text>
  </svg>`;
