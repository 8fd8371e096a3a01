import { html, useEffect, useState } from "./ui.js";
import { loadWords, t } from "./i18n.js";

/** @typedef {import("./ui.js").Component} Component */

/** A component that is fetched when first shown, with the parts of the catalogue that it needs.
 * @param {() => Promise<Component>} load @param {string[]} parts @returns {Component} */
export function lazy(load, ...parts) {
  /** @type {Component | undefined} */
  let Loaded;
  return (props) => {
    const [status, setStatus] = useState("loading");
    useEffect(() => {
      if (Loaded) return;
      Promise.all([load(), parts.length && loadWords(...parts)]).then(
        ([component]) => {
          Loaded = component;
          setStatus("loaded");
        },
        () => setStatus("failed"),
      );
    }, []);
    if (Loaded) return html`<${Loaded} ...${props} />`;
    return status === "failed" ? html`<${Failed} />` : html`<${Loading} />`;
  };
}

export const Loading = () => html`<p class="loading" role="status">${t("app.loading")}</p>`;

/** @param {{reason?: string}} props */
export const Failed = ({ reason = t("error.unreachable") }) =>
  html`<div class="failed stack">
    <p role="alert">${reason}</p>
    <button class="button" onClick=${() => location.reload()}>${t("app.retry")}</button>
    <a class="button" href="/" target="_self">${t("app.home")}</a>
  </div>`;
