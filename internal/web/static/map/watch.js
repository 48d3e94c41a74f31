// "Watch this area": a notification when a danger is reported there, or a feed where push cannot work. This module is
// loaded on demand.

import { api, asApiError } from '../shared/api.js';
import { categoryLabels, severityLabels } from '../shared/categories.js';
import { button, el, field, fill, oneAtATime, select } from '../shared/dom.js';
import { distance } from '../shared/format.js';
import { messages } from '../shared/i18n.js';
import { showNotice } from '../shared/notice.js';
import { canPush, currentSubscription, needsHomeScreen, subscribe } from '../shared/push.js';
import { load, save } from '../shared/storage.js';
import { text } from '../shared/text.js';
import { coarse, setChip, showAll, showUntil } from './map.js';
import { region } from './region.js';
import { push } from './sheet.js';

/** @type {Words<typeof import('../../../../locales/en/watch.json')>} */
const words = messages('watch');
const MAX_AREAS = 5;
const RADII_METERS = [1000, 2000, 5000];
/** The server keeps cells of 0.01 degrees, so it needs a line no finer than this. */
const LINE_TOLERANCE_DEGREES = 0.001;

/** @typedef {{lat: number, lng: number, radius_m: number} | {line: Point[]}} Area */

/**
 * This device's watch. The server keeps only cells, so the areas and their names are kept here.
 * @typedef {object} Watch
 * @property {{name: string, area: Area}[]} places
 * @property {{min_severity: number, categories: string[], lone_reports: boolean}} options
 * @property {{id: number, token: string, endpoint?: string}} [server]
 */

/** @returns {Watch} */
const savedWatch = () => load('watch') ?? { places: [], options: { min_severity: 1, categories: [], lone_reports: false } };

/** @param {Point} point about 100 m is all that the server is told */
const rounded = ({ lat, lng }) => ({ lat: Number(lat.toFixed(3)), lng: Number(lng.toFixed(3)) });

/** @param {Point[]} line */
function simplified(line) {
  return L.LineUtil.simplify(line.map(({ lat, lng }) => L.point(lng, lat)), LINE_TOLERANCE_DEGREES).map(({ x, y }) => rounded({ lat: y, lng: x }));
}

/** @param {Area} area */
const boundsOf = (area) => ('line' in area ? L.latLngBounds(area.line).pad(0.1) : L.latLng(area).toBounds(2 * area.radius_m));

/**
 * Calls the API for the watch that the server has. It gives false if there is none, or it has ended.
 * @param {Watch} watch
 * @param {string} method
 * @param {unknown} [body]
 */
async function callWatch({ server }, method, body) {
  if (!server) return false;
  return api(`/api/watches/${server.id}`, { method, body, headers: { Authorization: `Bearer ${server.token}` } }).then(() => true, (error) => {
    if (asApiError(error).status !== 404) throw error;
    return false;
  });
}

/**
 * Makes the server's watch match this one, and then saves it on the device.
 * @param {Watch} watch
 * @param {PushSubscriptionJSON | null} subscription without one, the server can keep no watch
 */
async function store(watch, subscription) {
  if (!subscription || !watch.places.length) {
    await callWatch(watch, 'DELETE');
    save('watch', watch.places.length ? { ...watch, server: undefined } : null);
  } else {
    const body = { subscription, areas: watch.places.map(({ area }) => area), ...watch.options };
    const created = !(await callWatch(watch, 'PUT', body)) && await api('/api/watches', { method: 'POST', body });
    const server = created ? { id: created.watch.id, token: created.token } : watch.server;
    save('watch', { ...watch, server: { ...server, endpoint: subscription.endpoint } });
  }
  showIfStopped(subscription);
}

/** @param {PushSubscriptionJSON | null} subscription */
const showIfStopped = (subscription) => setChip('watch', !subscription && Boolean(load('watch')) && words.stopped, () => push(watchView()));

/** Tells the server of this visit, and mends a watch that has ended or whose subscription has changed. */
export async function renew() {
  if (!region.push_key) return;
  const watch = savedWatch();
  const subscription = await currentSubscription();
  if (!subscription) return showIfStopped(null);
  try {
    if (subscription.endpoint !== watch.server?.endpoint || !(await callWatch(watch, 'GET'))) await store(watch, subscription);
  } catch (error) {
    asApiError(error); // The next visit tries again.
  }
}

/**
 * @param {import('./watch-button.js').Target} [target] without one, the screen only lists what is watched
 * @returns {View}
 */
