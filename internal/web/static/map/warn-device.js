// What warnings need of the phone: positions, sound, vibration and a screen that stays on.

import { listen } from '../shared/dom.js';

/** A phone that lies still may send no positions. Starting the watch again asks for one. */
const RESTART_WATCH_MS = 15_000;

/**
 * @param {(position: GeolocationPosition) => void} onPosition
 * @param {(error: GeolocationPositionError) => void} onError
 * @param {() => void} onSilence runs when even a new watch has brought no position
 * @param {AbortSignal} stopped
 */
export function followPosition(onPosition, onError, onSilence, stopped) {
  let watch = 0;
  let timer = 0;

  /** @param {boolean} again whether the last watch has been silent since it started */
  function restartLater(again) {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (again) onSilence();
      navigator.geolocation.clearWatch(watch);
      start();
    }, RESTART_WATCH_MS);
  }

  function start() {
    restartLater(true);
    watch = navigator.geolocation.watchPosition((position) => {
      restartLater(false);
      onPosition(position);
    }, onError, { enableHighAccuracy: true });
  }

  start();
  stopped.addEventListener('abort', () => {
    clearTimeout(timer);
    navigator.geolocation.clearWatch(watch);
  });
}

/**
 * Readies sound, vibration and the wake lock. After a page loads, browsers allow the first two only once it has been
 * tapped, and Safari the third as well, so every tap tries again.
 * @param {boolean} tapped whether a tap has led to this call
 * @param {() => void} onUpdate runs when the problems may have changed
 * @param {AbortSignal} stopped
 */
export function prepareSignals(tapped, onUpdate, stopped) {
  /** @type {AudioContext} */
  const audio = new (window.AudioContext ?? /** @type {any} */ (window).webkitAudioContext)();
  audio.onstatechange = onUpdate; // a phone call suspends it
  /** @type {'none' | 'asked' | 'held'} */
  let wakeLock = 'none';

  async function keepAwake() {
    if (wakeLock !== 'none' || document.hidden || !navigator.wakeLock) return;
    wakeLock = 'asked';
    const lock = await navigator.wakeLock.request('screen').catch(() => null); // as on a low battery
    wakeLock = lock ? 'held' : 'none';
    if (lock) {
      if (stopped.aborted) lock.release();
      stopped.addEventListener('abort', () => lock.release());
      lock.addEventListener('release', () => {
        wakeLock = 'none';
        onUpdate();
      });
    }
    onUpdate();
  }

  function onTap() {
    tapped = true;
    audio.resume();
    keepAwake();
    onUpdate();
  }

  // Capturing lets this run before the control that was tapped, which may want to play the sound.
  document.addEventListener('click', onTap, true);
  listen(document, 'visibilitychange', keepAwake, stopped);
  stopped.addEventListener('abort', () => {
    document.removeEventListener('click', onTap, true);
    audio.close();
  });
  if (tapped) audio.resume();
  keepAwake();

  return {
    needsTap: () => !tapped || audio.state !== 'running',
    screenMaySleep: () => wakeLock === 'none',

    /**
     * Beeps and vibrates: three times for severity 4 or 5, else twice and lower.
     * @param {number} severity
     */
    sound(severity) {
      if (!tapped) return;
      const [beeps, hertz] = severity >= 4 ? [3, 1320] : [2, 880];
      navigator.vibrate?.(Array(2 * beeps - 1).fill(200));
      for (let i = 0; i < beeps; i++) {
        const tone = audio.createOscillator();
        tone.type = 'triangle';
        tone.frequency.value = hertz;
        tone.connect(audio.destination);
        tone.start(audio.currentTime + 0.4 * i);
        tone.stop(audio.currentTime + 0.4 * i + 0.2);
      }
    },
  };
}
