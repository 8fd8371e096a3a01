// Starting a table for friends, from the front page or from a link to somebody's house rules.
import { DEFAULT_GAME, gameOf, listedAs, listedGame } from "../games/index.js";
import { requestJson } from "../lib/http.js";
import { refusalText, t } from "../lib/i18n.js";
import { Failed, Loading } from "../lib/lazy.js";
import { go, query } from "../lib/router.js";
import { prefs, useStore } from "../lib/store.js";
import { html, submits, useEffect, useState } from "../lib/ui.js";
import { Choices, Switch, TextField } from "../parts/fields.js";
import { Frame } from "../parts/frame.js";
import { Differences } from "../rules/differences.js";
import { KeptRules, useKeeping } from "../rules/kept-sheet.js";
import { playsAlike, queryOf, useKept } from "../rules/kept.js";
import { useLayout } from "../rules/options.js";
import { gameAndRules } from "../table/house-rules.js";
import { gameChoices, useCreate } from "./create.js";

/** @typedef {import("../lib/protocol.js").NamedRules} NamedRules */

export function NewTable() {
  const [name, setName] = useState(prefs.value.name);
  const [game, setGame] = useState(String(DEFAULT_GAME));
  const chosen = listedGame(game);
  const [spoken, setSpoken] = useState(false);
  const { create, busy } = useCreate();
  const submit = () => {
    prefs.patch({ name });
    create({ name, ...chosen, spoken: spoken && gameOf(chosen.game).spoken });
  };
  const games = gameChoices().map((choice) => ({
    ...choice,
    note: t(`game.${choice.value}.note`),
  }));
  return html`<${Frame} title=${t("home.new")}>
    <form class="stack" onSubmit=${submits(submit)}>
      <${TextField} label=${t("name.label")} value=${name}
        onChange=${setName} required autocomplete="nickname" />
      <${Choices} cards label=${t("settings.game")} value=${game} choices=${games} onChange=${setGame} />
      ${
        gameOf(chosen.game).spoken &&
        html`<${Switch} label=${t("mode.spoken")} note=${t("mode.spoken.note")}
        on=${spoken} onChange=${setSpoken} />`
      }
      <button class="button primary big" disabled=${busy}>${t("new.create")}</button>
    </form>
    <${KeptRules} onUse=${(/** @type {import("../rules/kept.js").Kept} */ entry) => go(`house${queryOf(entry)}`)} />
  <//>`;
}

export function SharedRules() {
  const asked = useStore(query);
  return html`<${Frame} title=${t("shared.title")}><${Reading} key=${asked} asked=${asked} /><//>`;
}

/** @param {{asked: string}} props */
function Reading({ asked }) {
  const [named, setNamed] = useState(/** @type {NamedRules | null} */ (null));
  const [refusal, setRefusal] = useState(/** @type {any} */ (null));
  useEffect(() => void requestJson(`page/house${asked}`).then(setNamed, setRefusal), []);
  if (named) return html`<${Offer} named=${named} />`;
  if (!refusal) return html`<${Loading} />`;
  if (!refusal.permanent) return html`<${Failed} />`;
  return html`<div class="failed stack">
    <h2 role="alert">${t("shared.broken")}</h2>
    <p>${refusalText(refusal)}</p>
    <p>${t("shared.ask_again")}</p>
    <a class="button" href="new">${t("home.new")}</a>
  </div>`;
}

/** @param {{named: NamedRules}} props */
function Offer({ named }) {
  const { game, rules, options } = named;
  const layout = useLayout(game);
  const [name, setName] = useState(prefs.value.name);
  const { create, busy } = useCreate();
  const { offer, question } = useKeeping();
  const isKept = useKept().some((entry) => entry.name === named.name && playsAlike(entry, named));
  const start = () => {
    prefs.patch({ name });
    create({ name, game, rules });
  };
  if (!layout) return html`<${Loading} />`;
  return html`<header class="shared-name">
      <h2 class="display"><bdi>${named.name}</bdi></h2>
      <small>${gameAndRules(named)}</small>
    </header>
    <p>${t(`about.${game}`)}</p>
    <${Differences} layout=${layout} options=${options} />
    <form class="stack" onSubmit=${submits(start)}>
      <${TextField} label=${t("name.label")} value=${name} onChange=${setName} required autocomplete="nickname" />
      <button class="button primary big" disabled=${busy}>${t("shared.start")}</button>
    </form>
    <div class="pair">
      <button class="button" disabled=${isKept}
        onClick=${() => offer(named)}>${t(isKept ? "shared.kept" : "shared.keep")}</button>
      <a class="button" href="rules/${listedAs(named)}">${t("sheet.howto")}</a>
    </div>
    ${question}`;
}
