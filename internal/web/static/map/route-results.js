// A trip's routes, on the map and side by side, kept up to date while they are open.

import { asApiError, backOff, noAnswer, request } from '../shared/api.js';
import { button, el, fill } from '../shared/dom.js';
import { distance, duration, moment } from '../shared/format.js';
import { actionButton } from '../shared/notice.js';
import { showSpot } from './details.js';
import { hotspotMarker, hotspotRow, showHotspot } from './hotspot.js';
import { onChanges, throttle } from './live.js';
import { map, showAll, staticMarker } from './map.js';
import { hideMarkers, spotMarker } from './markers.js';
import { exposureSentences, kindOf, scoreOf, stopsOn, tradeOff } from './route-compare.js';
import { stepsView } from './route-steps.js';
import { words } from './route-text.js';
import { saveFile } from './save-file.js';
import { push } from './sheet.js';
import { spotRow } from './spot-row.js';
import { watchButton } from './watch-button.js';

/** @typedef {import('./route-compare.js').Stop} Stop */
/** @typedef {{start: Point, end: Point, name: string, query: Record<string, string>}} Trip */

/** A shorter way between a trip's end and the road is not worth a mention. */
const GAP_METERS = 50;
/** `bufferMeters` leaves out the extra reach of a rough spot. */
const BUFFER_SLACK_METERS = 100;
/** A longer list of spots would bury the buttons, so they go above it. */
const SHORT_LIST = 5;
/** This keeps a busy map well inside a visitor's budget for routes. */
const REFRESH_GAP_MS = 10_000;

/**
 * @param {Trip} trip
 * @param {Reply<'findRoutes'>} reply
 * @param {() => Promise<Reply<'findRoutes'>>} askAgain
 * @returns {View}
 */
export function resultsView(trip, reply, askAgain) {
  const closed = new AbortController();
  const drawing = L.layerGroup().addTo(map);
  const news = el('div', { role: 'status', class: 'route-news' });
  const options = el('div', { class: 'route-options', role: 'group', 'aria-label': words.options });
  const details = el('div', { class: 'stack' });
  let chosen = reply.routes[0];
  let failures = 0;

  function draw() {
    fill(options, reply.routes.map((route) => option(route, reply.routes, () => choose(route))));
    choose(chosen);
  }

  /** @param {Route} route */
  function choose(route) {
    chosen = route;
    [...options.children].forEach((each, i) => each.setAttribute('aria-pressed', String(reply.routes[i] === chosen)));
    fill(details, describe(chosen, reply, trip));
    drawRoutes(drawing, reply.routes, chosen, trip, choose);
  }

  /** @type {(tone: string, message: string) => void} */
  const tell = (tone, message) => fill(news, message && el('p', { class: `callout ${tone}` }, message));

  const refresh = throttle(REFRESH_GAP_MS, async () => {
    if (closed.signal.aborted) return;
    try {
      const fresh = await askAgain();
      if (closed.signal.aborted) return;
      if (failures) tell('', '');
      failures = 0;
      if (outline(fresh) === outline(reply)) return;
      const same = fresh.routes.find((route) => JSON.stringify(route.line) === JSON.stringify(chosen.line));
      reply = fresh;
      chosen = same ?? fresh.routes[0];
      tell('warn', same ? words.updated : words.replaced);
      draw();
    } catch (error) {
      setTimeout(refresh, backOff(asApiError(error), ++failures));
      tell('warn', words.notUpdated);
    }
  });

  onChanges((changes) => {
    const meters = reply.bufferMeters + BUFFER_SLACK_METERS;
    // A removed spot comes without a position, so it may have been in any hotspot.
    const mayList = (/** @type {number} */ id) => reply.routes.flatMap(stopsOn).some(({ count, spot }) => count > 1 || spot.id === id);
    const isListedOrNear = (/** @type {Spot} */ spot) => reply.routes.some((route) =>
      stopsOn(route).some((stop) => stop.spot.id === spot.id) || isNear(spot, [trip.start, ...route.line, trip.end], meters));
    if (!changes || changes.removed.some(mayList) || changes.spots.some(isListedOrNear)) refresh();
  }, closed.signal);

  draw();
  hideMarkers(true);

  return {
    title: words.results,
    size: 'half',
    expandable: true,
    body: el('div', { class: 'stack route-results' }, news, options, details),
    onShow: () => showAll([trip.start, trip.end, ...reply.routes.flatMap((route) => route.line)]),
    onClose() {
      closed.abort();
      drawing.remove();
      hideMarkers(false);
    },
  };
}

/**
 * All that a traveller would see change. It leaves out weights, which fade from one reply to the next.
 * @param {Reply<'findRoutes'>} reply
 */
const outline = ({ routes, stale }) => JSON.stringify([stale, routes.map((route) =>
  [route.distance, scoreOf(route), stopsOn(route).map(({ count, spot }) => [count, spot.id, spot.title, spot.severity])])]);

