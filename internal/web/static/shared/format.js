// Numbers, distances and times in the page's language.

import { serverNow } from './api.js';
import { locale } from './i18n.js';
import { text } from './text.js';

/** @param {number} n */
export const count = (n) => n.toLocaleString(locale);

/**
 * A count in at most four characters, to fit a cluster.
 * @param {number} n
 */
export const shortCount = (n) => (n < 1000 ? String(n) : text.units.thousands({ number: n < 9950 ? decimal(n / 1000) : count(Math.round(n / 1000)) }));

/** @param {number} n */
const decimal = (n) => n.toLocaleString(locale, { maximumFractionDigits: 1 });

/** @param {number} meters */
export function distance(meters) {
  return meters < 995 ? text.units.meters({ number: count(Math.round(meters / 10) * 10) }) : text.units.kilometers({ number: decimal(meters / 1000) });
}

/** @param {number} seconds */
export function duration(seconds) {
  const minutes = Math.max(1, Math.round(seconds / 60));
  return minutes < 60 ? text.units.minutes({ minutes }) : text.units.hours({ hours: Math.floor(minutes / 60), minutes: minutes % 60 });
}

/** @type {Intl.DateTimeFormatOptions} */
const DATE = { day: 'numeric', month: 'short', year: 'numeric' };

/**
 * A date in words.
 * @param {string} when a date, or an RFC 3339 time
 */
export function day(when) {
  return new Date(when).toLocaleDateString(locale, { ...DATE, timeZone: when.includes('T') ? undefined : 'UTC' });
}

/** @param {string} when an RFC 3339 time */
export const moment = (when) => new Date(when).toLocaleString(locale, { ...DATE, hour: '2-digit', minute: '2-digit' });

/** @type {[Intl.RelativeTimeFormatUnit, number][]} in days */
const AGE_UNITS = [['year', 365], ['month', 30.5], ['day', 1]];

/**
 * How long ago something was, as in "3 months ago". It goes by the server's clock, because a phone's may be days out.
 * @param {string} when a date, or an RFC 3339 time
 */
export function age(when) {
  const days = Math.max(0, serverNow() - Date.parse(when)) / 86_400_000;
  const [unit, length] = AGE_UNITS.find(([, least]) => days >= least) ?? [];
  return unit && length ? new Intl.RelativeTimeFormat(locale).format(-Math.floor(days / length), unit) : text.withinADay;
}
