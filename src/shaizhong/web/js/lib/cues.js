// Sound and vibration. The sounds are made on the spot, so there is nothing to download.
import { prefs } from "./prefs.js";
import { listen, range } from "./ui.js";

/** @type {AudioContext | undefined} */
let audio;
let touched = false;

/** Browsers allow neither sound nor vibration before the first touch. */
export function wakeOnTouch() {
  const wake = () => {
    touched = true;
    if (!prefs.value.sound || !window.AudioContext) return;
    audio ??= new AudioContext();
    audio.resume().catch(() => {});
  };
  for (const type of ["pointerup", "keydown"]) listen(window, type, wake);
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

/** @typedef {keyof typeof CUES} Cue */

/** @param {Cue} name */
export function cue(name) {
  if (!touched) return;
  const { buzz, play } = CUES[name];
  if (prefs.value.vibration && buzz.length) navigator.vibrate?.(buzz);
  if (prefs.value.sound) play();
}
