// Draws the spots and clusters of the tiles in view, and keeps them current.

import { api, asApiError, backOff } from '../shared/api.js';
import { MAX_ZOOM } from '../shared/basemap.js';
import { el } from '../shared/dom.js';
import { shortCount } from '../shared/format.js';
import { isActive, spotPin } from '../shared/spot.js';
import { text } from '../shared/text.js';
import { showSpot } from './details.js';
import { filterQuery, onFilter } from './filters.js';
import { aroundView } from './list.js';
import { onChanges, throttle } from './live.js';
import { map, setChip } from './map.js';
import { open } from './sheet.js';
import { titleOf } from './spot-row.js';

/** Tiles are drawn at twice their size: a quarter of the requests, and room between the markers for a finger. */
const TILE_PX = 512;
const REFRESH_GAP_MS = 2000;

/** @typedef {Pick<Summary, 'id' | 'title' | 'withheld' | 'category' | 'severity' | 'status' | 'moderator_verified'>} SingleSpot */
/** @typedef {{geometry: {coordinates: number[]}, properties: SingleSpot & Pick<Spot, 'support' | 'fades_at'> & {count: number, max_severity: number}}} Feature */

/** @type {Map<string, {marker: L.Marker, tile: string, id?: number}>} by the feature's appearance */
const markers = new Map();
/** @type {Map<string, {failed?: boolean}>} the latest request for each tile in view */
const tiles = new Map();
/** @type {Set<string>} */
const outdated = new Set();
let failures = 0;
let retry = 0;

const pane = map.createPane('spots');

/**
 * @param {Point} point
 * @param {HTMLElement} face
 * @param {string} label
 * @param {() => void} choose
 * @param {L.MarkerOptions} options
 */
export function markerButton(point, face, label, choose, options) {
  const icon = L.divIcon({ className: '', iconSize: [40, 42], iconAnchor: [20, face.matches('.spot-pin') ? 41 : 21], html: face });
  const marker = L.marker(point, { icon, title: label, ...options });
  return marker.on('add', () => marker.getElement()?.setAttribute('aria-label', label)).on('click', choose).on('keydown', ({ originalEvent }) => {
    if (![' ', 'Enter'].includes(originalEvent.key)) return;
    originalEvent.preventDefault();
    choose();
  });
}

/**
 * @param {Point} point
 * @param {SingleSpot} spot
 * @param {() => void} choose
 * @param {L.MarkerOptions} [options]
 */
export function spotMarker(point, spot, choose, options) {
  return markerButton(point, spotPin(spot), text.map.spot({ title: titleOf(spot), severity: spot.severity }), choose, { zIndexOffset: spot.severity * 100, ...options });
}

/** @param {Feature} feature */
function featureMarker({ geometry: { coordinates: [lng, lat] }, properties }) {
  const point = { lat, lng };
  const { count, max_severity: severity, id } = properties;
  if (count === 1) return spotMarker(point, properties, () => showSpot(id), { pane: 'spots' });

  const face = el('span', { class: `mark cluster severity-${severity} digits-${Math.min(String(count).length, 3)}` }, shortCount(count));
  return markerButton(point, face, text.map.cluster({ count, severity }), () => {
    if (map.getZoom() >= MAX_ZOOM - 1) return open(aroundView(point));
    map.setView(point, map.getZoom() + 2);
    map.getContainer().focus(); // The cluster that had the focus is about to go.
  }, { pane: 'spots' });
}

/**
 * All that a feature's marker shows. Every vote changes a spot's support, which the marker does not show.
 * @param {Feature} feature
 */
function appearance({ geometry, properties }) {
  const { count, max_severity: severity, id, title, category, status, moderator_verified: verified } = properties;
  return JSON.stringify([geometry.coordinates, count, severity, id, title, category, status, verified, isActive(properties)]);
}

