// A queue, or the list of all spots: its search, its cards and the bar for a selection.

import { asApiError } from '../shared/api.js';
import { button, el, fill, listen } from '../shared/dom.js';
import { iconButton } from '../shared/icons.js';
import { actionButton, showNotice } from '../shared/notice.js';
import { keeps, moderateSelection } from './actions.js';
import { CardList } from './card-list.js';
import { listenForKeys, showKeys } from './keys.js';
import { queueTabs, surgeBanner } from './navigation.js';
import { address, allClear, filterNote, heading, pager } from './page.js';
import { call, readCase, session } from './session.js';
import { words } from './words.js';

const MAX_IN_BULK = 500;

/** @type {Record<string, Action[]>} What can be done to a selection in each queue, with the likeliest last. */
const BULK_ACTIONS = {
  pending: ['reject', 'verify', 'approve'],
  flagged: ['reject', 'resolve', 'dismiss_flags'],
  disputed: ['reject', 'clear_denials', 'approve'],
  new: ['reject', 'verify', 'approve'],
  stale: ['resolve', 'approve', 'verify'],
  all: ['reject', 'resolve', 'verify', 'approve'],
};

/** @param {Page} page */
export function queuePage(page) {
  const cards = new CardList(page);
  const selectAll = actionButton(words.queue.selectAll, () => selectWholeQueue(page, cards), 'quiet');
  const footer = el('div');
  let showsCards = false;

  // Starting again from the top brings in the next page and whatever has arrived meanwhile.
  const load = () => fill(footer, pager(async (cursor) => {
    const reply = await readSpots(page, { cursor });
    cards.update(reply.spots.filter(({ id }) => !cards.sending.has(id)));
    return reply.next_cursor;
  }, () => !showsCards && nothingToShow(page.name)));

  cards.addEventListener('change', () => {
    const emptied = showsCards && !cards.list.childElementCount && !cards.sending.size;
    showsCards = !emptied && (showsCards || cards.shown.size > 0);
    selectAll.hidden = !cards.shown.size;
    if (emptied) load();
  });
  listen(session, 'count', (event) => {
    if (!showsCards && footer.querySelector('.all-clear') && event.detail[page.name]) load();
  }, page.signal);
  listenForKeys(cards);
  selectAll.hidden = true;
  load();

  return [
    surgeBanner,
    page.name !== 'all' && queueTabs(page.name),
    heading(page.name, button(words.keys.title, showKeys, 'quiet wide-only'), selectAll),
    words.queue.about[page.name] && el('p', { class: 'muted' }, words.queue.about[page.name]),
    page.name === 'all' && searchForm(page.query),
    filterNote(page, {
      reporter: words.queue.filters.reporter,
      network: words.queue.filters.network,
      source: words.queue.filters.source({ name: page.query.source }),
    }),
    cards.list,
    footer,
    selectionBar(cards),
  ];
}

/**
 * Loads and selects every spot in the queue, up to the most that one bulk action takes.
 * @param {Page} page
 * @param {CardList} cards
 */
async function selectWholeQueue(page, cards) {
  const { spots, next_cursor: more } = await readSpots(page, { limit: MAX_IN_BULK });
  // A card that is on show keeps the version that the moderator has seen.
  cards.update(spots.filter(({ id }) => !cards.shown.has(id) && !cards.sending.has(id)));
  cards.select([...cards.selected], false);
  cards.select(spots.map(({ id }) => id).filter((id) => cards.shown.has(id)), true);
  if (more) showNotice(words.queue.tooMany({ count: MAX_IN_BULK }));
}

/**
 * @param {Page} page
 * @param {{cursor?: string | null, limit?: number}} paging
 * @returns {Promise<Reply<'listCases'>>}
 */
async function readSpots({ name, query }, paging) {
  const id = query.q?.match(/^#(\d+)$/)?.[1];
  if (!id) return call('/api/admin/spots', { query: { ...query, queue: name, ...paging } });
  const spots = await readCase(Number(id)).then((spot) => [spot], (error) => (asApiError(error).status === 404 ? [] : Promise.reject(error)));
  return { spots, next_cursor: null };
}

/** @param {string} queue */
const nothingToShow = (queue) =>
  (queue === 'all' ? el('p', { class: 'state nothing muted' }, words.queue.empty.all) : allClear(words.queue.empty[queue]));

/** @param {import('./page.js').Query} query */
function searchForm(query) {
  const box = el('input', { type: 'search', value: query.q, maxlength: 100, placeholder: words.queue.search, 'aria-label': words.queue.search });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = address('all', { ...query, q: box.value.trim() });
  };
  return el('form', { role: 'search', onsubmit }, box);
}

/** @param {CardList} cards */
function selectionBar(cards) {
  const total = el('b', { role: 'status' });
  const buttons = BULK_ACTIONS[cards.queue].map((action, index, all) => {
    const look = action === 'reject' ? 'reject' : index === all.length - 1 ? 'primary' : '';
    const label = keeps(action) && cards.queue !== 'pending' && cards.queue !== 'all' ? words.actions.keep : words.actions[action];
    return button(label, () => moderateSelection(cards, action), `wide ${look}`);
  });
  const bar = el('section', { class: 'selection', 'aria-label': words.queue.selection, hidden: true },
    el('div', { class: 'row' }, total, iconButton('close', words.queue.clearSelection, () => cards.select([...cards.selected], false))),
    el('div', { class: 'row' }, buttons));
  cards.addEventListener('change', () => {
    bar.hidden = !cards.selected.size;
    total.textContent = words.queue.selected({ count: cards.selected.size });
    // Notices and the end of the page must stay clear of the bar, whose height depends on the size of the text.
    document.body.style.setProperty('--selection', `${bar.offsetHeight}px`);
  });
  cards.signal.addEventListener('abort', () => document.body.style.removeProperty('--selection'));
  return bar;
}
