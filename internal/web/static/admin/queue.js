// A queue, or the list of all spots: its search, its cards and the bar for a selection.

import { asApiError } from '../shared/api.js';
import { button, el, fill } from '../shared/dom.js';
import { icon, iconButton } from '../shared/icons.js';
import { Board } from './board.js';
import { listenForKeys, showKeys } from './keys.js';
import { address, filterNote, heading, pager } from './page.js';
import { readCase, ruleOnSelection } from './rulings.js';
import { session, signed } from './session.js';
import { words } from './words.js';

const MOST_IN_BULK = 500;

/** @param {import('./page.js').Visit} visit */
export function queuePage(visit) {
  const board = new Board(visit);
  const selectAll = button(words.queue.selectAll, () => board.select([...board.cards.keys()].slice(0, MOST_IN_BULK), true), 'quiet');
  const foot = el('div');
  let showsCards = false;

  // Starting again from the top brings in the next page and whatever has arrived meanwhile.
  const load = () => fill(foot, pager(async (cursor) => {
    const page = await readPage(visit, cursor);
    board.update(page.spots.filter(({ id }) => !board.sending.has(id)));
    return page.next_cursor;
  }, () => !showsCards && nothingToShow(visit.name)));

  board.addEventListener('change', () => {
    const emptied = showsCards && !board.list.childElementCount && !board.sending.size;
    showsCards = !emptied && (showsCards || board.cards.size > 0);
    selectAll.hidden = !board.cards.size;
    if (emptied) load();
  });
  session.addEventListener('count', (event) => {
    if (!showsCards && foot.querySelector('.all-clear') && /** @type {CustomEvent} */ (event).detail[visit.name]) load();
  }, { signal: visit.left });
  listenForKeys(board);
  selectAll.hidden = true;
  load();

  return [
    heading(visit.name, button(words.keys.title, showKeys, 'quiet keyboard-only'), selectAll),
    visit.name === 'all' && searchForm(visit.query),
    filterNote(visit, words.queue.filters),
    board.list,
    foot,
    selectionBar(board),
  ];
}

/**
 * @param {import('./page.js').Visit} visit
 * @param {string | null} cursor
 * @returns {Promise<Reply<'listCases'>>}
 */
async function readPage({ name, query }, cursor) {
  const id = query.q?.match(/^#(\d+)$/)?.[1];
  if (!id) return signed('/api/admin/spots', { query: { ...query, queue: name, cursor } });
  const spots = await readCase(Number(id)).then((spot) => [spot], (error) => (asApiError(error).status === 404 ? [] : Promise.reject(error)));
  return { spots, next_cursor: null };
}

/** @param {string} queue */
function nothingToShow(queue) {
  return el('div', { class: 'state nothing' },
    queue !== 'all' && el('span', { class: 'all-clear' }, icon('check')),
    queue !== 'all' && el('h2', {}, words.queue.allClear),
    el('p', { class: 'muted' }, words.queue.empty[queue]));
}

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

/** @param {Board} board */
function selectionBar(board) {
  const total = el('b', { role: 'status' });
  /** @type {(action: Schemas['Action'], look: string) => HTMLElement} */
  const verdict = (action, look) => button(words.actions[action], () => ruleOnSelection(board, action), `wide ${look}`);
  const bar = el('section', { class: 'selection', 'aria-label': words.queue.selection, hidden: true },
    el('div', { class: 'row' }, total, iconButton('close', words.queue.clearSelection, () => board.select([...board.selected], false))),
    el('div', { class: 'row' },
      verdict('reject', 'reject'),
      board.queue === 'disputed' ? verdict('clear_denials', '') : verdict('verify', ''),
      verdict('approve', 'primary')));
  board.addEventListener('change', () => {
    bar.hidden = !board.selected.size;
    total.textContent = words.queue.selected(board.selected.size);
  });
  return bar;
}