/** The map's own zoom has a fraction during a pinch. */
const tileZoom = () => Math.round(map.getZoom()) - 1;
/** @param {Point} point */
const tileCorner = (point) => map.project(point, tileZoom() + 1).divideBy(TILE_PX).floor();
/** @param {{x: number, y: number}} corner */
const tileName = ({ x, y }) => `${tileZoom()}/${x}/${y}`;

function tilesInView() {
  const [first, last] = [map.getBounds().getNorthWest(), map.getBounds().getSouthEast()].map(tileCorner);
  const edge = 2 ** tileZoom() - 1;
  const names = [];
  for (let x = Math.max(first.x, 0); x <= Math.min(last.x, edge); x++) {
    for (let y = Math.max(first.y, 0); y <= Math.min(last.y, edge); y++) names.push(tileName({ x, y }));
  }
  return names;
}

/** @param {(drawn: {tile: string}, key: string) => boolean} unwanted */
function removeMarkers(unwanted) {
  for (const [key, drawn] of markers) {
    if (!unwanted(drawn, key)) continue;
    drawn.marker.remove();
    markers.delete(key);
  }
}

/** @param {string} tile */
async function loadTile(tile) {
  const attempt = { failed: false };
  tiles.set(tile, attempt);
  try {
    /** @type {{features: Feature[]}} */
    const { features } = await api(`/api/tiles/${tile}.geojson`, { query: filterQuery() });
    if (tiles.get(tile) !== attempt) return;
    failures = 0;
    // A marker that has not changed stays, and keeps the keyboard's focus.
    const fresh = new Map(features.map((feature) => [appearance(feature), feature]));
    removeMarkers((drawn, key) => drawn.tile === tile && !fresh.has(key));
    for (const [key, feature] of fresh) {
      markers.set(key, { marker: markers.get(key)?.marker ?? featureMarker(feature).addTo(map), tile, id: feature.properties.id });
    }
  } catch (error) {
    attempt.failed = true;
    retry = retry || setTimeout(() => {
      retry = 0;
      update();
    }, backOff(asApiError(error), ++failures));
  }
  warnIfIncomplete();
}

function warnIfIncomplete() {
  const failed = [...tiles.values()].some((tile) => tile.failed);
  setChip('incomplete', navigator.onLine ? failed && text.map.noSpots : text.map.offline);
}

function update() {
  const wanted = tilesInView();
  // After a zoom, each old marker stays until the new tile under it has loaded. Offline, they all stay.
  for (const drawn of markers.values()) {
    if (!wanted.includes(drawn.tile)) drawn.tile = tileName(tileCorner(drawn.marker.getLatLng()));
  }
  if (navigator.onLine) removeMarkers((drawn) => !wanted.includes(drawn.tile));
  for (const tile of tiles.keys()) {
    if (!wanted.includes(tile)) tiles.delete(tile);
  }
  for (const tile of wanted) {
    const known = tiles.get(tile);
    if (!known || outdated.has(tile) || (known.failed && !retry)) loadTile(tile);
  }
  outdated.clear();
}

export function drawMarkers() {
  const refresh = throttle(REFRESH_GAP_MS, update);
  onChanges((changes) => {
    // A removed spot comes without a position, and may be in any cluster.
    const touched = !changes || changes.removed.length ? [...tiles.keys()] : [
      ...changes.spots.map((spot) => tileName(tileCorner(spot))),
      ...[...markers.values()].filter((drawn) => changes.spots.some((spot) => spot.id === drawn.id)).map((drawn) => drawn.tile),
    ];
    for (const tile of touched) outdated.add(tile);
    refresh();
  });
  onFilter(() => {
    removeMarkers(() => true);
    tiles.clear();
    update();
  });
  map.on('moveend', throttle(100, update));
  addEventListener('offline', warnIfIncomplete);
  refresh();
}

/** @param {boolean} hidden */
export function hideMarkers(hidden) {
  pane.hidden = hidden;
}
