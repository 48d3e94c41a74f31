// Numbers, distances and times in the page's language.

import { text } from './text.js';

/** @param {number} n */
export const count = (n) => n.toLocaleString(text.locale);

/** @param {number} n */
export const shortCount = (n) => n.toLocaleString('en', { notation: 'compact' }).toLowerCase();

/**
 * @param {number} value
 * @param {string} unit
 */
const measure = (value, unit) => value.toLocaleString(text.locale, { style: 'unit', unit, maximumFractionDigits: 1 });

/** @param {number} meters */
export function distance(meters) {
  return meters < 995 ? measure(Math.round(meters / 10) * 10, 'meter') : measure(meters / 1000, 'kilometer');
}

/** @param {number} seconds */
export function duration(seconds) {
  const minutes = Math.max(1, Math.round(seconds / 60));
  const rest = measure(minutes % 60, 'minute');
  return minutes < 60 ? rest : `${measure(Math.floor(minutes / 60), 'hour')} ${rest}`;
}

/**
 * A day, by its date: "3 days ago" would be wrong on a phone with a wrong clock.
 * @param {string} when a date, or an RFC 3339 time
 */
export function day(when) {
  return new Date(when).toLocaleDateString(text.locale, { dateStyle: 'medium', timeZone: when.includes('T') ? undefined : 'UTC' });
}

/** @param {string} when an RFC 3339 time */
export const moment = (when) => new Date(when).toLocaleString(text.locale, { dateStyle: 'medium', timeStyle: 'short' });
