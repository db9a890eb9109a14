// The alarm and the kitchen's chime.

import { byId } from "./dom.js";

const ALARM_EVERY_MS = 2500;

const audio = new AudioContext();
let alarm = 0;

export function startSound() {
  const showBlocked = () => {
    byId("muted").hidden = audio.state === "running";
  };
  audio.onstatechange = showBlocked;
  // Even where sound is allowed, it takes a moment to start.
  setTimeout(showBlocked, 500);
  // On `click` the tap has already found its target, which moves when the banner goes.
  for (const gesture of ["click", "keydown"]) addEventListener(gesture, () => audio.resume());
}

/** @param {boolean} isOn */
export function setAlarm(isOn) {
  if (isOn === (alarm !== 0)) return;
  const ring = () => play([988, 784, 988], 0.4);
  clearInterval(alarm);
  alarm = isOn ? setInterval(ring, ALARM_EVERY_MS) : 0;
  if (isOn) ring();
}

export const chime = () => play([659], 0.2);

/**
 * @param {number[]} pitches in hertz
 * @param {number} volume
 */
function play(pitches, volume) {
  // Notes given to a blocked context would pile up, and all sound at the first tap.
  if (audio.state !== "running") return;
  pitches.forEach((frequency, at) => {
    const start = audio.currentTime + at * 0.18;
    const note = new OscillatorNode(audio, { type: "triangle", frequency });
    const fading = new GainNode(audio);
    fading.gain.setValueAtTime(volume, start).exponentialRampToValueAtTime(0.001, start + 0.6);
    note.connect(fading).connect(audio.destination);
    note.start(start);
    note.stop(start + 0.6);
  });
}
