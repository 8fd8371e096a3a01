// Decides when the service worker may download the screens that work without a signal.
import { checkEdition, offline } from "./edition.js";
import { path } from "./router.js";
import { listen } from "./ui.js";

/** Long enough for a screen to load, or for its visitor to leave for a table. */
const IDLE_MS = 3000;

const isInstalled = () => matchMedia("(display-mode: standalone)").matches;
const savesData = () => /** @type {any} */ (navigator).connection?.saveData;
/** A guest who only follows a link to a table downloads nothing more. */
const isWanted = () => isInstalled() || !(savesData() || path.value.startsWith("/t/"));

/** A download that fails changes nothing, and is tried again on the next screen. */
const keep = () =>
  navigator.serviceWorker
    .register("service-worker.js")
    .then((registration) => registration.update())
    .catch(() => {});

export function keepOffline() {
  let timer = 0;
  const keepWhenIdle = () => {
    clearTimeout(timer);
    timer = setTimeout(() => isWanted() && keep(), IDLE_MS);
  };
  path.follow(keepWhenIdle);
  offline.follow(keepWhenIdle);
  listen(window, "appinstalled", keep);
  // Another tab may have brought an upgrade, and this one's files are gone with it.
  listen(navigator.serviceWorker, "controllerchange", checkEdition);
  keepWhenIdle();
}
