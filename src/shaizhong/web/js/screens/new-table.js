// Starting a table for friends. Everything else is chosen at the table, while they arrive.
import { DEFAULT_GAME, gameOf } from "../games/lookup.js";
import { prefs } from "../lib/prefs.js";
import { go } from "../lib/router.js";
import { html, submits, useState } from "../lib/ui.js";
import { t } from "../lib/i18n.js";
import { Choices, Switch, TextField } from "../parts/fields.js";
import { Frame } from "../parts/frame.js";
import { KeptRules } from "../rules/kept-sheet.js";
import { queryOf } from "../rules/kept.js";
import { gameChoices, useCreate } from "./create.js";

export function NewTable() {
  const [name, setName] = useState(prefs.value.name);
  const [game, setGame] = useState(DEFAULT_GAME);
  const [spoken, setSpoken] = useState(false);
  const { create, busy } = useCreate();
  const submit = () => {
    prefs.patch({ name });
    create({ name, game, spoken: spoken && gameOf(game).spoken });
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
        gameOf(game).spoken &&
        html`<${Switch} label=${t("mode.spoken")} note=${t("mode.spoken.note")}
        on=${spoken} onChange=${setSpoken} />`
      }
      <button class="button primary big" disabled=${busy}>${t("new.create")}</button>
    </form>
    <${KeptRules} onUse=${(/** @type {import("../rules/kept.js").Kept} */ entry) => go(`/house${queryOf(entry)}`)} />
  <//>`;
}
