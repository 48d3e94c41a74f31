// The announced spots that still lie ahead, as the alarm and the warnings screen list them.

import { el, fill } from '../shared/dom.js';
import { distance } from '../shared/format.js';
import { spotPin } from '../shared/spot.js';
import { text } from '../shared/text.js';
import { showSpot } from './details.js';
import { listRow, titleOf } from './spot-row.js';
import { words } from './warn-text.js';

/** @typedef {import('./warn-alarms.js').Sighting<import('./warn-spots.js').Danger>} Sighting */

/** Nearer than this, a phone cannot tell the direction. */
const HERE_METERS = 15;
const SIDES = /** @type {const} */ (['ahead', 'right', 'behind', 'left']);
/** For someone who has not moved yet. */
const COMPASS = /** @type {const} */ (['north', 'northEast', 'east', 'southEast', 'south', 'southWest', 'west', 'northWest']);

/** @param {Sighting} sighting */
function whereabouts({ meters, bearing, turn }) {
  if (meters < HERE_METERS) return words.here;
  const [directions, degrees] = turn === undefined ? [COMPASS, bearing] : [SIDES, turn];
  const direction = directions[Math.round((degrees / 360) * directions.length) % directions.length];
  return words.directions[direction]({ distance: distance(meters) });
}

/**
 * A list that follows the traveller. Its rows stay in the page while only their distances change, so that a tap or the
 * keyboard's focus is not lost with each position.
 * @param {number} limit
 */
export function sightingList(limit) {
  const element = el('ul', { class: 'rows' });
  let listed = '';

  /** @param {Sighting[]} sightings */
  function update(sightings) {
    const shown = sightings.slice(0, limit);
    const contents = JSON.stringify(shown.map(({ danger }) => [danger.id, danger.title, danger.severity]));
    if (contents !== listed) {
      listed = contents;
      fill(element, shown.map(({ danger }) => listRow(spotPin(danger), titleOf(danger), '', () => showSpot(danger.id))));
    }
    element.querySelectorAll('small').forEach((detail, i) => {
      const { severity, time_of_day: time } = shown[i].danger;
      detail.textContent = [whereabouts(shown[i]), words.severity({ severity }), time !== 'any' && text.times[time]].filter(Boolean).join(' · ');
    });
  }
  return { element, update };
}
