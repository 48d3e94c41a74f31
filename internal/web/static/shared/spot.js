// How a spot looks on every page.

import { serverNow } from './api.js';
import { category, categoryIcon } from './categories.js';
import { el } from './dom.js';
import { age } from './format.js';
import { drawing, icon } from './icons.js';
import { text } from './text.js';

/** By severity: a drop, a square, a diamond, a triangle and a star. The shape tells it apart without colour. */
const PIN_OUTLINES = [
  'M20 41C14 33 7 26 7 18a13 13 0 0 1 26 0c0 8-7 15-13 23z',
  'M10 5h20q3 0 3 3v20q0 3-3 3h-5l-5 10-5-10h-5q-3 0-3-3V8q0-3 3-3z',
  'M20 1l18 17-18 23L2 18z',
  'M1 6h38v5L20 41 1 11z',
  'M20 0l5 5h8v8l6 5-6 5v8h-8l-5 10-5-10H7v-8l-6-5 6-5V5h8z',
];

/**
 * A spot's pin: its category's icon, on its severity's colour and shape. A disputed spot's is hollow, and that of a spot
 * which no longer counts is pale.
 * @param {Pick<Summary, 'severity'> & Partial<Spot>} spot
 */
export function spotPin({ severity, category: id, status, moderator_verified: verified, support = 1, fades_at = null }) {
  const looks = [status === 'disputed' && !verified && 'hollow', !isActive({ support, fades_at }) && 'inactive'].filter(Boolean);
  return el('span', { class: ['spot-pin', `severity-${severity}`, ...looks].join(' '), role: 'img', 'aria-label': text.severityOf({ severity }) },
    drawing('outline', '0 0 40 42', PIN_OUTLINES[severity - 1]), icon(categoryIcon(id ?? '')));
}

/**
 * Severity as a figure on a colour, so that it never rests on colour alone.
 * @param {number} severity
 */
export function severityBadge(severity) {
  return el('span', { class: `severity severity-${severity}`, role: 'img', 'aria-label': text.severityOf({ severity }) }, severity);
}

/** @param {Pick<Summary, 'status' | 'moderator_verified'>} spot */
export function statusTag({ status, moderator_verified: verified }) {
  const tone = { confirmed: 'good', disputed: 'warn', unverified: '' }[status];
  return el('span', { class: `tag ${verified ? 'good' : tone}` }, verified ? text.verified : text.statuses[status]);
}

/** @typedef {Pick<Spot, 'category' | 'support' | 'support_at' | 'fades_at' | 'resolved_at'>} Supported */

/**
 * Whether a spot counts on routes and in warnings. The server's rules for that are all in these two fields.
 * @param {Pick<Supported, 'support' | 'fades_at'>} spot
 */
export const isActive = ({ support, fades_at: fadesAt }) => support > 0 && (!fadesAt || Date.parse(fadesAt) > serverNow());

/**
 * A spot's support today, from 0 to 1. It halves every half-life of the spot's category.
 * @param {Supported} spot
 */
export function supportNow({ category: id, support, support_at: supportAt }) {
  const days = Math.max(0, serverNow() - Date.parse(supportAt)) / 86_400_000;
  return support * 2 ** (-days / (category(id)?.half_life_days ?? Infinity));
}

/**
 * Says how well supported a spot is, and how old its evidence.
 * @param {Supported} spot
 */
export function supportSentence(spot) {
  if (spot.resolved_at) return text.support.resolved({ age: age(spot.resolved_at) });
  if (spot.support === 0) return text.support.denied;
  const support = supportNow(spot);
  const level = support >= 0.7 ? 'strong' : support >= 0.25 ? 'some' : 'weak';
  return text.support[isActive(spot) ? level : 'faded']({ age: age(spot.support_at) });
}
