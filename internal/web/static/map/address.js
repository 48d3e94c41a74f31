// The page's address, which holds its filters and open spot in the query, and the map's view in the fragment. A browser
// never sends the fragment, and the view can be exactly where its user stands.

/** Whether this is the read-only map that other sites may frame. */
export const isEmbedded = location.pathname === '/embed';

/** The parameters that the page was opened with. */
export const linkedParams = new URLSearchParams(location.search);

const address = new URL(location.href);

/** The view in the address, written as on openstreetmap.org: #map=ZOOM/LAT/LNG. */
export function linkedView() {
  const [zoom, lat, lng] = /^#map=([\d.]+)\/(-?[\d.]+)\/(-?[\d.]+)$/.exec(location.hash)?.slice(1).map(Number) ?? [];
  return Number.isFinite(zoom + lat + lng) ? { center: { lat, lng }, zoom } : undefined;
}

/** @param {Record<string, string | number | undefined>} params empty values are removed */
export function setParams(params) {
  for (const [name, value] of Object.entries(params)) {
    if (value) address.searchParams.set(name, String(value));
    else address.searchParams.delete(name);
  }
  writeAddress();
}

/** @type {(center: Point, zoom: number) => void} */
export function setLinkedView({ lat, lng }, zoom) {
  address.hash = `map=${Math.round(zoom)}/${lat.toFixed(4)}/${lng.toFixed(4)}`;
  writeAddress();
}

/** The page marks its own entries in the history, to tell them from one that a link to another view has made. */
export function writeAddress() {
  if (!history.state || address.href !== location.href) history.replaceState(history.state ?? 'map', '', address.href);
}

/** Adds the one extra entry to the history that lets a phone's back button step through the sheet's views. */
export function catchBackButton() {
  // A frame shares its history with the page around it.
  if (history.state !== 'sheet' && !isEmbedded) history.pushState('sheet', '');
}
