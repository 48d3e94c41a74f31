// Turns the server's trends and hotspots into tables.

import { api } from '../shared/api.js';
import { categoryLabel } from '../shared/categories.js';
import { locale } from '../shared/i18n.js';
import { words } from './insights-text.js';

/** @typedef {Record<string, string | number>} Query */
/** @typedef {import('./insights-tables.js').Table} Table */

/** @type {(query: Query, by: 'month' | 'weekday') => Promise<Series>} */
export const loadSeries = async (query, by) => (await api('/api/trends', { query: { ...query, by } })).series;

/** @type {(query: Query, limit: number) => Promise<Hotspot[]>} */
export const loadHotspots = async (query, limit) => (await api('/api/hotspots', { query: { ...query, limit } })).hotspots;

/** @param {string} month as in 2026-03 */
export const monthName = (month) => new Date(`${month}-01`).toLocaleDateString(locale, { month: 'long', year: 'numeric', timeZone: 'UTC' });

/** @param {number} i from 0 for Monday, as 1 January 2024 was */
export const weekdayName = (i) => new Date(2024, 0, 1 + i).toLocaleDateString(locale, { weekday: 'long' });

/** @param {string[]} filters each in words */
export const scopeSentence = (filters) => (filters.length ? words.filtered({ filters: filters.join('; ') }) : words.unfiltered);

/** @param {Series} series */
export const total = (series) => series.reduce((sum, { count }) => sum + count, 0);

/**
 * Adds up the counts that share a key, in the order that the keys first appear.
 * @param {[string, number][]} counts
 */
export function sumByKey(counts) {
  /** @type {Map<string, number>} */
  const sums = new Map();
  for (const [key, n] of counts) sums.set(key, (sums.get(key) ?? 0) + n);
  return sums;
}

/**
 * Counts by category id, largest first.
 * @param {Series} series
 */
export const categoryTotals = (series) => new Map([...sumByKey(series.flatMap((each) => Object.entries(each.by_category)))].sort((a, b) => b[1] - a[1]));

/**
 * A series with a column for each category, for a spreadsheet.
 * @param {string} heading of the periods' column
 * @param {Series} series
 * @returns {Table}
 */
export function seriesTable(heading, series) {
  const ids = [...categoryTotals(series).keys()];
  return [[heading, words.spots, ...ids.map(categoryLabel)], ...series.map((each) => [each.period, each.count, ...ids.map((id) => each.by_category[id] ?? 0)])];
}

/**
 * @param {Hotspot[]} hotspots
 * @returns {Table}
 */
export const hotspotTable = (hotspots) => [
  [words.rank, words.place, words.spots, words.weight, words.worstSeverity, words.latitude, words.longitude],
  ...hotspots.map(({ name, count, weight, max_severity: severity, lat, lng }, i) => [i + 1, name, count, weight, severity, lat, lng]),
];
