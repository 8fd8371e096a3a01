// The panels that open over a table. `show(name, props)` opens one; its title is `sheet.NAME`.
import { GUIDE_WORDS } from "../games/index.js";
import { GAME_SHEETS, SCREENS } from "../games/screens.js";
import { t } from "../lib/i18n.js";
import { lazy } from "../lib/lazy.js";
import { html } from "../lib/ui.js";
import { Preferences } from "../parts/frame.js";
import { Sheet } from "../parts/sheet.js";
import { useTable } from "./context.js";
import { Invite } from "./lobby.js";
import { JoinForm } from "./join.js";
import { Menu } from "./menu.js";
import { Players, Rename } from "./players.js";
import { Tells } from "./summary.js";
import { Tally } from "./tally.js";

/** @param {{round: import("../lib/protocol.js").Round}} props */
const LastRound = ({ round }) => html`<${SCREENS[round.game].Recap} round=${round} />`;

/** @type {Record<string, import("../lib/ui.js").Component>} */
const SHEETS = {
  menu: Menu,
  join: JoinForm,
  invite: Invite,
  players: Players,
  rename: Rename,
  tally: Tally,
  last: LastRound,
  prefs: Preferences,
  rules: lazy(
    async () => (await import("./rules-in-force.js")).RulesInForce,
    "evening",
    "sheet",
    "sheet.css",
  ),
  settings: lazy(
    async () => (await import("./settings.js")).Settings,
    "evening",
    "sheet",
    "sheet.css",
  ),
  history: lazy(async () => (await import("./history.js")).History),
  record: lazy(async () => (await import("./history.js")).RecordText, "record"),
  hint: lazy(async () => (await import("../coach/at-table.js")).Hint, "coach", "coach.css"),
  review: lazy(
    async () => (await import("../coach/at-table.js")).RoundReview,
    "coach",
    "coach.css",
  ),
  evening: lazy(
    async () => (await import("../coach/at-table.js")).EveningReview,
    "coach",
    "coach.css",
  ),
  tells: Tells,
  howto: lazy(async () => (await import("../learn/rules.js")).Rules, ...GUIDE_WORDS, "learn.css"),
  say: lazy(async () => (await import("../learn/say.js")).Say, "learn", "learn.css"),
  ...GAME_SHEETS,
};

/** @param {{name: string, props: object}} sheet */
export function OpenSheet({ name, props }) {
  const { show } = useTable();
  return html`<${Sheet} title=${t(`sheet.${name}`)} class=${name === "rename" && "confirm"} onClose=${() => show("")}>
    <${SHEETS[name]} ...${props} />
  <//>`;
}