export function watchView(target) {
  const radius = select('radius', Object.fromEntries(RADII_METERS.map((meters) => [meters, distance(meters)])), '2000');
  const outline = L.layerGroup();
  const feed = el('a', { class: 'button' }, words.feed);
  let name = target?.name ?? (!target || target.line ? words.unnamedRoute : words.unnamedArea({ coordinates: coarse(target.center, 2) }));
  if (target && !target.line && !target.name && region.places_built_in) {
    api('/api/place', { query: { at: coarse(target.center, 3) } }).then((place) => { name = place.area ?? name; }, asApiError);
  }

  /** @type {() => Area | undefined} */
  const chosenArea = () => target && (target.line ? { line: simplified(target.line) } : { ...rounded(target.center), radius_m: Number(radius.value) });

  function drawArea() {
    const area = chosenArea();
    if (!area) return;
    const bounds = boundsOf(area);
    feed.href = `/api/feed.atom?bbox=${[bounds.getWest(), bounds.getSouth(), bounds.getEast(), bounds.getNorth()].map((degrees) => degrees.toFixed(3))}`;
    if ('line' in area) return;
    outline.clearLayers().addLayer(L.circle(area, { radius: area.radius_m, className: 'rough-area', interactive: false }));
    showAll([bounds.getSouthWest(), bounds.getNorthEast()]);
  }
  radius.addEventListener('change', drawArea);

  const whyNoPush = !region.push_key ? words.pushOff : needsHomeScreen() ? words.homeScreen : !canPush() && words.noPush;
  const radiusField = target && !target.line && field(words.radius, radius);
  const newPlace = () => {
    const area = chosenArea();
    return area && { name, area };
  };
  return {
    title: target ? text.watch[target.line ? 'route' : 'area'] : words.watched,
    size: 'half',
    movesMap: true,
    body: el('div', { class: 'stack' }, whyNoPush
      ? [el('p', { class: 'callout' }, whyNoPush), radiusField, feed]
      : [el('p', { class: 'muted' }, words.promise, ' ', words.privacy), radiusField, ...pushControls(newPlace)]),
    onShow(hidden) {
      showUntil(outline, hidden);
      drawArea();
    },
  };
}

/**
 * The server's objections name its fields and settings, which visitors do not know.
 * @param {Error & {body?: Schemas['Error']}} error
 */
function explain({ message, body }) {
  const name = body?.issues?.[0]?.path[0];
  return name === 'areas' ? words.tooLarge : name === 'subscription' ? words.unknownService : message;
}

/**
 * The button that starts the notifications, their options, and the list of what is watched already.
 * @param {() => Watch['places'][number] | undefined} newPlace
 */
function pushControls(newPlace) {
  const { options } = savedWatch();
  const severities = Object.entries(severityLabels()).map(([severity, label]) => [severity, severity === '1' ? words.anySeverity : words.atLeast({ severity: label })]);
  /** @type {(name: string, value: string, label: string, checked: boolean) => HTMLElement} */
  const checkbox = (name, value, label, checked) => el('label', { class: 'check' }, el('input', { type: 'checkbox', name, value, checked }), label);
  const form = el('form', { class: 'stack' },
    field(words.severity, select('min_severity', Object.fromEntries(severities), String(options.min_severity))),
    checkbox('lone_reports', '1', words.loneReports, options.lone_reports),
    el('fieldset', {}, el('legend', {}, words.categories),
      Object.entries(categoryLabels()).map(([id, label]) => checkbox('categories', id, label, options.categories.includes(id)))),
    button(words.save, oneAtATime(start)));
  const problem = el('p', { class: 'callout bad', role: 'alert' });
  const list = el('div', { class: 'stack' });
  const startButton = button(newPlace() ? words.start : words.restart, oneAtATime(start), 'primary sticky');

  /** @type {(change: Partial<Watch>, subscription: Promise<PushSubscriptionJSON | null>, done: string) => Promise<void>} */
  async function change(changed, subscription, done) {
    problem.textContent = '';
    try {
      await store({ ...savedWatch(), ...changed }, await subscription);
      showNotice(done);
    } catch (error) {
      problem.textContent = explain(/** @type {Error} */ (error));
      problem.scrollIntoView({ block: 'nearest' });
    }
    drawList();
  }

  /** @returns {Promise<void>} */
  async function start() {
    const place = newPlace();
    const others = savedWatch().places.filter(({ area }) => JSON.stringify(area) !== JSON.stringify(place?.area));
    if (place && others.length >= MAX_AREAS) {
      problem.textContent = words.tooMany({ max: MAX_AREAS });
      return;
    }
    const chosen = new FormData(form);
    await change({
      places: place ? [...others, place] : others,
      options: { min_severity: Number(chosen.get('min_severity')), categories: chosen.getAll('categories').map(String), lone_reports: chosen.has('lone_reports') },
    }, subscribe(region.push_key ?? ''), words.started);
  }

  function drawList() {
    const { places } = savedWatch();
    const stop = (/** @type {number} */ index) => change({ places: places.filter((_, i) => i !== index) }, currentSubscription(), words.removed);
    fill(list, places.length > 0 && el('h3', {}, words.watched), places.map(({ name }, i) =>
      el('div', { class: 'row watched' }, el('span', { dir: 'auto' }, name), button(words.stop, oneAtATime(() => stop(i)), 'small'))));
  }
  drawList();

  return [problem, startButton, list, el('details', {}, el('summary', {}, words.options), form)];
}
