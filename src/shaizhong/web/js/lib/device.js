// What the phone can do besides showing things: sound, vibration, speech, motion and staying awake.
// Many browsers lack some of these, and most withhold the last two over plain http.
import { prefs } from "./store.js";
import { listen, range, useEffect, useRef, useState } from "./ui.js";

/** @typedef {keyof typeof CUES} Cue */

const TOO_LATE_MS = 400;
const REPEAT_GAP_SECONDS = 0.1;

/** @type {AudioContext | undefined} */
let audio;
let touched = false;

/** Safari's audio session. Only "playback" is heard in silent mode, and it pauses the phone's music.
 * @type {{type: string} | undefined} */
export const audioSession = /** @type {any} */ (navigator).audioSession;

/** Browsers allow no sound, speech or vibration before the first touch. */
export function wakeOnTouch() {
  const wake = () => {
    touched = true;
    const { sound, speak, unsilenced } = prefs.value;
    if (speak) allowSpeech();
    if (audioSession) audioSession.type = sound && unsilenced ? "playback" : "auto";
    if (!sound || !window.AudioContext) return;
    audio ??= new AudioContext();
    audio.resume().catch(() => {});
  };
  for (const type of ["pointerup", "keydown", "change"]) listen(window, type, wake);
}

/** One struck note. @param {number} at @param {number} pitch @param {number} length */
function strike(at, pitch, length, volume = 0.2) {
  if (!audio) return;
  const [tone, gain, start] = [
    audio.createOscillator(),
    audio.createGain(),
    audio.currentTime + at,
  ];
  tone.type = "triangle";
  tone.frequency.value = pitch;
  gain.gain.setValueAtTime(volume, start);
  gain.gain.exponentialRampToValueAtTime(0.001, start + length);
  tone.connect(gain).connect(audio.destination);
  tone.start(start);
  tone.stop(start + length);
}

/** Dice knocking together. @param {number} pitch @param {number} ring */
function clatter(pitch, ring) {
  for (const knock of range(0, 21)) {
    const at = knock * 0.025 + Math.random() * 0.03;
    strike(at, pitch * (1 + Math.random() * 1.6), ring, 0.22 - knock * 0.007);
  }
}

/** @param {number[]} pitches @param {number} length */
const chime = (pitches, length) => pitches.forEach((pitch, i) => strike(i * 0.12, pitch, length));

const CUES = {
  rattle: { buzz: [20, 40, 20, 40, 20, 40, 30], play: () => clatter(900, 0.025) },
  bowl: { buzz: [15, 50, 15, 70, 10], play: () => clatter(1900, 0.07) },
  call: { buzz: [], play: () => strike(0, 620, 0.08, 0.3) },
  turn: { buzz: [70, 60, 70], play: () => chime([784, 1175], 0.3) },
  open: { buzz: [140], play: () => [147, 221, 311, 467].forEach((p) => strike(0, p, 1.4, 0.14)) },
};

/** When each cue was last played, by the audio's own clock. @type {Map<Cue, number>} */
const played = new Map();

/** A locked phone stops that clock, and whatever waited for it would sound at once on waking.
 * @param {Cue} name @param {AudioContext} context */
async function playNowOrNever(name, context) {
  const asked = Date.now();
  if (context.state !== "running") await context.resume();
  const isRepeat = context.currentTime - (played.get(name) ?? -1) < REPEAT_GAP_SECONDS;
  if (isRepeat || context.state !== "running" || Date.now() - asked > TOO_LATE_MS) return;
  played.set(name, context.currentTime);
  CUES[name].play();
}

/** @param {Cue} name */
export function cue(name) {
  if (!touched) return;
  const { buzz } = CUES[name];
  if (prefs.value.vibration && buzz.length) navigator.vibrate?.(buzz);
  if (prefs.value.sound && audio) playNowOrNever(name, audio).catch(() => {});
}

const HARD_SHAKE = 22;
const SHAKE_GAP_MS = 700;

/** iOS hands out motion only after asking, from a tap.
 * @type {(() => Promise<string>) | undefined} */
export const askForMotion = /** @type {any} */ (window).DeviceMotionEvent?.requestPermission?.bind(
  window.DeviceMotionEvent,
);

/** @param {() => void} onShake */
export function useShaking(onShake) {
  const latest = useRef(onShake);
  latest.current = onShake;
  useEffect(() => {
    let last = -SHAKE_GAP_MS;
    return listen(window, "devicemotion", (/** @type {DeviceMotionEvent} */ event) => {
      const { x, y, z } = event.acceleration ?? {};
      if (Math.hypot(x ?? 0, y ?? 0, z ?? 0) < HARD_SHAKE) return;
      if (event.timeStamp - last < SHAKE_GAP_MS) return;
      last = event.timeStamp;
      latest.current();
    });
  }, []);
}

export function useWakeLock() {
  useEffect(() => {
    const ask = () => navigator.wakeLock?.request().catch(() => null);
    let lock = ask();
    const stop = listen(document, "visibilitychange", () => document.hidden || (lock = ask()));
    return () => {
      stop();
      lock?.then((held) => held?.release());
    };
  }, []);
}

function mandarinVoice() {
  const voices = window.speechSynthesis?.getVoices() ?? [];
  const mandarin = voices.filter((voice) => /^(zh[-_](CN|TW|Hans)|cmn|zh$)/i.test(voice.lang));
  return mandarin.find((voice) => voice.localService) ?? mandarin[0];
}

/** Whether the browser can speak Mandarin. Its voices may arrive late. */
export function useVoice() {
  const [voice, setVoice] = useState(mandarinVoice);
  useEffect(() => {
    if (!window.speechSynthesis?.addEventListener) return;
    return listen(speechSynthesis, "voiceschanged", () => setVoice(mandarinVoice()));
  }, []);
  return Boolean(voice);
}

let hasSpoken = false;

/** iOS speaks nothing until it has spoken inside a tap. Saying nothing is enough. */
function allowSpeech() {
  if (hasSpoken || !window.speechSynthesis || speechSynthesis.speaking) return;
  const onend = () => (hasSpoken = true);
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(" "), { volume: 0, onend }));
}

/** @param {string} chinese */
export function speak(chinese) {
  const voice = mandarinVoice();
  if (!voice) return;
  speechSynthesis.cancel();
  const utterance = new SpeechSynthesisUtterance(chinese);
  speechSynthesis.speak(Object.assign(utterance, { voice, lang: voice.lang, rate: 0.85 }));
}
