// The socket to one table. It reconnects by itself, and resends whatever has had no answer.
import { checkEdition, noteConnection } from "../lib/edition.js";
import { BASE_QUERY, ROOT } from "../lib/router.js";
import { Store } from "../lib/store.js";
import { noteOutsideChange, noteOwnAnswer } from "../lib/stray-taps.js";
import { listen } from "../lib/ui.js";

/** @typedef {import("../lib/protocol.js").Refusal} Refusal */

const HEARTBEAT_MS = 10_000;
/** A locked phone's socket may die with no close event, so silence this long counts as one. */
const PATIENCE_MS = 6000;
const RETRY_MS = [300, 1000, 2000, 4000];
/** The server closes the socket for these, but a new one may do better. */
const PASSING = ["storage_down", "too_slow", "busy", "too_fast", "hello_first", "server_fault"];

/** Math.random is enough: an id only has to differ from this token's earlier ones. */
const newId = () => Date.now().toString(36) + Math.random().toString(36).slice(2, 12);

export class Connection {
  status = new Store({
    state: /** @type {import("../lib/protocol.js").State | null} */ (null),
    /** The link to share. */
    url: "",
    /** The server's clock, less this device's. */
    skew: 0,
    online: false,
    storage: true,
    /** A command is waiting for its answer. */
    busy: false,
    fatal: /** @type {Refusal | null} */ (null),
  });

  /** @type {Map<string, {text: string, answer: (refusal: Refusal | null) => void}>} */
  #outbox = new Map();
  /** @type {WebSocket | undefined} */
  #socket;
  #timer = 0;
  #failures = 0;

  /** @param {string} code @param {string | undefined} token @param {(token: string) => void} onToken */
  constructor(code, token, onToken) {
    this.code = code;
    this.token = token;
    this.onToken = onToken;
  }

  /** Connects, until the function that it returns is called. */
  open() {
    const stops = [
      listen(document, "visibilitychange", () => document.hidden || this.#connect()),
      listen(window, "online", () => this.#connect()),
      listen(window, "offline", () => this.#retry()),
      noteConnection(() => this.#outbox.size > 0 && !this.status.value.fatal),
    ];
    this.#connect();
    return () => {
      stops.forEach((stop) => stop());
      this.#hangUp();
    };
  }

  /** @param {string} type @param {object} [fields] @returns {Promise<Refusal | null>} */
  send(type, fields) {
    const id = newId();
    const text = JSON.stringify({ type, id, ...fields });
    return new Promise((answer) => {
      this.#outbox.set(id, { text, answer });
      this.status.patch({ busy: true });
      if (this.#socket?.readyState === WebSocket.OPEN) this.#expectAnswerTo(text);
    });
  }

  #connect() {
    if (this.status.value.fatal) return;
    this.#hangUp();
    const path = `api/v1/tables/${encodeURIComponent(this.code)}/socket?${BASE_QUERY}`;
    const socket = new WebSocket(ROOT.replace(/^http/, "ws") + path);
    this.#socket = socket;
    socket.onopen = () => {
      socket.send(JSON.stringify({ type: "hello", token: this.token }));
      this.#outbox.forEach(({ text }) => socket.send(text));
    };
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#retry();
    this.#after(HEARTBEAT_MS, () => this.#retry());
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = undefined;
  }

  #retry() {
    this.#hangUp();
    this.status.patch({ online: false });
    const wait = RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)];
    // Spread out, so that a restarted server is not met by every phone at once.
    this.#after(wait * (0.5 + Math.random()), () => this.#connect());
  }

  /** @param {number} wait @param {() => void} action */
  #after(wait, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, wait);
  }

  /** @param {string} text */
  #expectAnswerTo(text) {
    this.#socket?.send(text);
    this.#after(PATIENCE_MS, () => this.#retry());
  }

  /** @param {any} message */
  #receive(message) {
    this.#after(HEARTBEAT_MS, () => this.#expectAnswerTo('{"type":"ping"}'));
    if (message.type === "welcome") {
      this.token = message.token;
      this.onToken(message.token);
      this.status.patch({ url: message.url, storage: true });
      checkEdition();
    } else if (message.type === "state") {
      noteOutsideChange();
      this.#failures = 0;
      this.status.patch({ state: message, skew: message.now - Date.now(), online: true });
    } else if (message.type === "storage") {
      this.status.patch({ storage: message.ok });
    } else if (message.fatal && PASSING.includes(message.code)) {
      this.status.patch({ storage: message.code !== "storage_down" });
      this.#retry();
    } else if (message.fatal) {
      this.#hangUp();
      this.status.patch({ fatal: message, online: false });
    } else if (message.type === "ack" || message.type === "error") {
      if (message.type === "ack") noteOwnAnswer();
      this.#outbox.get(message.id)?.answer(message.type === "error" ? message : null);
      this.#outbox.delete(message.id);
      this.status.patch({ busy: this.#outbox.size > 0 });
    }
  }
}
