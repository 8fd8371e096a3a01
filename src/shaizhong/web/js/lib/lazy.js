// Components that are fetched on demand, and what stands in for them meanwhile.
import { html, useEffect, useState } from "./ui.js";
import { loadWords, t } from "./i18n.js";

/** @typedef {import("./ui.js").Component} Component */
/** @typedef {Component & {preload: () => Promise<void>}} Lazy */

/** A component that is fetched when first shown, with the parts of the catalogue that it needs.
 * @param {() => Promise<Component>} load @param {string[]} parts @returns {Lazy} */
export function lazy(load, ...parts) {
  /** @type {Component | undefined} */
  let Loaded;
  async function preload() {
    [Loaded] = await Promise.all([load(), parts.length && loadWords(...parts)]);
  }
  /** @param {object} props */
  function OnDemand(props) {
    const [status, setStatus] = useState(Loaded ? "loaded" : "loading");
    useEffect(() => {
      if (status === "loaded") return;
      preload().then(
        () => setStatus("loaded"),
        () => setStatus("failed"),
      );
    }, []);
    if (Loaded) return html`<${Loaded} ...${props} />`;
    return status === "failed" ? html`<${Failed} />` : html`<${Loading} />`;
  }
  return Object.assign(OnDemand, { preload });
}

export const Loading = () => html`<p class="loading" role="status">${t("app.loading")}</p>`;

/** @param {{reason?: string}} props */
export const Failed = ({ reason = t("error.unreachable") }) =>
  html`<div class="failed stack">
    <p role="alert">${reason}</p>
    <button class="button" onClick=${() => location.reload()}>${t("app.retry")}</button>
    <a class="button" href="/" target="_self">${t("app.home")}</a>
  </div>`;
