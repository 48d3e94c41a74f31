// Small maps of one spot.

import { createMap, inertMarker } from '../shared/basemap.js';
import { el } from '../shared/dom.js';
import { severityBadge } from '../shared/spot.js';

const STREET_ZOOM = 16;
const TOWN_ZOOM = 8;

/** @param {number} index */
export const letterBadge = (index) => el('span', { class: 'letter' }, 'ABC'[index]);

/**
 * The map is drawn only once it is scrolled to, because a queue has many and the link may be slow.
 * @param {Region} region
 * @param {Summary} spot
 * @param {object} options
 * @param {Point[]} [options.others]
 * @param {(point: Point) => void} [options.onPick] is called with the place of a tap
 */
export function miniMap(region, spot, { others = [], onPick }) {
  const container = el('div', { class: 'minimap' });
  const marker = inertMarker(spot, { html: severityBadge(spot.severity), className: 'pin', iconSize: [30, 30] }, 1000);
  const watcher = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    watcher.disconnect();
    // A map in a list must not catch the finger that scrolls past it.
    const options = { dragging: Boolean(onPick), keyboard: false, scrollWheelZoom: false, trackResize: false, minZoom: TOWN_ZOOM };
    const { map } = createMap(container, region, options, (blank) => blank.setView(spot, STREET_ZOOM));
    others.forEach((other, index) => inertMarker(other, { html: letterBadge(index), className: 'pin', iconSize: [22, 22] }).addTo(map));
    marker.addTo(map);
    if (onPick) map.on('click', ({ latlng }) => onPick(latlng));
  }, { rootMargin: '100px' });
  watcher.observe(container);
  return { element: container, movePin: (/** @type {Point} */ point) => marker.setLatLng(point) };
}
