// The form that asks for a trip.

import { api } from '../shared/api.js';
import { el, field, oneAtATime, select } from '../shared/dom.js';
import { iconButton } from '../shared/icons.js';
import { showError } from '../shared/notice.js';
import { text } from '../shared/text.js';
import { locate } from './map.js';
import { pinView } from './pin.js';
import { region } from './region.js';
import { resultsView } from './route-results.js';
import { words } from './route-text.js';
import { searchBox } from './search.js';
import { back, push } from './sheet.js';
import { modeLabels } from './travel-text.js';

/** Up to this many spots on a route are listed one by one. More are gathered into hotspots. */
const FEW_SPOTS = 12;

const from = tripEnd(words.from, words.pickFrom);
const to = tripEnd(words.to, words.pickTo);
from.element.lastChild?.before(iconButton('locate', words.fromHere, oneAtATime(startHere)));

const modes = Object.entries(modeLabels).filter(([mode]) => region.route_modes.some((known) => known === mode));
const problem = el('p', { class: 'callout bad', role: 'alert' });
const form = el('form', { class: 'stack', onsubmit: oneAtATime(check) },
  from.element,
  to.element,
  el('div', { class: 'pairs' },
    field(words.mode, select('mode', Object.fromEntries(modes))),
    field(words.when, select('when', { '': text.times.any, day: text.times.day, night: text.times.night }))),
  problem,
  el('button', { class: 'button primary' }, words.check));

/** @returns {View} */
export const view = () => ({ title: words.title, tab: 'route', body: modes.length ? form : el('p', { class: 'callout' }, words.noRouter) });

/** @typedef {() => Point | Promise<Point>} Finder gives an end's position at the time of the check */

/**
 * @param {string} label
 * @param {string} pickLabel
 */
function tripEnd(label, pickLabel) {
  /** @type {Finder | null} */
  let find = null;
  const box = searchBox(label, words.hint, (found) => { find = () => found; });
  box.input.addEventListener('input', () => { find = null; });

  /** @type {(finder: Finder, name: string) => void} */
  function set(finder, name) {
    find = finder;
    problem.textContent = '';
    box.input.value = name;
  }
  const pick = () => push(pinView(pickLabel, (at) => {
    set(() => at, words.pinned);
    back();
  }));
  const element = el('div', { class: 'trip-end' }, el('b', { 'aria-hidden': 'true' }, label), box.element, iconButton('pin', pickLabel, pick));
  return { element, set, name: () => box.input.value, find: () => find?.() };
}

/** Each check locates the traveller again. Doing it now as well brings up the browser's question, or its refusal. */
function startHere() {
  from.set(async () => (await locate()).at, words.here);
  return locate().catch(showError);
}

/** @returns {Promise<void>} */
async function check() {
  problem.textContent = '';
  try {
    const [start, end] = await Promise.all([from.find(), to.find()]);
    if (!start || !end) throw new Error(words.needEnds);
    const choices = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
    const query = { ...choices, from: `${start.lat},${start.lng}`, to: `${end.lat},${end.lng}` };
    const reply = await findRoutes(query);
    if (form.isConnected) push(resultsView({ start, end, name: words.trip({ from: from.name(), to: to.name() }), query }, reply, () => findRoutes(query)));
  } catch (error) {
    problem.textContent = /** @type {Error} */ (error).message;
  }
}

/**
 * Asks for hotspots first, since a list of every spot along a city's roads can be a megabyte.
 * @param {Record<string, string>} trip
 * @returns {Promise<Reply<'findRoutes'>>}
 */
async function findRoutes(trip) {
  const query = { ...trip, steps: 1 };
  /** @type {Reply<'findRoutes'>} */
  const grouped = await api('/api/route', { query: { ...query, group: 1 } });
  const counts = grouped.routes.map(({ hotspots = [] }) => hotspots.map(({ count }) => count));
  const few = counts.every((each) => each.reduce((sum, n) => sum + n, 0) <= FEW_SPOTS);
  return few && counts.flat().some((n) => n > 1) ? api('/api/route', { query }).catch(() => grouped) : grouped;
}
