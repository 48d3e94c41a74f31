// Narrows the spots on the map and in its list. Filters end with the page, so that nobody forgets one that hides a danger.

import { categoryLabels } from '../shared/categories.js';
import { button, el, field, listen, select } from '../shared/dom.js';
import { text } from '../shared/text.js';
import { setChip } from './map.js';
import { back, push } from './sheet.js';

const words = text.filters;

/**
 * The query for each status. A spot that a moderator verified counts as confirmed, whatever its votes say.
 * @type {Record<string, Record<string, string>>}
 */
const STATUS_QUERIES = {
  confirmed: { trusted: '1' },
  unverified: { status: 'unverified', verified: '0' },
  disputed: { status: 'disputed', verified: '0' },
};

/** @type {(name: string, label: string, options: Record<string, string>) => HTMLElement} */
function dropdown(name, label, options) {
  const control = select(name, options);
  control.prepend(el('option', { value: '', selected: true }, words.all));
  control.value = '';
  return field(label, control);
}

const history = el('input', { type: 'checkbox' });
const form = el('form', { class: 'pairs', onchange: changed },
  dropdown('category', words.category, categoryLabels({ retired: true })),
  dropdown('when', words.time, words.times),
  dropdown('status', words.status, text.statuses),
  dropdown('since', words.since, words.periods),
  el('label', { class: 'check whole-row' }, history, words.history),
  button(words.clear, clear),
  button(words.done, back, 'primary'));

/** @type {import('./sheet.js').View} */
export const filtersView = { title: words.title, body: form };

const chosen = () => /** @type {[string, string][]} */ ([...new FormData(form)].filter(([, value]) => value));

export const isFiltered = () => chosen().length > 0;
export const showsHistory = () => history.checked;

/**
 * The filters as query parameters, which lists, tiles, stats, hotspots and trends all take.
 * @param {{history?: boolean}} options `history` includes the spots that are no longer active, whatever the form says
 * @returns {Record<string, string>}
 */
export function filterQuery({ history: withHistory = showsHistory() } = {}) {
  const { status, ...others } = Object.fromEntries(chosen());
  return { ...others, ...STATUS_QUERIES[status], ...(withHistory ? {} : { active: '1' }) };
}

/** @type {(listener: () => void, signal?: AbortSignal) => void} */
export const onFilter = (listener, signal) => listen(form, 'filter', listener, signal);

export function showHistory() {
  history.checked = true;
  apply();
}

/** @param {{target: HTMLInputElement}} event */
function changed({ target }) {
  // Most of the spots that this asks for are not active.
  if (target.value === 'disputed') history.checked = true;
  apply();
}

function apply() {
  setChip('filtered', isFiltered() && words.active, () => push(filtersView));
  setChip('history', showsHistory() && words.historyShown, () => push(filtersView));
  form.dispatchEvent(new Event('filter'));
}

function clear() {
  form.reset();
  apply();
}
