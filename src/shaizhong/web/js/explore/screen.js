// The explorer: a line of calls, three views of the position that it leads to, and the way on.
import { useCoach } from "../coach/asking.js";
import { percent, sentences } from "../coach/wording.js";
import { Move } from "../games/dahua/call.js";
import { t } from "../lib/i18n.js";
import { go, query, ROOT } from "../lib/router.js";
import { useStore } from "../lib/store.js";
import { html, useLayoutEffect, useRef } from "../lib/ui.js";
import { Select } from "../parts/fields.js";
import { Frame } from "../parts/frame.js";
import { LinkButton } from "../parts/link-button.js";
import { addressOf, placeAt, VIEWS } from "./address.js";
import { Callers } from "./callers.js";
import { OwnHand } from "./hand.js";
import { Kinds } from "./kinds.js";
import { Line, NextCalls } from "./line.js";
import { StrategyLink } from "./links.js";

/** @typedef {{position: import("./answers.js").Exploration, place: import("./address.js").Place}} Props */

const PICTURES = { kinds: Kinds, callers: Callers, hand: OwnHand };

/** How far down each view was left, for Back to return to. @type {Map<string, number>} */
const scrolled = new Map();

export function Explorer() {
  const asked = placeAt(useStore(query));
  const calls = new URLSearchParams(query.value).get("calls") ?? "";
  const search = new URLSearchParams({ rules: asked.rules, calls });
  const { answer, standIn } = useCoach(`page/explore?${search}`);
  const position = answer?.hands && answer;
  // The address may have calls as people say them, and the answer has them as they are written.
  const place = position ? { ...asked, calls: position.calls } : asked;
  return html`<${Frame} title=${t("explorer.title")} class="screen-body explorer" fill>
    <${Line} place=${place} />
    <nav class="tabs" aria-label=${t("explorer.views")}>
      ${VIEWS.map(
        (view) => html`<a href=${addressOf({ ...place, view })}
          aria-current=${view === place.view && "page"}>${t(`explorer.view.${view}`)}</a>`,
      )}
    </nav>
    ${
      position
        ? html`<${Position} key="${search}/${place.view}" position=${position} place=${place} />
          <${NextCalls} position=${position} place=${place} />`
        : html`<div class="scroll"><div class="column stack">
          ${standIn}<a class="button" href=${addressOf({})}>${t("explorer.restart")}</a>
        </div></div>`
    }
  <//>`;
}

/** @param {Props} props */
function Position({ position, place }) {
  const { rules, calls, source, rough, unsettled, exploitability } = position;
  const [box, id] = [
    useRef(/** @type {HTMLElement | null} */ (null)),
    `${rules}/${calls}/${place.view}`,
  ];
  useLayoutEffect(
    () => box.current?.scrollTo(0, place.view === "hand" ? 0 : (scrolled.get(id) ?? 0)),
    [],
  );
  return html`<section ref=${box} class="scroll" tabindex="0" aria-label=${t(`explorer.view.${place.view}`)}
    onScroll=${() => scrolled.set(id, box.current?.scrollTop ?? 0)}>
    <div class="column stack">
      <header class="explored" data-source=${source}>
        <h2 class="display">
          ${calls.length ? html`${t("explorer.facing")} <${Move} move=${calls[calls.length - 1]} />` : t("explorer.first")}
        </h2>
        <small>${t("explorer.basis", { rules, source: t(`source.${source}`) })}
          ${rough && html` · <b class="bad">${t("explorer.rough")}</b>`}</small>
      </header>
      ${unsettled && html`<p class="lesson">${t("explore.unsettled", { gap: percent(exploitability / 2) })}</p>`}
      <${PICTURES[place.view]} position=${position} place=${place} />
      <${Footer} position=${position} place=${place} />
    </div>
  </section>`;
}

/** @param {Props} props */
function Footer({ position: { rules, presets, source, rough, unsettled, exploitability }, place }) {
  const roughly =
    rough && !unsettled ? [t("explore.rough", { gap: percent(exploitability / 2) })] : [];
  const choices = presets.map((value) => ({ value, label: t(`preset.${value}`) }));
  const own = presets.includes(rules) ? [] : [{ value: rules, label: t("puzzle.own_rules") }];
  return html`<small class="source">${sentences([t(`explore.source.${source}`), ...roughly])}</small>
    <${Select} inline label=${t("settings.preset")} value=${rules} choices=${[...own, ...choices]}
      onChange=${(/** @type {string} */ rules) => go(addressOf({ ...place, rules, calls: [], also: [] }))} />
    <details class="fold">
      <summary>${t("explorer.share")}</summary>
      <div class="stack"><${LinkButton} url=${ROOT + addressOf(place)} /></div>
    </details>
    <${StrategyLink} />`;
}
