// Who is at the table, what the host can do about it, and changing your own name.
import { gameOf, gameTitle } from "../games/index.js";
import { hasWords, t } from "../lib/i18n.js";
import { useSetup } from "../lib/lazy.js";
import { prefs } from "../lib/store.js";
import { html, submits, useState } from "../lib/ui.js";
import { TextField } from "../parts/fields.js";
import { Icon, IconButton } from "../parts/icon.js";
import { Guarded } from "../parts/sheet.js";
import { botName } from "../screens/create.js";
import { holdsSeat } from "./action-bar.js";
import { SeatsToClaim } from "./join.js";
import { useTable } from "./context.js";
import { isAway } from "./seats.js";

/** @typedef {import("../lib/protocol.js").Player} Player */

/** @param {Player} player */
const hasLostBrowser = ({ online, owner }) => !online && owner === null;

export function Players() {
  const { table, seated, isHost, me } = useTable();
  const room = seated.length !== useSetup()?.seats;
  return html`<ol class="rows players">
      ${seated.map((player) => html`<${PlayerRow} key=${player.id} player=${player} />`)}
    </ol>
    ${room && isHost && html`<${AddBot} />`}
    ${room && me?.seated && gameOf(table.settings.game).guests && html`<${AddGuest} />`}
    ${me && table.players.some(hasLostBrowser) && html`<${SeatsToClaim} />`}`;
}

/** @param {{player: Player}} props */
function PlayerRow({ player }) {
  const { table, you, seated, isHost, name, send, show } = useTable();
  const [open, setOpen] = useState(false);
  const mine = player.id === you.player;
  const managed = isHost || (player.owner !== null && player.owner === you.player);
  const place = seated.indexOf(player);
  const notes = [
    mine && t("player.you"),
    player.id === table.host && t("player.host"),
    player.bot && `${t("player.bot")} · ${botName(player.bot)}`,
    player.stand_in && t("player.stand_in"),
    player.owner !== null && t("player.guest", { name: name(player.owner) }),
    player.owner !== null &&
      !gameOf(table.settings.game).guests &&
      t("player.needs_phone", { game: gameTitle(table.settings) }),
    isAway(player) && t("player.away"),
  ];
  /** @param {number} by */
  const shift = (by) => () => {
    const players = seated.map(({ id }) => id).filter((id) => id !== player.id);
    players.splice(place + by, 0, player.id);
    send("reorder", { players });
  };
  const fields = { name: player.name };
  const isOtherPerson = !mine && !player.bot && player.owner === null;
  /** @param {string} command @param {string} key */
  const asks = (command, key) =>
    html`<${Guarded} key=${key} class="button small" question=${t(`${key}.question`, fields)}
      action=${t(key)} onConfirm=${() => send(command, { player: player.id })}>${t(key)}<//>`;
  return html`<li class="player">
    <span class="place" aria-hidden="true">${place + 1}</span>
    <span class="who"><bdi>${player.name}</bdi><small>${notes.filter(Boolean).join(" · ")}</small></span>
    ${mine && !player.stand_in && html`<${IconButton} icon="pen" label=${t("sheet.rename")} onClick=${() => show("rename")} />`}
    ${
      managed &&
      html`<${IconButton} icon="sliders" label=${t("host.manage", fields)}
      aria-expanded=${open} onClick=${() => setOpen(!open)} />`
    }
    ${
      managed &&
      open &&
      html`<div class="chips">
      ${
        isHost &&
        html`
        <${IconButton} icon="up" label=${t("host.earlier", fields)} disabled=${place === 0}
          onClick=${shift(-1)} />
        <${IconButton} icon="down" label=${t("host.later", fields)}
          disabled=${place === seated.length - 1} onClick=${shift(1)} />`
      }
      ${isHost && isOtherPerson && player.online && asks("make_host", "host.make_host")}
      ${isHost && isOtherPerson && !player.stand_in && asks("hand_to_bot", "host.hand_to_bot")}
      ${!mine && asks("remove", "host.remove")}
    </div>`
    }
  </li>`;
}

function AddBot() {
  const { table, send } = useTable();
  const bots = useSetup()?.bots ?? [];
  const { game, spoken } = table.settings;
  return html`<details class="fold">
    <summary>${t("host.add_bot")}</summary>
    ${spoken && gameOf(game).spoken && html`<p>${t("host.bots_sit_out")}</p>`}
    <div class="rows">
      ${bots.map(
        (bot) => html`<button class="row-button" onClick=${() => send("add_bot", { bot })}>
          <${Icon} name="bot" />
          <span><b>${botName(bot)}</b>${hasWords(`bot.${bot}.note`) && html`<small>${t(`bot.${bot}.note`)}</small>`}</span>
        </button>`,
      )}
    </div>
  </details>`;
}

function AddGuest() {
  const { send } = useTable();
  const [name, setName] = useState("");
  const add = async () => (await send("add_guest", { name })) && setName("");
  return html`<form class="field-and-button" onSubmit=${submits(add)}>
    <${TextField} label=${t("guest.label")} value=${name} onChange=${setName} required />
    <button class="button">${t("guest.add")}</button>
  </form>`;
}

/** One tap seats a first-time visitor under a stock name. @param {{name: string}} player */
export const isUnnamed = ({ name }) => name === t("name.default");

export function Rename() {
  const { me, send, show, busy } = useTable();
  const [name, setName] = useState(me && !isUnnamed(me) ? me.name : "");
  const rename = async () => {
    if (!(await send("rename", { name }))) return;
    prefs.patch({ name });
    show("");
  };
  return html`<form class="stack" onSubmit=${submits(rename)}>
    <${TextField} label=${t("name.label")} note=${t("name.note")} value=${name} onChange=${setName}
      required autofocus autocomplete="nickname" enterkeyhint="done" />
    <button class="button primary" disabled=${busy}>${t("name.save")}</button>
  </form>`;
}

export function RenameButton() {
  const view = useTable();
  const { me, show } = view;
  if (!me || !holdsSeat(view)) return null;
  return html`<button class="row-button" onClick=${() => show("rename")}>
    <${Icon} name="pen" />
    <span>${t("sheet.rename")}<small>${t("name.now", { name: me.name })}</small></span>
  </button>`;
}
