// A route's directions, turn by turn.

import { el } from '../shared/dom.js';
import { distance } from '../shared/format.js';
import { goTo, map, staticMarker } from './map.js';
import { words } from './route-text.js';
import { listRow } from './spot-row.js';

/** @typedef {NonNullable<Route['steps']>[number]} Step */

/** @type {Record<string, number>} degrees to the right, by OSRM's modifier */
const ANGLES = { 'slight right': 45, right: 90, 'sharp right': 135, uturn: 180, 'sharp left': -135, left: -90, 'slight left': -45 };

/**
 * An outside router may name a kind of manoeuvre that has no sentence here. Its direction still says what to do.
 * @param {Step} step
 * @param {Step | undefined} previous
 */
function instruction({ mode, maneuver: { type, modifier = 'straight', exit } }, previous) {
  const { maneuvers } = words;
  if (type === 'depart') return maneuvers.depart;
  if (type === 'arrive') return maneuvers.arrive;
  if (mode === 'ferry' && previous?.mode !== 'ferry') return maneuvers.boardFerry;
  if (mode !== 'ferry' && previous?.mode === 'ferry') return maneuvers.leaveFerry;
  if (type === 'roundabout' || type === 'rotary') return exit ? maneuvers.roundaboutExit({ exit }) : maneuvers.roundabout;
  if (type === 'merge') return maneuvers.merge;
  const turn = (/** @type {string} */ name) => words.turns[/** @type {keyof typeof words.turns} */ (name.replace(/ /g, '_'))];
  return turn(`${type} ${modifier.split(' ').pop()}`) ?? turn(modifier) ?? words.turns.straight;
}

/**
 * @param {Step[]} steps
 * @returns {View}
 */
export function stepsView(steps) {
  const marker = staticMarker([0, 0], 'turn');

  /** @type {(step: Step, i: number) => HTMLElement} */
  function row(step, i) {
    const { type, modifier = '', location: [lng, lat] } = step.maneuver;
    const end = { depart: words.start, arrive: words.end }[String(type)];
    const arrow = el('i', { class: 'arrow', 'aria-hidden': 'true' }, end ?? '↑');
    if (!end) arrow.style.transform = `rotate(${ANGLES[modifier] ?? 0}deg)`;
    const show = () => {
      marker.setLatLng({ lat, lng }).addTo(map);
      goTo({ lat, lng }, 17);
    };
    return listRow(arrow, instruction(step, steps[i - 1]), el('bdi', {}, step.name), show, step.distance > 0 && distance(step.distance));
  }

  return { title: words.steps, size: 'half', expandable: true, body: el('ol', { class: 'rows' }, steps.map(row)), onClose: () => marker.remove() };
}
