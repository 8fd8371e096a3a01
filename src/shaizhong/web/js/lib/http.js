// Asking the server. A failure is thrown as a Refusal, which refusalText() can word.
import { checkEdition, STATIC } from "./edition.js";

/** @typedef {import("./protocol.js").Refusal} Refusal */

/** @type {Refusal} */
const UNREACHABLE = { code: "unreachable" };
const NOT_SERVED = { code: "not_served" };
const TRY_LATER = [408, 429];
/** A busy server has done nothing, so it is asked again after about this long each time. */
const BUSY_WAITS_MS = [700, 2000, 5000];

/** A failure that is not in the server's own words: it may be gone, or upgraded.
 * @param {Refusal} refusal */
function unexplained(refusal) {
  checkEdition();
  return refusal;
}

/** @param {string} url @param {RequestInit} [options] @returns {Promise<Response>} */
export async function request(url, options, waits = BUSY_WAITS_MS) {
  const response = await fetch(url, options).catch(() => Promise.reject(unexplained(UNREACHABLE)));
  if (response.ok) return response;
  const permanent = response.status < 500 && !TRY_LATER.includes(response.status);
  const refusal = await response
    .json()
    .catch(() => unexplained(permanent ? NOT_SERVED : UNREACHABLE));
  if (refusal.code !== "busy" || !waits.length) throw { ...refusal, permanent };
  // Uneven, so that those who were refused together do not come back together.
  await new Promise((resume) => setTimeout(resume, waits[0] * (0.5 + Math.random())));
  return request(url, options, waits.slice(1));
}

/** @param {string} url @param {RequestInit} [options] */
export const requestJson = async (url, options) => (await request(url, options)).json();

/** @type {Map<string, Promise<any>>} */
const asked = new Map();

/** An answer that does not change while the page is open, and so is fetched once.
 * @param {string} url */
export function getJson(url) {
  const answer = asked.get(url) ?? requestJson(url);
  asked.set(url, answer);
  answer.catch(() => asked.delete(url));
  return answer;
}

/** Where to get reference data, such as "lesson". `look_up` in _server/page/reference.py lists it.
 * @param {string} name */
export const dataUrl = (name) => `${STATIC}data/${name}.json`;
