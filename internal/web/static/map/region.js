// What this server maps.

import { api, asApiError } from '../shared/api.js';
import { load, save } from '../shared/storage.js';

const PATIENCE_MS = 4000;
const SAMPLE = 24;

/** @type {Region} */
export let region = load('region');
/** @type {L.LatLngTuple[] | undefined} where most spots are, for a first visit */
export let busiest;

/** Falls back on the last visit's copy, so that the emergency numbers and the report form need no signal. */
export async function loadRegion() {
  const fresh = api('/api/region').then((reply) => save('region', (region = reply)));
  const patience = new Promise((giveUp) => setTimeout(giveUp, PATIENCE_MS));
  await Promise.all([
    region ? Promise.race([fresh.catch(asApiError), patience]) : fresh,
    load('view') ?? Promise.race([findBusiest().catch(asApiError), patience]),
  ]);
}

/** Boxes the middle two thirds of the gravest spots, so that a few far ones do not shrink a city to a dot. */
async function findBusiest() {
  /** @type {Reply<'listSpots'>} */
  const { spots } = await api('/api/spots', { query: { limit: SAMPLE } });
  if (spots.length < SAMPLE) return;
  const [lats, lngs] = [spots.map((spot) => spot.lat), spots.map((spot) => spot.lng)].map((degrees) => degrees.sort((a, b) => a - b));
  busiest = [SAMPLE / 6, SAMPLE - 1 - SAMPLE / 6].map((rank) => [lats[rank], lngs[rank]]);
}
