// The spots around the traveller. The server is asked for a whole square of a fixed grid, so it never learns the position.

import { api, asApiError, backOff } from '../shared/api.js';
import { category } from '../shared/categories.js';
import { isActive } from '../shared/spot.js';
import { onChanges } from './live.js';
import { ROUGH_METERS } from './map.js';
import { entries } from './outbox.js';
import { region } from './region.js';

const SQUARE_DEGREES = 0.05;
/** The download goes this far beyond the square and a spot's reach: a warning's lead, and time for the next download. */
const MARGIN_METERS = 850;
/** Someone who walks along a square's edge keeps that square until this far outside it. */
const EDGE_METERS = 100;
const SLOW_DOWNLOAD_MS = 4000;
/** A city's square can hold 15,000 spots, or 400 KB. In pages, the gravest come first, and a broken link costs only one page. */
const PAGE = 1000;
/** For a category that was added after the page opened. */
const DEFAULT_RADIUS_METERS = 150;
const CACHE = 'warnings';

/** @typedef {Spot & {reach: number}} Danger */

/**
 * @typedef {object} Download
 * @property {'loading' | 'late' | 'done'} state
 * @property {import('./live.js').Changes[]} missed what has changed since it began
 * @property {boolean} [stale] the live stream broke meanwhile, so some changes are unknown
 * @property {() => void} [resume] ends the pause after a failed page
 */

/** @param {Spot} spot */
const withReach = (spot) => ({ ...spot, reach: (category(spot.category)?.radius_m ?? DEFAULT_RADIUS_METERS) + (spot.rough ? ROUGH_METERS : 0) });

/** @type {(bounds: L.LatLngBounds, meters: number) => L.LatLngBounds} */
const widen = (bounds, meters) => bounds.getSouthWest().toBounds(2 * meters).extend(bounds.getNorthEast().toBounds(2 * meters));

/** @param {Point} point */
function squareAround({ lat, lng }) {
  const [south, west] = [lat, lng].map((degrees) => Math.floor(degrees / SQUARE_DEGREES) * SQUARE_DEGREES);
  const square = L.latLngBounds([south, west], [south + SQUARE_DEGREES, west + SQUARE_DEGREES]);
  const radius = Math.max(DEFAULT_RADIUS_METERS, ...region.category_details.map((each) => each.radius_m));
  return { inner: widen(square, EDGE_METERS), outer: widen(square, radius + MARGIN_METERS) };
}

// The last square is kept for a reload with no signal. It can be megabytes, which would crowd unsent reports out of
// localStorage. A browser may refuse the cache, and then warnings need a signal to start.

/** @type {(bbox: string, spots: Spot[]) => Promise<unknown>} */
const saveCopy = async (bbox, spots) => (await caches.open(CACHE)).put(CACHE, new Response(JSON.stringify({ bbox, spots })));

/** @type {(bbox: string) => Promise<Spot[] | undefined>} */
async function loadCopy(bbox) {
  const copy = await (await caches.match(CACHE, { cacheName: CACHE }))?.json();
  return copy?.bbox === bbox ? copy.spots : undefined;
}

export const deleteCopy = () => globalThis.caches?.delete(CACHE).catch(() => {});

/**
 * Keeps the spots around a moving position up to date.
 * @param {() => void} onUpdate runs when the spots or the problem may have changed
 * @param {AbortSignal} stopped
 */
