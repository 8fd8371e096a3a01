// Stores one edition's offline copy, and serves it. The list of files is fixed, and is stored whole
// or not at all. Nothing is added later, so no table, dice or token is ever kept.
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** `screens` holds the first segment of each screen's address.
 * @type {{edition: string, files: string[], screens: string[]}} */
// @ts-expect-error: _server/page/files.py writes it above this file.
const { edition, files, screens } = GIVEN;

const ROOT = new URL(worker.registration.scope);
const STATIC = `${ROOT}static/${edition}/`;
const KEPT = files.map((name) => STATIC + name);
/** Copies under other paths of the same host have caches of their own. */
const PREFIX = `${ROOT.pathname.slice(1)}shaizhong-`;
const CACHE = PREFIX + edition;
/** A weak signal may give neither an answer nor a failure. */
const PATIENCE_MS = 3000;

/** A page has heard that the server has another edition, which is worth any wait. */
let superseded = false;

async function store() {
  const cache = await caches.open(CACHE);
  await cache.addAll(KEPT.map((url) => new Request(url, { priority: "low" })));
  await worker.skipWaiting();
}

async function takeOver() {
  const isOlder = (/** @type {string} */ name) =>
    name !== CACHE && name.replace(/[0-9a-f]+$/, "") === PREFIX;
  const older = (await caches.keys()).filter(isOlder);
  await Promise.all([worker.clients.claim(), ...older.map((name) => caches.delete(name))]);
}

/** @param {string} url */
const stored = (url) => caches.match(url, { cacheName: CACHE, ignoreVary: true });

/** One shell serves addresses of every depth, so its base is made absolute. */
async function storedShell() {
  const shell = await stored(`${STATIC}shell.html`);
  if (!shell) return undefined;
  const text = (await shell.text()).replace('<base href="./">', () => `<base href="${ROOT}">`);
  return new Response(text, { headers: shell.headers });
}

/** The server's shell if it gives one. A proxy answers 502 or the like for a stopped server.
 * @param {Request} request */
async function screen(request) {
  const fresh = fetch(request);
  const late = new Promise((giveUp) => superseded || setTimeout(giveUp, PATIENCE_MS));
  const answer = await Promise.race([fresh, late]).catch(() => undefined);
  if (answer instanceof Response && answer.status < 500) return answer;
  return (await storedShell()) ?? fresh;
}

/** @param {string} url */
function isScreen(url) {
  const [first] = new URL(url).pathname.slice(ROOT.pathname.length).split("/");
  return first === "index.html" || screens.includes(first);
}

worker.addEventListener("install", (event) => event.waitUntil(store()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("message", ({ data }) => (superseded = data.served !== edition));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (KEPT.includes(request.url)) {
    event.respondWith(stored(request.url).then((answer) => answer ?? fetch(request)));
  } else if (request.mode === "navigate" && isScreen(request.url)) {
    event.respondWith(screen(request));
  }
});
