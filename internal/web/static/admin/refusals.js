// What the rate limits have turned away.

import { el } from '../shared/dom.js';
import { count, moment } from '../shared/format.js';
import { address, emptyState, filterNote, heading, pager } from './page.js';
import { signed } from './session.js';
import { words } from './words.js';

/** Enough of a key to see that two rows have the same one. */
const KEY_SHOWN = 6;

/** @param {import('./page.js').Visit} visit */
export function refusalsPage(visit) {
  const rows = el('tbody');
  const table = el('div', { class: 'card refusals', hidden: true },
    el('table', {}, el('thead', {}, el('tr', {}, words.refusals.columns.map((label) => el('th', { scope: 'col' }, label)))), rows));
  const foot = pager(async (cursor) => {
    /** @type {Reply<'listRefusals'>} */
    const page = await signed('/api/admin/throttled', { query: { ...visit.query, cursor } });
    rows.append(...page.entries.map((refusal) => el('tr', {}, [
      moment(refusal.minute),
      el('a', { href: address(visit.name, { policy: refusal.policy }) }, refusal.policy),
      el('code', {}, refusal.key.slice(0, KEY_SHOWN)),
      count(refusal.count),
    ].map((cell) => el('td', {}, cell)))));
    table.hidden = !rows.childElementCount;
    return page.next_cursor;
  }, () => table.hidden && emptyState(words.refusals.empty));
  return [heading(visit.name), el('p', { class: 'muted' }, words.refusals.advice), filterNote(visit, words.refusals.filters), table, foot];
}
