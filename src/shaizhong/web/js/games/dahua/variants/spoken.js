// What a round called aloud may also need: its reversals, every call opened, or an exact call.
import { html, range } from "../../../lib/ui.js";
import { t } from "../../../lib/i18n.js";
import { Select } from "../../../parts/fields.js";
import { IconButton } from "../../../parts/icon.js";
import { useTable } from "../../../table/context.js";
import { Move } from "../call.js";

/** @typedef {{caller: number, call: string}} Said */

/** @param {{onClick: () => void}} props */
export const ExactAloud = ({ onClick }) =>
  useTable().you.actions.includes("exact") &&
  html`<button class="button exact-button" onClick=${onClick}>${t("exact.aloud")}</button>`;

/** @param {{most: number, value: number, onChange: (reversals: number) => void}} props */
export const ReversalsAloud = ({ most, value, onChange }) =>
  useTable().you.reversals.length > 0 &&
  html`<${Select} inline label=${t("reverse.how_many")} value=${String(value)}
    choices=${range(0, most).map((count) => ({ value: String(count), label: count }))}
    onChange=${(/** @type {string} */ count) => onChange(Number(count))} />`;

/** The calls that have been entered, the latest first.
 * @param {{entered: Said[], onChange: (entered: Said[]) => void}} props */
export function OpenedSoFar({ entered, onChange }) {
  const { name } = useTable();
  if (!entered.length) return null;
  return html`<ol class="call-list">
      ${entered.map(
        ({ caller, call }, place) => html`<li class="call-row">
          <bdi>${name(caller)}</bdi><${Move} move=${call} />
          <${IconButton} icon="close" label=${t("several.remove", { name: name(caller) })}
            onClick=${() => onChange(entered.filter((_, other) => other !== place))} />
        </li>`,
      )}
    </ol>
    <h3 class="display">${t("several.and_before")}</h3>`;
}

/** @param {{calls: number, ready: boolean, onClick: () => void}} props `calls` counts this one too. */
export const TheCallBefore = ({ calls, ready, onClick }) =>
  useTable().you.actions.includes(`open ${calls + 1}`) &&
  html`<button class="button" data-meaning="the call before ${calls}" aria-disabled=${!ready}
    onClick=${() => ready && onClick()}>${t("several.add")}</button>`;
