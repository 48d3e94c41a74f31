// What this server maps.

import { api } from '../shared/api.js';
import { load, save } from '../shared/storage.js';

const PATIENCE_MS = 4000;

/** @type {Region} */
export let region = load('region');

/** Falls back on the last visit's copy, so that the emergency numbers and the report form need no signal. */
export async function loadRegion() {
  const fresh = api('/api/region').then((reply) => save('region', (region = reply)));
  await (region ? Promise.race([fresh.catch(() => {}), new Promise((giveUp) => setTimeout(giveUp, PATIENCE_MS))]) : fresh);
}
