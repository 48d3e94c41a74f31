// A Leaflet map of the region, on the server's choice of base map.

import { el, outsideLink } from './dom.js';

export const MAX_ZOOM = 19;

/** @param {Region} region */
export function regionBounds({ bounds: [west, south, east, north] }) {
  return L.latLngBounds([south, west], [north, east]);
}

/**
 * The container must be in the page.
 * @param {HTMLElement} container
 * @param {Region} region
 * @param {L.MapOptions} options
 * @param {(map: L.Map) => void} setView sets the first view
 */
export function createMap(container, region, options, setView) {
  const animate = !matchMedia('(prefers-reduced-motion: reduce)').matches;
  const map = L.map(container, {
    minZoom: 3,
    maxZoom: MAX_ZOOM,
    maxBounds: regionBounds(region).pad(1),
    zoomAnimation: animate,
    fadeAnimation: animate,
    ...options,
  });
  setView(map);
  map.attributionControl.setPrefix(false);
  const resizes = new ResizeObserver(() => map.invalidateSize());
  resizes.observe(container);
  map.on('unload', () => resizes.disconnect());

  // Tiles load once the map comes to rest: the public servers forbid fetching ones that nobody looks at.
  const tiles = L.tileLayer(region.basemap.url, {
    attribution: credit(region.basemap.attribution).innerHTML,
    maxZoom: MAX_ZOOM,
    updateWhenIdle: true,
    updateWhenZooming: false,
  }).addTo(map);
  return { map, tiles };
}

/**
 * A marker that takes no taps.
 * @type {(point: L.LatLngExpression, icon: L.DivIconOptions, zIndexOffset?: number) => L.Marker}
 */
export const inertMarker = (point, icon, zIndexOffset = 0) =>
  L.marker(point, { icon: L.divIcon({ className: '', iconSize: [0, 0], ...icon }), interactive: false, keyboard: false, zIndexOffset });

/**
 * Map providers give their credit as HTML. Only its words and links are kept.
 * @param {string} html
 */
function credit(html) {
  const { childNodes } = new DOMParser().parseFromString(html, 'text/html').body;
  return el('span', {}, Array.from(childNodes, (node) =>
    (node instanceof HTMLAnchorElement ? outsideLink(node.href, node.text) : node.textContent)));
}