export function followSpots(onUpdate, stopped) {
  /** @type {ReturnType<typeof squareAround> | undefined} the square that the traveller is in */
  let square;
  /** @type {{square: typeof square, spots: Map<number, Danger>} | undefined} and the square that they wholly cover, which may still be the one before */
  let loaded;
  /** @type {Download | undefined} the latest */
  let download;
  let failures = 0;

  /** @param {NonNullable<typeof square>} wanted */
  async function load(wanted) {
    /** @type {Download} */
    const mine = (download = { state: download?.state === 'late' ? 'late' : 'loading', missed: [] });
    const isCurrent = () => download === mine && !stopped.aborted;
    const bbox = wanted.outer.toBBoxString();
    /** @type {Spot[]} */
    const received = [];

    /** @type {(spots: Spot[], covered: typeof square) => void} */
    function use(spots, covered) {
      loaded = { square: covered, spots: new Map(spots.map((spot) => [spot.id, withReach(spot)])) };
      mine.missed.forEach(apply);
    }

    /**
     * Makes do with what is known, the saved copy, and the gravest of the spots that have come.
     * @param {number} count one page while more are coming, since each further page would sound a new alarm
     */
    async function fallBack(count = PAGE) {
      const copy = loaded?.square !== wanted && await loadCopy(bbox).catch(() => undefined);
      if (!isCurrent() || mine.state === 'done') return;
      if (copy || received.length) use([...(copy || (loaded?.spots.values() ?? [])), ...received.slice(0, count)], copy ? wanted : loaded?.square);
      mine.state = 'late';
      onUpdate();
    }

    const slow = setTimeout(() => fallBack(), SLOW_DOWNLOAD_MS);
    for (let cursor = ''; cursor !== null && isCurrent();) {
      try {
        const page = await api('/api/spots', { query: { bbox, active: 1, limit: PAGE, cursor } });
        received.push(...page.spots);
        cursor = page.next_cursor;
        failures = 0;
        if (mine.state === 'late') fallBack();
      } catch (error) {
        fallBack(received.length);
        await new Promise((resolve) => {
          mine.resume = () => resolve(undefined);
          setTimeout(mine.resume, backOff(asApiError(error), ++failures));
        });
      }
    }
    clearTimeout(slow);
    if (!isCurrent()) return;
    use(received, wanted);
    mine.state = 'done';
    saveCopy(bbox, received).catch(() => {});
    onUpdate();
    if (mine.stale) load(wanted);
  }

  /** A download that is under way is finished first. On a link that often breaks, starting again would never end. */
  function refresh() {
    if (download && download.state !== 'done') {
      download.stale = true;
      download.resume?.();
    } else if (square) {
      load(square);
    }
  }

  /** @param {import('./live.js').Changes} changes */
  function apply({ spots, removed }) {
    for (const id of [...removed, ...spots.map((spot) => spot.id)]) loaded?.spots.delete(id);
    for (const spot of spots.filter((each) => square?.outer.contains(each) || loaded?.square?.outer.contains(each))) loaded?.spots.set(spot.id, withReach(spot));
  }

  onChanges((changes) => {
    if (!changes) return refresh();
    if (download?.state !== 'done') download?.missed.push(changes);
    apply(changes);
    return onUpdate();
  }, stopped);

  return {
    /** @param {Point} here */
    moveTo(here) {
      if (!square?.inner.contains(here)) load((square = squareAround(here)));
    },

    /**
     * The spots to warn of, or nothing before the first download.
     * @param {string} mode the way of travel, or empty for any
     */
    dangers(mode) {
      const isOwn = ownReports();
      const endangers = (/** @type {Spot} */ spot) => !mode || (category(spot.category)?.modes.some((each) => each === mode) ?? true);
      return loaded && [...loaded.spots.values()].filter((spot) => isActive(spot) && endangers(spot) && !isOwn(spot));
    },

    /** @returns {'loading' | 'missing' | 'old' | undefined} */
    problem() {
      if (loaded?.square === square) return download?.state === 'late' ? 'old' : undefined;
      return download?.state === 'late' ? 'missing' : 'loading';
    },
  };
}

/**
 * Returns a test for this device's reports. The live stream can bring one before the reply that gives its id, so until
 * then it is known by its kind and place. The title would not do, as the server may clean it.
 */
function ownReports() {
  const reports = entries();
  const ids = new Set(reports.map((entry) => entry.id));
  const unanswered = reports.filter((entry) => entry.state === 'waiting' && entry.unsure).map((entry) => entry.report);
  return (/** @type {Spot} */ spot) => ids.has(spot.id) || unanswered.some((report) =>
    report.category === spot.category && report.severity === spot.severity && L.latLng(report).distanceTo(spot) <= (spot.rough ? ROUGH_METERS : 0) + 2);
}
