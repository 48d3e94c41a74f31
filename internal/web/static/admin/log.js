// The log: who did what, and a button to take it back.

import { categoryLabel, translated } from '../shared/categories.js';
import { button, el, oneAtATime } from '../shared/dom.js';
import { moment } from '../shared/format.js';
import { showError } from '../shared/notice.js';
import { address, emptyState, filterNote, heading, pager, reload, spotAddress } from './page.js';
import { call } from './session.js';
import { describeCounts } from './source.js';
import { revert } from './undo.js';
import { words } from './words.js';

/** @param {Page} page */
export function logPage(page) {
  const list = el('ol', { class: 'card rows' });
  const footer = pager(async (cursor) => {
    /** @type {Reply<'listLog'>} */
    const reply = await call('/api/admin/log', { query: { ...page.query, cursor } });
    list.append(...reply.entries.map(entryRow));
    return reply.next_cursor;
  }, () => !list.childElementCount && emptyState(words.log.empty));
  return [heading(page.name), filterNote(page, words.log.filters), list, footer];
}

/** @param {LogEntry} entry */
function entryRow(entry) {
  const { moderator } = entry;
  const onRevert = oneAtATime(() => revert(entry.id).then(reload, (error) => {
    showError(error);
    if (error.status === 409) reload(); // The log now has the change that stands in the way.
  }));
  return el('li', { class: 'entry' },
    el('div', { class: 'about' },
      el('h2', {}, words.done[entry.action.replace(/^bulk_/, '')] ?? entry.action),
      el('p', {}, subject(entry))),
    entry.revertible && button(words.log.revert, onRevert, 'small'),
    entry.reverted_by && el('span', { class: 'tag' }, words.log.reverted),
    el('div', { class: 'about' },
      changes(entry),
      Boolean(entry.note) && el('p', { class: 'note' }, entry.note),
      el('p', { class: 'facts' },
        `${moment(entry.created_at)} · `,
        moderator ? el('a', { href: address('log', { moderator_id: moderator.id }) }, moderator.email) : words.log.automatic)));
}

/** @param {LogEntry} entry */
function subject({ id, action, spot_id: spotId, spot_title: title, before, after }) {
  /** @type {any} */
  const state = after ?? before;
  /** @param {string} label */
  const batch = (label) => el('a', { href: address('log', { batch_id: id }) }, label);
  if (spotId) return title === null ? words.log.erased({ id: spotId }) : el('a', { href: spotAddress(spotId) }, title);
  if (action === 'reject_source' || action === 'reject_surge') return batch(describeCounts(state));
  if (state?.webhook_id) return `#${state.webhook_id}`;
  if (action === 'categories') return changedCategories(before?.categories, after?.categories);
  return state?.spot_ids ? batch(words.spots({ count: state.spot_ids.length })) : state?.email;
}

/**
 * Names the categories that were added, changed or removed.
 * @param {any} before
 * @param {any} after
 */
function changedCategories(before, after) {
  /** @type {(list: Schemas['CategoryDetails'][], id: string) => string} */
  const encoded = (list, id) => JSON.stringify(list.find((category) => category.id === id));
  const labels = new Map([...before, ...after].map(({ id, label }) => [id, translated(label)]));
  return [...labels].filter(([id]) => encoded(before, id) !== encoded(after, id)).map(([, label]) => label).join(', ');
}

/**
 * The fields that mean something to a reader, as they were and as they became.
 * @param {LogEntry} entry
 */
function changes({ before, after }) {
  if (!before || !after) return null;
  return el('ul', { class: 'changes' }, Object.entries(words.fields)
    .filter(([name]) => before[name] !== after[name])
    .map(([name, label]) => el('li', {}, `${label}: `, el('del', {}, displayValue(name, before[name])), el('ins', {}, displayValue(name, after[name])))));
}

/** @type {(name: string, value: unknown) => string} */
function displayValue(name, value) {
  if (typeof value === 'boolean') return value ? words.log.yes : words.log.no;
  if (name === 'resolved_at') return value ? words.log.yes : words.log.no;
  if (name === 'category') return categoryLabel(String(value));
  return name === 'moderation' ? words.spot.states[String(value)] : String(value ?? '') || words.empty;
}
