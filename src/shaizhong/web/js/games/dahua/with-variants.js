// Matches, reversing and opening several are drawn by variants.js, fetched only for rules with them.
import { lazy } from "../../lib/lazy.js";
import { createContext, html, useContext } from "../../lib/ui.js";

/** @typedef {import("../../lib/ui.js").Children} Children */

const Variants = createContext(/** @type {typeof import("./variants.js") | null} */ (null));

/** Null under rules that have none. */
export const useVariants = () => useContext(Variants);

const Provider = lazy(
  async () => {
    const parts = await import("./variants.js");
    return ({ children }) => html`<${Variants.Provider} value=${parts}>${children}<//>`;
  },
  "variants",
  "variants.css",
);

/** @param {{round: import("../../lib/protocol.js").DaHuaRound, children: Children}} props */
export function WithVariants({ round: { match, options }, children }) {
  const hasAny = match || options.reverse === "yes" || options["open-many"] === "yes";
  return hasAny ? html`<${Provider}>${children}<//>` : children;
}
