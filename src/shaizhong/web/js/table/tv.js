// The big screen: the game as a watcher sees it, beside the way in and the tally.
import { GAME_NAMES } from "../games/index.js";
import { useFit } from "../parts/stage.js";
import { useTitle } from "../lib/router.js";
import { classes, html, useLayoutEffect } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { CupArt } from "../parts/cup.js";
import { PreferencesButton } from "../parts/frame.js";
import { Banners } from "./banners.js";
import { Connected, Play, useCommentary, useRoundTitle } from "./connected.js";
import { useTable } from "./context.js";
import { useHeldResult } from "./held-result.js";
import { hasOptions, rulesName } from "./house-rules.js";
import { QrCode } from "./lobby.js";
import { EveningNote } from "./action-bar.js";
import { Seats } from "./seats.js";
import { Awards } from "./summary.js";
import { talliesOf, Tally } from "./tally.js";

/** @param {{code: string}} props */
export const TvScreen = ({ code }) => html`<${Connected} code=${code} stranger><${Tv} /><//>`;

/** How the tallies share the side of the screen, and how many rows deep they then are.
 * @param {import("../lib/protocol.js").Table} table */
function tallyLayout(table) {
  const tallies = table.round ? GAME_NAMES.flatMap((game) => talliesOf(table, game)) : [];
  const longest = Math.max(0, ...tallies.map(({ rows }) => rows.length));
  const [several, three] = [tallies.length > 1, tallies.length > 2];
  const abreast = several && longest > 6;
  const deep = abreast ? Math.ceil(tallies.length / 3) : tallies.length;
  return {
    layout: classes(
      (several || longest > 12) && "long-tally",
      abreast && "abreast",
      three && "three",
    ),
    // Each has a caption and a heading too.
    rows: deep * (longest + 2),
  };
}

function Tv() {
  const { table, url, online } = useTable();
  useTitle(`${table.code} · ${t("app.name")}`);
  useCommentary();
  useLayoutEffect(() => {
    document.documentElement.classList.add("television");
    return () => document.documentElement.classList.remove("television");
  }, []);
  const { layout, rows } = tallyLayout(table);
  const { held } = useHeldResult();
  const main = useFit();
  const title = useRoundTitle();
  const chosen = table.round ?? table.settings;
  const subtitle = hasOptions(chosen) ? rulesName(chosen.rules) : t(`game.${chosen.game}`);
  const content = () => {
    if (table.ended && !held) return html`<div class="stack tv-awards"><${Awards} /></div>`;
    return table.round ? html`<${Play} round=${table.round} tv />` : html`<${TvLobby} />`;
  };
  return html`<div class=${classes("tv", !table.round && "inviting", layout)}
    style=${{ "--rows": rows }} data-online=${online}>
    <header class="bar">
      <span class="seal" aria-hidden="true">骰</span>
      <h1>${[...new Set([title, subtitle])].join(" · ")}</h1>
      <${PreferencesButton} />
    </header>
    <main ref=${main} class="screen-body"><${Banners} />${content()}</main>
    <aside class="tv-side" tabindex="0" aria-label=${t("sheet.tally")}>
      <div class="tv-invite">
        <${QrCode} />
        <p><small>${t("tv.scan")}</small><b class="code">${table.code}</b></p>
        <p class="link">${url}</p>
      </div>
      ${table.round && html`<${Tally} />`}
      ${!table.ended && html`<${EveningNote} />`}
    </aside>
  </div>`;
}

function TvLobby() {
  const { table, seated, name } = useTable();
  return html`<${Seats} players=${seated.map(({ id }) => id)} awaited=${[]}
      line=${(/** @type {number} */ id) => id === table.host && html`<small>${t("player.host")}</small>`} />
    <div class="tv-lobby">
      <${CupArt} />
      <p class="display">${t("lobby.waiting", { name: name(table.host) })}</p>
    </div>`;
}
