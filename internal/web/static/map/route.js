// Checking a trip: its alternatives on the map, safest first, each with its dangers.

import { api, asApiError } from '../shared/api.js';
import { el, field, fill, oneAtATime, select } from '../shared/dom.js';
import { distance, duration, moment } from '../shared/format.js';
import { iconButton } from '../shared/icons.js';
import { showError } from '../shared/notice.js';
import { text } from '../shared/text.js';
import { showSpot, spotRow } from './details.js';
import { locate, map, ornament } from './map.js';
import { hideMarks, spotMark } from './marks.js';
import { pinView } from './pin.js';
import { region } from './region.js';
import { searchBox } from './search.js';
import { back, push } from './sheet.js';
import { words } from './route-text.js';

/** @typedef {Schemas['Route']} Route */

const from = tripEnd(words.from, words.pickFrom);
const to = tripEnd(words.to, words.pickTo);
from.element.lastChild?.before(iconButton('locate', words.fromHere, oneAtATime(() => locate().then(({ at }) => from.set(at, words.here), showError))));

const modes = Object.entries(words.modes).filter(([mode]) => region.route_modes.some((known) => known === mode));
const problem = el('p', { class: 'callout bad', role: 'alert' });
const form = el('form', { class: 'stack', onsubmit: oneAtATime(check) },
  from.element,
  to.element,
  el('div', { class: 'pairs' },
    field(words.mode, select('mode', Object.fromEntries(modes))),
    field(words.when, select('when', { '': text.times.any, day: text.times.day, night: text.times.night }))),
  problem,
  el('button', { class: 'button primary' }, words.check));

/** @returns {import('./sheet.js').View} */
export const view = () => ({ title: words.title, tab: 'route', body: modes.length ? form : el('p', { class: 'callout' }, words.noRouter) });

/**
 * @param {string} label
 * @param {string} pickLabel
 */
function tripEnd(label, pickLabel) {
  /** @type {Point | null} */
  let point = null;
  const box = searchBox(label, words.hint, (found) => { point = found; });
  box.input.addEventListener('input', () => { point = null; });

  /** @type {(at: Point, name: string) => void} */
  function set(at, name) {
    point = at;
    problem.textContent = '';
    box.input.value = name;
  }
  const pick = () => push(pinView(pickLabel, (at) => {
    set(at, words.pinned);
    back();
  }));
  const element = el('div', { class: 'trip-end' }, el('b', { 'aria-hidden': 'true' }, label), box.element, iconButton('pin', pickLabel, pick));
  return { element, set, point: () => point };
}

/** @returns {Promise<void>} */
async function check() {
  const [start, end] = [from.point(), to.point()];
  problem.textContent = start && end ? '' : words.needEnds;
  if (!start || !end) return;
  try {
    const choices = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
    const reply = await api('/api/route', { query: { ...choices, from: `${start.lat},${start.lng}`, to: `${end.lat},${end.lng}` } });
    if (form.isConnected) push(resultsView(reply, start, end));
  } catch (error) {
    problem.textContent = asApiError(error).message;
  }
}

/**
 * @param {Reply<'findRoutes'>} reply
 * @param {Point} start
 * @param {Point} end
 * @returns {import('./sheet.js').View}
 */
function resultsView({ routes, stale, as_of: asOf, bufferMeters, attribution }, start, end) {
  const drawing = L.layerGroup().addTo(map);
  const dangers = el('ul', { class: 'rows', 'aria-label': words.onTheWay });
  const cards = routes.map((route) => el('button', { type: 'button', class: 'card route', onclick: () => choose(route) }, summary(route, routes)));

  /** @param {Route} chosen */
  function choose(chosen) {
    cards.forEach((card, i) => card.setAttribute('aria-pressed', String(routes[i] === chosen)));
    fill(dangers, chosen.dangers.map(({ spot, along }) => spotRow(spot, () => showSpot(spot.id), words.along(distance(along)))));
    drawing.clearLayers();
    for (const route of [...routes.filter((other) => other !== chosen), chosen]) {
      L.polyline(route.line, { className: 'casing', weight: 10 }).on('click', () => choose(route)).addTo(drawing);
      L.polyline(route.line, { className: route === chosen ? 'way chosen' : 'way', weight: 6, interactive: false }).addTo(drawing);
    }
    const spots = new Map(routes.flatMap((route) => route.dangers.map(({ spot }) => [spot.id, spot])));
    for (const spot of spots.values()) spotMark(spot, spot, () => showSpot(spot.id)).addTo(drawing);
    drawing.addLayer(ornament(start, 'end', words.start)).addLayer(ornament(end, 'end', words.end));
  }
  choose(routes[0]);
  hideMarks(true);

  return {
    title: words.results,
    size: 'half',
    body: el('div', { class: 'stack' },
      stale && el('p', { class: 'callout warn' }, words.stale(moment(asOf))),
      el('div', { class: 'routes' }, cards),
      dangers,
      el('p', { class: 'muted' }, words.caution(distance(bufferMeters)), ' ', attribution)),
    onShow() {
      const all = L.latLngBounds([start, end, ...routes.flatMap((route) => route.line)]);
      map.invalidateSize().fitBounds(all, { paddingTopLeft: [24, 110], paddingBottomRight: [64, 30], animate: false });
    },
    onClose() {
      drawing.remove();
      hideMarks(false);
    },
  };
}

/**
 * @param {Route} route
 * @param {Route[]} all safest first
 */
function summary(route, all) {
  const several = all.length > 1;
  return [
    el('span', { class: 'row' },
      el('b', {}, duration(route.duration)), el('small', {}, distance(route.distance)),
      several && route === all[0] && el('span', { class: 'tag good' }, words.safest),
      several && all.every((other) => other.duration >= route.duration) && el('span', { class: 'tag' }, words.quickest),
      route.avoids && el('span', { class: 'tag' }, words.detour)),
    el('small', {}, words.dangers(route.dangers.length, route.exposure ?? route.risk)),
  ];
}
