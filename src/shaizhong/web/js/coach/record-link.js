// The way to the screen that reviews a pasted record.
import { t } from "../lib/i18n.js";
import { lazy } from "../lib/lazy.js";
import { html } from "../lib/ui.js";
import { Icon } from "../parts/icon.js";

/** Its words come with those of the screen that it leads to. */
export const RecordLink = lazy(
  async () => () =>
    html`<a class="button" href="review"><${Icon} name="pen" />${t("record.title")}</a>`,
  "record",
);
