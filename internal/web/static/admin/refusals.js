// What the rate limits have turned away.

import { el } from '../shared/dom.js';
import { count, moment } from '../shared/format.js';
import { address, emptyState, filterNote, heading, pager } from './page.js';
import { call } from './session.js';
import { shortLabel } from './source.js';
import { words } from './words.js';

const COLUMNS = ['minute', 'policy', 'key', 'refused'];

/** @param {Page} page */
export function refusalsPage(page) {
  const rows = el('tbody');
  const table = el('div', { class: 'card refusals', hidden: true },
    el('table', {}, el('thead', {}, el('tr', {}, COLUMNS.map((name) => el('th', { scope: 'col' }, words.refusals.columns[name])))), rows));
  const footer = pager(async (cursor) => {
    /** @type {Reply<'listRefusals'>} */
    const reply = await call('/api/admin/throttled', { query: { ...page.query, cursor } });
    rows.append(...reply.entries.map((refusal) => el('tr', {}, [
      moment(refusal.minute),
      el('a', { href: address(page.name, { policy: refusal.policy }) }, refusal.policy),
      el('code', {}, shortLabel(refusal.key)),
      count(refusal.count),
    ].map((cell) => el('td', {}, cell)))));
    table.hidden = !rows.childElementCount;
    return reply.next_cursor;
  }, () => table.hidden && emptyState(words.refusals.empty));
  return [heading(page.name), el('p', { class: 'muted' }, words.refusals.advice), filterNote(page, words.refusals.filters), table, footer];
}
