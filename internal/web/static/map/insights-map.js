// What insights draw on the map: the area that they count, and its hotspots by rank.

import { button, el } from '../shared/dom.js';
import { hotspotCircle } from './hotspot.js';
import { words } from './insights-text.js';
import { bboxOf, map, showAll } from './map.js';
import { markerButton } from './markers.js';

/**
 * Lets the visitor count the whole region, or what the map shows. The area then stays as it is while the map moves.
 * @param {L.LayerGroup} layer which gets the area's outline
 * @param {() => void} onChange
 * @param {L.LatLngBounds} [area] to start with
 */
export function areaChoice(layer, onChange, area) {
  const outline = L.rectangle([[0, 0], [0, 0]], { className: 'area-outline', fill: false, weight: 2, dashArray: '6 6', interactive: false });
  const [whole, inView] = [button(words.wholeRegion, () => set(undefined), 'small wide'), button(words.areaInView, () => set(map.getBounds()), 'small wide')];
  let place = '';

  function draw() {
    whole.setAttribute('aria-pressed', String(!area));
    inView.setAttribute('aria-pressed', String(Boolean(area)));
    if (area) outline.setBounds(area).addTo(layer);
    else layer.removeLayer(outline);
  }

  /**
   * @param {L.LatLngBounds | undefined} bounds
   * @param {string} name of the place in its middle, if any
   */
  function set(bounds, name = '') {
    [area, place] = [bounds, name];
    draw();
    onChange();
  }

  draw();
  const element = el('div', { class: 'row', role: 'group', 'aria-label': words.area }, whole, inView);
  return { element, set, place: () => place, bounds: () => area, bbox: () => (area ? bboxOf(area) : '') };
}

/** @type {(rank: number, severity: number) => HTMLElement} */
export const rankBadge = (rank, severity) => el('i', { class: `mark rank severity-${severity}` }, rank);

/** @type {(layer: L.LayerGroup, hotspots: Hotspot[], open: (hotspot: Hotspot) => void) => void} */
export function drawHotspots(layer, hotspots, open) {
  layer.clearLayers();
  hotspots.forEach((hotspot, i) => {
    hotspotCircle(hotspot).addTo(layer);
    markerButton(hotspot, rankBadge(i + 1, hotspot.max_severity), words.rankedHotspot({ rank: i + 1, name: hotspot.name }), () => open(hotspot), { zIndexOffset: -1000 * i }).addTo(layer);
  });
}

/** @type {(area: L.LatLngBounds | undefined, hotspots: Hotspot[]) => void} */
export function bringIntoView(area, hotspots) {
  if (area) map.invalidateSize().fitBounds(area, { animate: false });
  else if (hotspots.length) showAll(hotspots);
}
