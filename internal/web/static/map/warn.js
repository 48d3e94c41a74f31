// Warns of spots close by. The server is asked for a whole square of a fixed grid, so it never learns the position.

import { api, asApiError, backOff } from '../shared/api.js';
import { el } from '../shared/dom.js';
import { distance } from '../shared/format.js';
import { clearNotice, showNotice } from '../shared/notice.js';
import { load, save } from '../shared/storage.js';
import { onChanges } from './live.js';
import { locationProblem, map, setChip, showPosition } from './map.js';
import { push } from './sheet.js';
import { words } from './warn-text.js';

const WARN_METERS = 300;
/** A spot warns again only after one has been this far from it, as a position wavers. */
const REARM_METERS = 450;
const SQUARE_DEGREES = 0.05;
/** Beyond the square: enough for a warning at its edge, and for the time that the next one takes to load. */
const MARGIN_METERS = 800;

/** @type {HTMLInputElement} */
const toggle = el('input', { type: 'checkbox', role: 'switch', onchange: (event) => setWarnings(event.target.checked) });
const status = el('p', { class: 'callout', role: 'status' });

/** @type {import('./sheet.js').View} */
const warnView = {
  title: words.title,
  tab: 'warn',
  body: el('div', { class: 'stack' },
    el('label', { class: 'switch' }, words.toggle(distance(WARN_METERS)), toggle),
    status,
    el('p', { class: 'muted' }, words.limits, ' ', words.privacy)),
};

export const view = () => warnView;

let session = new AbortController();

/** @param {boolean} on */
function setWarnings(on) {
  session.abort();
  session = new AbortController();
  toggle.checked = on;
  save('warn', on);
  say(on ? words.locating : words.off, on && words.locating);
  if (on) watch(session.signal);
  else clearNotice('alarm');
}

/** @type {(message: string, chip: string | false) => void} */
function say(message, chip) {
  if (status.textContent !== message) status.textContent = message;
  setChip('warnings', chip, () => push(warnView));
}

/** @param {L.LatLng} point */
function squareAround({ lat, lng }) {
  const [south, west] = [lat, lng].map((degrees) => Math.floor(degrees / SQUARE_DEGREES) * SQUARE_DEGREES);
  const corners = [L.latLng(south, west), L.latLng(south + SQUARE_DEGREES, west + SQUARE_DEGREES)];
  return corners[0].toBounds(2 * MARGIN_METERS).extend(corners[1].toBounds(2 * MARGIN_METERS));
}

/**
 * The server's rule for routes: votes alone never silence a grave or verified spot.
 * @param {Spot} spot
 */
const isActive = (spot) => spot.status !== 'disputed' || spot.severity >= 4 || spot.moderator_verified;

/** @param {AbortSignal} stopped */
function watch(stopped) {
  /** @type {Map<number, Spot>} */
  let spots = new Map();
  /** @type {Set<number>} */
  const warned = new Set();
  /** @type {L.LatLng | undefined} */
  let here;
  /** @type {{bounds: L.LatLngBounds, state: 'loading' | 'loaded' | 'failed'} | undefined} */
  let square;
  /** @type {import('./live.js').Changes[]} those that a reply under way may not have */
  let meanwhile = [];
  let failures = 0;

  async function loadSquare() {
    if (!here || stopped.aborted) return;
    /** @type {typeof square} */
    const mine = (square = { bounds: squareAround(here), state: 'loading' });
    meanwhile = [];
    try {
      /** @type {Reply<'listSpots'>} */
      const reply = await api('/api/spots', { query: { bbox: mine.bounds.toBBoxString() } });
      if (square !== mine) return;
      spots = new Map(reply.spots.map((spot) => [spot.id, spot]));
      meanwhile.forEach(apply);
      mine.state = 'loaded';
      failures = 0;
    } catch (error) {
      mine.state = 'failed';
      setTimeout(() => square === mine && loadSquare(), backOff(asApiError(error), ++failures));
    }
    look();
  }

  /** @param {import('./live.js').Changes} changes */
  function apply(changes) {
    for (const id of [...changes.removed, ...changes.spots.map((spot) => spot.id)]) spots.delete(id);
    for (const spot of changes.spots.filter((each) => square?.bounds.contains(each))) spots.set(spot.id, spot);
  }

  function look() {
    if (!here || stopped.aborted) return;
    const at = here;
    const around = [...spots.values()].filter(isActive).map((spot) => ({ spot, meters: map.distance(at, spot) }));
    for (const { spot, meters } of around) {
      if (meters > REARM_METERS) warned.delete(spot.id);
    }
    const close = around.filter(({ meters }) => meters <= WARN_METERS);
    const [worst] = close.filter(({ spot }) => !warned.has(spot.id)).sort((a, b) => b.spot.severity - a.spot.severity || a.meters - b.meters);
    for (const { spot } of close) warned.add(spot.id);
    if (worst) {
      showNotice([words.alarm(distance(worst.meters)), ' ', el('strong', {}, worst.spot.title)], { topic: 'alarm', tone: 'alarm', seconds: 60 });
      if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([300, 100, 300]);
    }
    if (square?.state === 'failed') say(words.noSpots, words.impaired);
    if (square?.state === 'loaded') say(words.watching(close.length), words.on);
  }

  const watcher = navigator.geolocation.watchPosition((position) => {
    here = showPosition(position);
    if (!square?.bounds.equals(squareAround(here))) loadSquare();
    look();
  }, (error) => {
    const denied = error.code === error.PERMISSION_DENIED;
    if (denied) setWarnings(false);
    say(locationProblem(error), !denied && words.impaired);
  }, { enableHighAccuracy: true });
  stopped.addEventListener('abort', () => navigator.geolocation.clearWatch(watcher));

  onChanges((changes) => {
    if (!changes) return loadSquare();
    if (square?.state === 'loading') meanwhile.push(changes);
    apply(changes);
    return look();
  }, stopped);

  keepAwake(stopped);
}

/**
 * A page gets no positions while the screen is off. The phone may refuse, as on a low battery.
 * @param {AbortSignal} stopped
 */
function keepAwake(stopped) {
  const ask = () => navigator.wakeLock?.request('screen').then((lock) => {
    if (stopped.aborted) lock.release();
    else stopped.addEventListener('abort', () => lock.release());
  }, () => {});
  document.addEventListener('visibilitychange', ask, { signal: stopped });
  ask();
}

setWarnings(load('warn') === true);
