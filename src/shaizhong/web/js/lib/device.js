// Extras that many browsers lack, and that most withhold over plain http.
import { listen, useEffect, useRef, useState } from "./ui.js";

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
export function allowSpeech() {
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
