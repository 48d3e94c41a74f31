// What sets a trip's routes apart, in words.

import { duration } from '../shared/format.js';
import { locale } from '../shared/i18n.js';
import { words } from './route-text.js';

/** @typedef {Point & {name: string, count: number, max_severity: number, along: number, spot: Summary}} Stop a hotspot or a lone spot, with its gravest spot */

/** Where the spots weigh less than this share of their severities, the score alone would puzzle. */
const WEAK_EVIDENCE = 0.5;

/**
 * @param {Route} route
 * @returns {Stop[]}
 */
export const stopsOn = ({ hotspots, dangers = [] }) =>
  (hotspots ?? dangers.map(({ spot, along }) => ({ lat: spot.lat, lng: spot.lng, name: spot.title, count: 1, along, spot })))
    .map((stop) => ({ ...stop, max_severity: stop.spot.severity }));

/**
 * A route's exposure as a figure. With any spot on the way, it never reads as 0.
 * @param {Route} route
 */
export const scoreOf = ({ exposure }) => (exposure && Math.max(exposure, 0.1)).toLocaleString(locale, { maximumFractionDigits: exposure < 10 ? 1 : 0 });

/** @param {Route[]} routes */
const quickestOf = (routes) => routes.reduce((best, route) => (route.duration < best.duration ? route : best));

/**
 * @param {Route} route
 * @param {Route[]} routes least exposed first
 * @returns {keyof typeof words.kinds}
 */
export function kindOf(route, routes) {
  const [safest, quickest] = [routes[0], quickestOf(routes)];
  if (routes.length === 1) return 'only';
  if (route === quickest) return route === safest ? 'best' : 'quickest';
  if (route === safest) return 'safest';
  return route.exposure < quickest.exposure && route.duration < safest.duration ? 'balanced' : 'alternative';
}

/**
 * Subtracts the minutes as they are shown, so that the sentence agrees with the figures above it.
 * @type {(quicker: Route, slower: Route) => string}
 */
function timeBetween(quicker, slower) {
  const minutes = Math.round(slower.duration / 60) - Math.round(quicker.duration / 60);
  return minutes ? duration(60 * minutes) : words.underAMinute;
}

/**
 * Says what a route costs in time, and what that buys.
 * @param {Route} route
 * @param {Route[]} routes least exposed first
 */
export function tradeOff(route, routes) {
  const [safest, quickest] = [routes[0], quickestOf(routes)];
  if (route === quickest) return route === safest ? '' : words.saves({ time: timeBetween(route, safest) });
  const time = timeBetween(quickest, route);
  if (route.exposure >= quickest.exposure) return words.noSafer({ time });
  if (route.exposure === 0) return words.avoidsAll({ time });
  // Rounding must not turn "almost all" into 100%.
  return words.safer({ time, percent: Math.min(99, Math.max(1, Math.round(100 * (1 - route.exposure / quickest.exposure)))) });
}

/**
 * Says what lies on a route.
 * @param {Route} route
 */
export function exposureSentences(route) {
  const stops = stopsOn(route);
  if (!stops.length) return [words.noSpots];
  const spots = stops.reduce((sum, stop) => sum + stop.count, 0);
  const hotspots = stops.filter((stop) => stop.count > 1).length;
  return [
    words.spots({ count: spots, severity: Math.max(...stops.map(({ spot }) => spot.severity)) }),
    ...(hotspots ? [words.hotspots({ count: hotspots })] : []),
    ...(route.exposure < WEAK_EVIDENCE * route.risk ? [words.weakEvidence] : []),
  ];
}