/** @type {(point: Point, line: Point[], meters: number) => boolean} */
function isNear(point, line, meters) {
  const project = (/** @type {Point} */ at) => L.CRS.EPSG3857.project(L.latLng(at));
  const [target, corners] = [project(point), line.map(project)];
  const stretch = 1 / Math.cos((point.lat * Math.PI) / 180); // of the Mercator projection
  return corners.slice(1).some((corner, i) => L.LineUtil.pointToSegmentDistance(target, corners[i], corner) <= meters * stretch);
}

/** @type {(route: Route, routes: Route[], choose: () => void) => HTMLElement} */
function option(route, routes, choose) {
  const bar = el('span', { class: 'danger-bar' });
  bar.style.setProperty('--share', `${(100 * route.exposure) / (Math.max(...routes.map((each) => each.exposure)) || 1)}%`);
  return el('button', { type: 'button', class: 'card route', onclick: choose },
    el('span', { class: 'kind' }, words.kinds[kindOf(route, routes)]),
    el('b', {}, duration(route.duration)),
    el('small', {}, words.score({ score: scoreOf(route) })),
    bar);
}

/** @type {(route: Route, reply: Reply<'findRoutes'>, trip: Trip) => Child[]} */
function describe(route, { routes, stale, as_of: asOf, bufferMeters, attribution }, trip) {
  const { from, to } = route.gap_m;
  const warnings = [
    stale && words.stale({ time: moment(asOf) }),
    from >= GAP_METERS && words.gapFrom({ distance: distance(from) }),
    to >= GAP_METERS && words.gapTo({ distance: distance(to) }),
  ];
  const { steps } = route;
  const stops = el('ul', { class: 'rows', 'aria-label': words.onTheWay }, stopsOn(route).map(stopRow));
  const actions = el('div', { class: 'row' },
    steps && steps.length > 0 && button(words.steps, () => push(stepsView(steps)), 'small wide'),
    actionButton(words.gpx, () => downloadGpx(trip), 'small wide'),
    watchButton(() => ({ line: route.line, name: trip.name })));
  return [
    el('p', { class: 'route-summary', role: 'status' },
      el('b', {}, tradeOff(route, routes)), ' ', [words.way({ distance: distance(route.distance) }), ...exposureSentences(route)].join(' ')),
    ...warnings.map((warning) => warning && el('p', { class: 'callout warn' }, warning)),
    ...(stops.children.length > SHORT_LIST ? [actions, stops] : [stops, actions]),
    el('p', { class: 'muted' }, words.scoreMeaning, ' ', trip.query.when && words.otherTime),
    el('p', { class: 'muted' }, words.caution({ distance: distance(bufferMeters) }), ' ', attribution),
  ];
}

/** @param {Stop} stop */
const openStop = (stop) => (stop.count > 1 ? showHotspot(stop, { active: 1 }) : showSpot(stop.spot.id));

/** @param {Stop} stop */
function stopRow(stop) {
  const along = words.along({ distance: distance(stop.along) });
  return stop.count > 1 ? hotspotRow(stop, () => openStop(stop), along) : spotRow(stop.spot, () => openStop(stop), along);
}

/** @type {(drawing: L.LayerGroup, routes: Route[], chosen: Route, trip: Trip, choose: (route: Route) => void) => void} */
function drawRoutes(drawing, routes, chosen, { start, end }, choose) {
  drawing.clearLayers();
  const chosenLast = [...routes.filter((other) => other !== chosen), chosen];
  for (const route of chosenLast) {
    L.polyline(route.line, { className: 'casing', weight: 10 }).on('click', () => choose(route)).addTo(drawing);
    L.polyline(route.line, { className: route === chosen ? 'way chosen' : 'way', weight: 6, interactive: false }).addTo(drawing);
  }
  const gaps = [[start, chosen.line[0]], [chosen.line[chosen.line.length - 1], end]];
  L.polyline(gaps, { className: 'off-road', weight: 4, dashArray: '1 8', interactive: false }).addTo(drawing);

  // The other routes' spots show what the chosen one avoids. Their hotspots would bury the map.
  const stops = chosenLast.flatMap((route) => (route === chosen || stopsOn(route).every(({ count }) => count === 1) ? stopsOn(route) : []));
  for (const stop of new Map(stops.map((each) => [each.spot.id, each])).values()) {
    const open = () => openStop(stop);
    drawing.addLayer(stop.count > 1 ? hotspotMarker(stop, open) : spotMarker(stop.spot, stop.spot, open));
  }
  drawing.addLayer(staticMarker(start, 'end', words.start)).addLayer(staticMarker(end, 'end', words.end));
}

/** @param {Trip} trip */
async function downloadGpx({ query }) {
  const response = await request('/api/route', { query: { ...query, format: 'gpx' } });
  saveFile('routes.gpx', await response.blob().catch(noAnswer));
}
