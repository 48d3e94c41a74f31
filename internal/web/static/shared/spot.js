// How a spot looks on every page.

import { el } from './dom.js';
import { text } from './text.js';

/**
 * Severity as a figure on a colour, so that it never rests on colour alone.
 * @param {number} severity
 */
export function severityBadge(severity) {
  return el('span', { class: `severity severity-${severity}`, role: 'img', 'aria-label': text.severityOf(severity) }, severity);
}

/** @param {Pick<Summary, 'status' | 'moderator_verified'>} spot */
export function statusTag({ status, moderator_verified: verified }) {
  const tone = { confirmed: 'good', disputed: 'warn', unverified: '' }[status];
  return el('span', { class: `tag ${verified ? 'good' : tone}` }, verified ? text.verified : text.statuses[status]);
}
