// Components and data that are fetched on demand, and what stands in for them meanwhile.
import { checkEdition, offline, STATIC } from "./edition.js";
import { dataUrl, getJson } from "./http.js";
import { loadWords, t } from "./i18n.js";
import { toastRefusal } from "./notices.js";
import { useStore } from "./store.js";
import { html, useEffect, useState } from "./ui.js";

/** @typedef {import("./ui.js").Component} Component */
/** @typedef {Component & {preload: () => Promise<void>}} Lazy */

/** @type {Map<string, Promise<unknown>>} */
const styles = new Map();

/** @param {string} name a file in css/on-demand */
function loadStyle(name) {
  const href = `${STATIC}css/on-demand/${name}`;
  const loaded =
    styles.get(name) ??
    new Promise((onload, onerror) => {
      const link = document.createElement("link");
      document.head.append(Object.assign(link, { rel: "stylesheet", href, onload, onerror }));
    });
  styles.set(name, loaded);
  loaded.catch(() => styles.delete(name));
  return loaded;
}

/** A component that is fetched when first shown, with what it needs: parts of the catalogue, and
 * style sheets such as "learn.css".
 * @param {() => Promise<Component>} load @param {string[]} needs @returns {Lazy} */
export function lazy(load, ...needs) {
  const sheets = needs.filter((need) => need.endsWith(".css"));
  const parts = needs.filter((need) => !sheets.includes(need));
  /** @type {Component | undefined} */
  let Loaded;
  async function preload() {
    [Loaded] = await Promise.all([
      load(),
      parts.length && loadWords(...parts),
      ...sheets.map(loadStyle),
    ]);
  }
  /** @param {object} props */
  function OnDemand(props) {
    const [status, setStatus] = useState(Loaded ? "loaded" : "loading");
    useEffect(() => {
      if (status === "loaded") return;
      preload().then(
        () => setStatus("loaded"),
        () => {
          setStatus("failed");
          checkEdition();
        },
      );
    }, []);
    if (Loaded) return html`<${Loaded} ...${props} />`;
    return status === "failed" ? html`<${Failed} />` : html`<${Loading} />`;
  }
  return Object.assign(OnDemand, { preload });
}

export const Loading = () => html`<p class="loading" role="status">${t("app.loading")}</p>`;

/** @param {{reason?: string}} props */
export function Failed({ reason }) {
  const otherwise = useStore(offline) ? "offline.needs_server" : "error.unreachable";
  return html`<div class="failed stack">
    <p role="alert">${reason ?? t(otherwise)}</p>
    <button class="button" onClick=${() => location.reload()}>${t("app.retry")}</button>
    <a class="button" href="./" target="_self">${t("app.home")}</a>
  </div>`;
}

/** The answer of `getJson`, or undefined until it arrives. A failure that may pass is tried again.
 * @param {string} url @returns {any} */
export function useJson(url) {
  const [loaded, setLoaded] = useState({ url: "", data: undefined });
  useEffect(() => {
    let wanted = true;
    const ask = () =>
      getJson(url).then(
        (data) => wanted && setLoaded({ url, data }),
        (refusal) =>
          refusal.permanent
            ? wanted && toastRefusal(refusal)
            : setTimeout(() => wanted && ask(), 3000),
      );
    ask();
    return () => (wanted = false);
  }, [url]);
  return loaded.url === url ? loaded.data : undefined;
}

/** Reference data, or undefined until it arrives. @param {string} name */
export const useData = (name) => useJson(dataUrl(name));

/** @returns {import("./protocol.js").Setup | undefined} */
export const useSetup = () => useData("setup");
