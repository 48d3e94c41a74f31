// The map, its controls, the device's position, and the status chips over the map.

import { createMap, inertMarker, regionBounds } from '../shared/basemap.js';
import { el, oneAtATime } from '../shared/dom.js';
import { distance } from '../shared/format.js';
import { icon, iconButton } from '../shared/icons.js';
import { clearNotice, Failure, noticeBoard, showError, showNotice } from '../shared/notice.js';
import { load, save } from '../shared/storage.js';
import { text } from '../shared/text.js';
import { isEmbedded, linkedView, setLinkedView } from './address.js';
import { throttle } from './live.js';
import { busiestArea, region } from './region.js';

/** Within this distance of the device, a place gives away where its owner stands. A worse fix needs checking. */
const NEAR_DEVICE_METERS = 100;
/** The farthest that a rough spot is from the real place. */
export const ROUGH_METERS = 70;

const canvas = el('div', { class: 'map', role: 'group', 'aria-label': text.map.label });
const chips = el('div', { class: 'chips', 'aria-live': 'polite' });
const controls = el('div', { class: 'controls' },
  iconButton('plus', text.map.zoomIn, () => map.zoomIn()),
  iconButton('minus', text.map.zoomOut, () => map.zoomOut()),
  !isEmbedded && iconButton('locate', text.map.locate, oneAtATime(() => centerOnDevice(15))));

export const mapArea = el('main', { class: 'stage' }, chips, controls, canvas);
document.body.append(el('div', { class: 'app' }, mapArea, noticeBoard));

const created = createMap(canvas, region, { zoomControl: false }, (blank) => {
  const last = linkedView() ?? (!isEmbedded && load('view'));
  if (last && regionBounds(region).contains(last.center)) blank.setView(last.center, last.zoom);
  else blank.fitBounds(busiestArea ?? regionBounds(region), { maxZoom: 13 });
});
export const { map } = created;
if (!isEmbedded) map.on('moveend', () => save('view', { center: map.getCenter(), zoom: map.getZoom() }));

// Safari refuses more than about three changes of address a second.
const linkView = throttle(500, () => setLinkedView(map.getCenter(), map.getZoom()));
map.on('moveend', linkView);
linkView();
addEventListener('popstate', ({ state }) => {
  const linked = !state && linkedView();
  if (linked) map.setView(linked.center, linked.zoom, { animate: false });
});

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
 * @param {number} zoom the minimum; a closer view keeps its zoom
 */
export function goTo(point, zoom) {
  stopLocating();
  map.invalidateSize(); // The sheet may have just changed the map's height.
  map.setView(point, Math.max(zoom, map.getZoom()), { animate: false });
}

/**
 * Shows all these points, clear of the search box and the controls.
 * @param {Point[]} points
 */
export function showAll(points) {
  stopLocating();
  map.invalidateSize().fitBounds(L.latLngBounds(points), { maxZoom: 16, paddingTopLeft: [30, 110], paddingBottomRight: [64, 24], animate: false });
}

/** Returns a function that brings the map back to where it is now. */
export function rememberView() {
  const [center, zoom] = [map.getCenter(), map.getZoom()];
  return () => void map.invalidateSize().setView(center, zoom, /** @type {L.ZoomPanOptions} */ ({ reset: true }));
}

/**
 * A point as a query parameter, rounded so that the server does not learn it exactly.
 * @param {Point} point
 * @param {number} decimals 3 is about 100 m, and 2 about 1 km
 */
export const coarse = ({ lat, lng }, decimals) => `${lat.toFixed(decimals)},${lng.toFixed(decimals)}`;

/**
 * An area as a query parameter. A map that is zoomed far out shows more than the Earth, which the server would refuse.
 * @param {L.LatLngBounds} area
 */
export function bboxOf(area) {
  /** @type {(degrees: number, limit: number) => string} */
  const clamp = (degrees, limit) => Math.max(-limit, Math.min(degrees, limit)).toFixed(5);
  return [clamp(area.getWest(), 180), clamp(area.getSouth(), 90), clamp(area.getEast(), 180), clamp(area.getNorth(), 90)].join();
}

/** @type {(layer: L.Layer, signal: AbortSignal) => void} */
export function showUntil(layer, signal) {
  layer.addTo(map);
  signal.addEventListener('abort', () => layer.remove());
}

/** @type {(point: L.LatLngExpression, className: string, label?: string) => L.Marker} */
export const staticMarker = (point, className, label = '') =>
  inertMarker(point, { html: el('span', { class: `mark ${className}`, 'aria-hidden': 'true' }, label) }, 9000);

/** @param {Point} point the place of a report that is being written */
export const placeMarker = (point) => inertMarker(point, { html: el('span', { class: 'pin' }, icon('pin')) });

/** @param {Point} point */
export const roughCircle = (point) => L.circle(point, { radius: ROUGH_METERS, className: 'rough-area', interactive: false });

const you = staticMarker([0, 0], 'you');

/** @param {GeolocationPosition} position */
export function showPosition({ coords }) {
  const at = L.latLng(coords.latitude, coords.longitude);
  you.setLatLng(at).addTo(map);
  return at;
}

/** @param {Point} point */
export const isNearDevice = (point) => map.hasLayer(you) && map.distance(point, you.getLatLng()) <= NEAR_DEVICE_METERS;

/** @param {GeolocationPositionError} error */
export const locationProblem = (error) => (error.code === error.PERMISSION_DENIED ? text.errors.locationDenied : text.errors.locationUnknown);

/** @param {Point} point */
export const regionProblem = (point) => !regionBounds(region).contains(point) && text.errors.outside({ region: region.name });

/**
 * Finds the device, and marks it on the map.
 * @returns {Promise<{at: L.LatLng, accuracy: number}>}
 */
export function locate() {
  return new Promise((resolve, reject) => navigator.geolocation.getCurrentPosition(
    (position) => {
      const at = showPosition(position);
      const problem = regionProblem(at);
      if (problem) reject(new Failure(problem));
      else resolve({ at, accuracy: position.coords.accuracy });
    },
    (error) => reject(new Failure(locationProblem(error))),
    // An old fix is wrong for someone on the move. While warnings watch the position, though, the cached fix is the
    // newest, and a request for a newer one can hang.
    { enableHighAccuracy: true, timeout: 20_000, maximumAge: load('warn') ? 10_000 : 0 },
  ));
}

/** @type {Promise<unknown> | undefined} The search for the device that will move the map when it ends. */
let locating;

export const isLocating = () => Boolean(locating);

function stopLocating() {
  locating = undefined;
  setChip('locating', false);
}

// Someone who moves the map has stopped waiting, and a late fix must not undo their choice.
map.on('dragstart click', stopLocating).on('keydown', ({ originalEvent }) => originalEvent.key.startsWith('Arrow') && stopLocating());

/**
 * Moves the map to the device, or says why it cannot.
 * @param {number} zoom
 */
export async function centerOnDevice(zoom) {
  const search = (locating = locate());
  setChip('locating', text.map.locating);
  try {
    const { at, accuracy } = await search;
    if (locating !== search) return;
    goTo(at, zoom);
    if (accuracy > NEAR_DEVICE_METERS) showNotice(text.map.poorFix({ distance: distance(accuracy) }), { topic: 'pin' });
    else clearNotice('pin');
  } catch (error) {
    if (locating !== search) return;
    stopLocating();
    clearNotice('pin');
    showError(error);
  }
}
