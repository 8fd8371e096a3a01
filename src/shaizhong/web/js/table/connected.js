// Holds a table's connection, and shows its children once there is a state for them to draw.
import { useWakeLock } from "../lib/device.js";
import { offline } from "../lib/edition.js";
import { Failed } from "../lib/lazy.js";
import { useStore } from "../lib/store.js";
import { keepToken, noteTable, tidyCode, tokenFor } from "../lib/tokens.js";
import { html, useEffect, useState } from "../lib/ui.js";
import { refusalText, t } from "../lib/i18n.js";
import { Frame } from "../parts/frame.js";
import { Connection } from "./connection.js";
import { describeTable, TableContext } from "./context.js";
import { HoldingResults } from "./held-result.js";
import { OpenSheet } from "./sheets.js";

/** @param {string} segment of an address, which may have been cut short or mistyped */
function unescaped(segment) {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

/** A `stranger` uses no token of this browser's, and so is never sent anyone's dice.
 * @param {{code: string, stranger?: boolean, children: import("../lib/ui.js").Children}} props */
export function Connected({ code: typed, stranger, children }) {
  const code = tidyCode(unescaped(typed));
  const [connection] = useState(() =>
    stranger
      ? new Connection(code, undefined, () => {})
      : new Connection(code, tokenFor(code), (token) => keepToken(code, token)),
  );
  const [sheet, setSheet] = useState({ name: "", props: {} });
  const { state, fatal, storage } = useStore(connection.status);
  useEffect(() => connection.open(), []);
  useEffect(() => void (fatal?.code === "no_such_table" && noteTable(code, null)), [fatal]);
  useWakeLock();
  const isOffline = useStore(offline);

  if (fatal || !state) {
    return html`<${Frame} title=${t("table.title", { code })}>
      ${
        fatal || isOffline
          ? html`<${Failed} reason=${fatal && refusalText(fatal)} />`
          : html`<p class="loading" role="status">${t(storage ? "table.connecting" : "error.storage_down")}</p>`
      }
    <//>`;
  }
  const view = describeTable(connection, state, (name, props = {}) => setSheet({ name, props }));
  return html`<${TableContext.Provider} value=${view}>
    <${HoldingResults} table=${state.table}>${children}<//>
    ${sheet.name && html`<${OpenSheet} key=${sheet.name} ...${sheet} />`}
  <//>`;
}
