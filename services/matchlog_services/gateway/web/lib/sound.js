// The pages' few sounds, made as they are needed.

import { deviceStore } from "./storage.js";

const TUNES_HZ = { turn: [587, 880], lowTime: [988, 988, 988], end: [523, 659, 784] };
const NOTE_SECONDS = 0.13;

/** @type {AudioContext | undefined} */
let audio;

export const isMuted = () => deviceStore.get("muted") === true;

export function toggleMute() {
  deviceStore.set("muted", !isMuted());
}

/** Browsers only let a page start its audio during a touch or a key press. */
export function prepareSound() {
  const wake = () => {
    audio ??= new AudioContext();
    audio.resume();
  };
  for (const gesture of ["click", "keydown"]) addEventListener(gesture, wake, { capture: true });
  if (navigator.userActivation?.hasBeenActive) wake();
}

/** @param {keyof typeof TUNES_HZ} tune */
export function play(tune) {
  if (isMuted() || !audio) return;
  for (const [place, frequency] of TUNES_HZ[tune].entries()) {
    const start = audio.currentTime + place * NOTE_SECONDS;
    const end = start + 2 * NOTE_SECONDS;
    const note = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.18, start).exponentialRampToValueAtTime(0.001, end);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(end);
  }
}
