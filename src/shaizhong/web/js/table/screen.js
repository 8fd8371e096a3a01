// A table, on a player's or a watcher's own screen.
import { listedAs } from "../games/index.js";
import { t } from "../lib/i18n.js";
import { useTitle } from "../lib/router.js";
import { recall, remember } from "../lib/store.js";
import { LEARNER, noteLearnerTable, noteTable, restoredSeats, syncSeats } from "../lib/tokens.js";
import { html, useEffect, useState } from "../lib/ui.js";
import { Icon, IconButton } from "../parts/icon.js";
import { noteRules } from "../rules/kept.js";
import { Banners } from "./banners.js";
import { Connected, Play, useCommentary, useRoundTitle } from "./connected.js";
import { useTable } from "./context.js";
import { useHeldResult } from "./held-result.js";
import { JoinScreen } from "./join.js";
import { Lobby } from "./lobby.js";
import { Summary } from "./summary.js";

/** It connects again if the cookie gives a seat back late. @param {{code: string}} props */
export const TableScreen = ({ code }) =>
  html`<${Connected} key=${restoredSeats.value} code=${code}><${TableLayout} /><//>`;

function TableLayout() {
  const { table, you, me, seated, isHost, send, show, online } = useTable();
  const [watching, setWatching] = useState(() => recall("watching", "") === table.code);
  const others = seated.filter((player) => player !== me).map((player) => player.name);
  const awaited = you.player !== null && table.round?.awaited.includes(you.player);
  useTitle(`${awaited ? t("turn.now.you") : table.code} · ${t("app.name")}`);
  useEffect(() => void (me && noteTable(table.code, others)), [Boolean(me), others.join()]);
  useEffect(
    () => noteRules(table.code, table.settings),
    [table.settings.game, table.settings.rules],
  );
  const hasLearner = isHost && me?.seated && seated.some((player) => player.bot === LEARNER);
  const learning = hasLearner ? listedAs(table.settings) : null;
  useEffect(() => noteLearnerTable(table.code, learning), [learning]);
  useEffect(() => void syncSeats(), [Boolean(me), learning]);
  // Somebody who has asked to play again wants dice, not the last evening's summary.
  useEffect(() => {
    const resuming = recall("resuming", "", "sessionStorage") === table.code;
    remember("resuming", "", "sessionStorage");
    if (resuming && isHost && table.ended) send("start", { round: (table.round?.number ?? 0) + 1 });
  }, []);
  useCommentary();
  const { held } = useHeldResult();
  const title = useRoundTitle();

  const watch = () => {
    remember("watching", table.code);
    setWatching(true);
  };
  const content = () => {
    if (!me && !watching) return html`<${JoinScreen} onWatch=${watch} />`;
    if (table.ended && !held) return html`<${Summary} />`;
    return table.round ? html`<${Play} round=${table.round} />` : html`<${Lobby} />`;
  };
  return html`<div class="frame fill table" data-online=${online}>
    <header class="bar">
      <button class="code-chip" onClick=${() => show("invite")}>
        <${Icon} name="qr" /><span class="visually-hidden">${t("sheet.invite")} </span>${table.code}
      </button>
      <h1>${title}</h1>
      <${IconButton} icon="book" label=${t("sheet.rules")} onClick=${() => show("rules")} />
      <${IconButton} icon="menu" label=${t("sheet.menu")} onClick=${() => show("menu")} />
    </header>
    <main class="screen-body"><${Banners} />${content()}</main>
  </div>`;
}
