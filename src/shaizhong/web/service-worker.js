// Keeps one edition's shell and the screens that need no server. The list is fixed and is stored
// whole or not at all. Nothing is added later, so no table, dice or token is ever kept.
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** @type {{edition: string, shell: string, kept: string[]}} */
// @ts-expect-error: _server/page/offline.py writes it above this file.
const { edition, shell, kept } = GIVEN;

const PREFIX = "shaizhong-";
const CACHE = PREFIX + edition;
/** A weak signal may give neither an answer nor a failure. */
const PATIENCE_MS = 3000;
const NOT_A_SCREEN = /^\/(api|page|static)\//;

/** A page has heard that the server has another edition, which is worth any wait. */
let superseded = false;

async function store() {
  const cache = await caches.open(CACHE);
  await cache.addAll([shell, ...kept].map((url) => new Request(url, { priority: "low" })));
  await worker.skipWaiting();
}

async function takeOver() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all([worker.clients.claim(), ...older.map((name) => caches.delete(name))]);
}

/** @param {string} url */
const stored = (url) => caches.match(url, { cacheName: CACHE, ignoreVary: true });

/** The server's shell if it gives one. A proxy answers 502 or the like for a stopped server.
 * @param {Request} request */
async function screen(request) {
  const fresh = fetch(request);
  const late = new Promise((giveUp) => superseded || setTimeout(giveUp, PATIENCE_MS));
  const answer = await Promise.race([fresh, late]).catch(() => undefined);
  if (answer instanceof Response && answer.status < 500) return answer;
  return (await stored(shell)) ?? fresh;
}

worker.addEventListener("install", (event) => event.waitUntil(store()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("message", ({ data }) => (superseded = data.served !== edition));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname, search } = new URL(request.url);
  if (kept.includes(pathname + search)) {
    event.respondWith(stored(request.url).then((answer) => answer ?? fetch(request)));
  } else if (request.mode === "navigate" && !NOT_A_SCREEN.test(pathname)) {
    event.respondWith(screen(request));
  }
});
