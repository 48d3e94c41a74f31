// What this server maps.

import { api, asApiError } from '../shared/api.js';
import { setCategories } from '../shared/categories.js';
import { load, save } from '../shared/storage.js';
import { isEmbedded, linkedView } from './address.js';

/** How long the page waits for a reply that it can do without. */
const TIMEOUT_MS = { returning: 1500, first: 4000 };
const SAMPLE = 24;

/** @type {Region} */
export let region = load('region');
/** @type {L.LatLngTuple[] | undefined} The corners of the area where most spots are, for a first visit. */
export let busiestArea;

/** Fetches the region again, since its categories can change while the page is open. */
export async function refreshRegion() {
  region = await api('/api/region');
  setCategories(region.category_details);
  save('region', region);
  return region;
}

/** Falls back on the last visit's copy, so that the emergency numbers and the report form need no signal. */
export async function loadRegion() {
  const usable = region?.category_details; // A copy from an older server lacks these.
  if (usable) setCategories(region.category_details);
  const timeout = new Promise((resolve) => setTimeout(resolve, usable ? TIMEOUT_MS.returning : TIMEOUT_MS.first));
  await Promise.all([
    usable ? Promise.race([refreshRegion().catch(asApiError), timeout]) : refreshRegion(),
    linkedView() || (!isEmbedded && load('view')) || Promise.race([findBusiestArea().catch(asApiError), timeout]),
  ]);
}

/** Takes the middle two thirds of the most severe spots, so that a few far ones do not shrink a city to a dot. */
async function findBusiestArea() {
  /** @type {Reply<'listSpots'>} */
  const { spots } = await api('/api/spots', { query: { active: 1, limit: SAMPLE } });
  if (spots.length < SAMPLE) return;
  const [lats, lngs] = [spots.map((spot) => spot.lat), spots.map((spot) => spot.lng)].map((degrees) => degrees.sort((a, b) => a - b));
  busiestArea = [SAMPLE / 6, SAMPLE - 1 - SAMPLE / 6].map((rank) => [lats[rank], lngs[rank]]);
}
