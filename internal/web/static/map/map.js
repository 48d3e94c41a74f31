// The map, its controls, and the chips that say what it is not showing.

import { createMap, regionBounds } from '../shared/basemap.js';
import { el, oneAtATime } from '../shared/dom.js';
import { iconButton } from '../shared/icons.js';
import { noticeBoard, showError } from '../shared/notice.js';
import { load, save } from '../shared/storage.js';
import { text } from '../shared/text.js';
import { busiest, region } from './region.js';

const canvas = el('div', { class: 'map', role: 'group', 'aria-label': text.map.label });
const chips = el('div', { class: 'chips', 'aria-live': 'polite' });
const controls = el('div', { class: 'controls' },
  iconButton('plus', text.map.zoomIn, () => map.zoomIn()),
  iconButton('minus', text.map.zoomOut, () => map.zoomOut()),
  iconButton('locate', text.map.locate, oneAtATime(() => locate().then(({ at }) => goTo(at, 15), showError))));

export const stage = el('main', { class: 'stage' }, chips, controls, canvas, noticeBoard);
document.body.append(el('div', { class: 'app' }, stage));

const created = createMap(canvas, region, { zoomControl: false }, (blank) => {
  const last = load('view');
  if (last && regionBounds(region).contains(last.center)) blank.setView(last.center, last.zoom);
  else blank.fitBounds(busiest ?? regionBounds(region), { maxZoom: 13 });
});
export const { map } = created;
map.on('moveend', () => save('view', { center: map.getCenter(), zoom: map.getZoom() }));

created.tiles.on('tileerror', () => setChip('basemap', navigator.onLine && text.map.noBasemap));
created.tiles.on('tileload', () => setChip('basemap', false));
addEventListener('online', () => created.tiles.redraw());

/**
 * @param {string} topic
 * @param {string | false} label false takes the topic's chip away
 * @param {() => void} [onclick]
 */
export function setChip(topic, label, onclick) {
  const old = chips.querySelector(`.${topic}`);
  if (old?.textContent === label) return;
  old?.remove();
  if (label) chips.append(el(onclick ? 'button' : 'p', { class: `chip ${topic}`, onclick }, label));
}

/**
 * @param {Point} point
 * @param {number} zoom the least; a closer view stays as it is
 */
export function goTo(point, zoom) {
  map.invalidateSize(); // the sheet may have just changed the map's height
  map.setView(point, Math.max(zoom, map.getZoom()), { animate: false });
}

/**
 * A mark that takes no taps.
 * @param {L.LatLngExpression} point
 * @param {string} look its class in map.css
 */
export function ornament(point, look, label = '') {
  const icon = L.divIcon({ className: '', iconSize: [0, 0], html: el('span', { class: `mark ${look}`, 'aria-hidden': 'true' }, label) });
  return L.marker(point, { icon, interactive: false, keyboard: false, zIndexOffset: 9000 });
}

const you = ornament([0, 0], 'you');

/** @param {GeolocationPosition} position */
export function showPosition({ coords }) {
  const at = L.latLng(coords.latitude, coords.longitude);
  you.setLatLng(at).addTo(map);
  return at;
}

/** @param {GeolocationPositionError} error */
export const locationProblem = (error) => (error.code === error.PERMISSION_DENIED ? text.errors.locationDenied : text.errors.locationUnknown);

/** @param {Point} point */
export const regionProblem = (point) => !regionBounds(region).contains(point) && text.errors.outside(region.name);

/**
 * Finds the device, and marks it on the map. An error's message is fit to show.
 * @returns {Promise<{at: L.LatLng, accuracy: number}>}
 */
export function locate() {
  return new Promise((resolve, reject) => navigator.geolocation.getCurrentPosition(
    (position) => {
      const at = showPosition(position);
      const problem = regionProblem(at);
      if (problem) reject(new Error(problem));
      else resolve({ at, accuracy: position.coords.accuracy });
    },
    (error) => reject(new Error(locationProblem(error))),
    { enableHighAccuracy: true, timeout: 20_000, maximumAge: 10_000 },
  ));
}
