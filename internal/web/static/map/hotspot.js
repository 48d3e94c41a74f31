// A hotspot as a row, as a mark and as the list of its spots. Routes and insights both show them.

import { api } from '../shared/api.js';
import { button, el, fill } from '../shared/dom.js';
import { distance, shortCount } from '../shared/format.js';
import { spotPin } from '../shared/spot.js';
import { showSpot } from './details.js';
import { goTo, map } from './map.js';
import { markerButton } from './markers.js';
import { loadInto, push, replace, topView } from './sheet.js';
import { listRow, spotRow } from './spot-row.js';
import { travelWords } from './travel-text.js';

/** @typedef {Point & {name: string, count: number, max_severity: number}} Group a ranked hotspot, or one along a route */

const HOTSPOT_METERS = 150;
const PAGE = 50;

const words = travelWords.hotspot;

/** @param {Group} hotspot */
export const hotspotSummary = ({ count, max_severity: severity }) => words.summary({ count, severity });

/** @type {(hotspot: Group, onclick: () => void, aside: string) => HTMLElement} */
export const hotspotRow = (hotspot, onclick, aside) =>
  listRow(spotPin({ severity: hotspot.max_severity }), words.named({ name: hotspot.name }), hotspotSummary(hotspot), onclick, aside);

/** @type {(hotspot: Group, onclick: () => void) => L.Marker} */
export function hotspotMarker(hotspot, onclick) {
  const face = el('span', { class: `mark cluster on-route severity-${hotspot.max_severity}` }, shortCount(hotspot.count));
  return markerButton(hotspot, face, words.marker({ name: hotspot.name, summary: hotspotSummary(hotspot) }), onclick, { zIndexOffset: hotspot.max_severity * 100 });
}

/** @param {Point} center */
export const hotspotCircle = (center) => L.circle(center, { radius: HOTSPOT_METERS, color: '#cf3327', weight: 1, interactive: false });

/**
 * Lists the spots in a hotspot's circle, gravest first.
 * @param {Point & {name: string}} hotspot
 * @param {Record<string, string | number>} filters
 */
export function showHotspot({ lat, lng, name }, filters) {
  const circle = hotspotCircle({ lat, lng }).addTo(map);
  const body = el('div', { class: 'stack' });

  loadInto(body, async () => {
    /** @type {Reply<'listSpots'>} */
    const { spots } = await api('/api/spots', { query: { ...filters, near: `${lat},${lng}`, radius: HOTSPOT_METERS } });
    spots.sort((a, b) => b.severity - a.severity || b.id - a.id);
    const rows = el('ul', { class: 'rows' });
    const more = button(words.more, showMore);
    function showMore() {
      rows.append(...spots.splice(0, PAGE).map((spot) => spotRow(spot, () => showSpot(spot.id))));
      more.hidden = !spots.length;
    }
    fill(body, el('h3', { dir: 'auto' }, name), el('p', { class: 'muted' }, words.within({ count: spots.length, distance: distance(HOTSPOT_METERS) })), rows, more);
    showMore();
  });

  const show = topView()?.title === words.title ? replace : push;
  show({ title: words.title, size: 'half', body, onShow: () => goTo({ lat, lng }, 16), onClose: () => circle.remove() });
}
