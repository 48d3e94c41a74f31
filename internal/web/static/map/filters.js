// Narrows the spots on the map and in its list. Filters end with the page, so that nobody forgets one that hides a danger.

import { button, el, field, listen, select } from '../shared/dom.js';
import { text } from '../shared/text.js';
import { setChip } from './map.js';
import { back, push } from './sheet.js';

/** @type {Record<string, string>} query parameters */
export const filters = {};
export const isFiltered = () => Object.values(filters).some(Boolean);

/** @type {(name: string, label: string, options: Record<string, string>) => HTMLElement} */
function choice(name, label, options) {
  const control = select(name, options);
  control.prepend(el('option', { value: '', selected: true }, text.filters.all));
  control.value = '';
  return field(label, control);
}

const form = el('form', { class: 'pairs', onchange: apply },
  choice('category', text.filters.category, text.categories),
  choice('time_of_day', text.filters.time, text.filters.times),
  choice('status', text.filters.status, text.statuses),
  choice('since', text.filters.since, text.filters.periods),
  button(text.filters.clear, clear),
  button(text.filters.done, back, 'primary'));

/** @type {import('./sheet.js').View} */
export const filtersView = { title: text.filters.title, body: form };

function apply() {
  Object.assign(filters, Object.fromEntries(new FormData(form)));
  setChip('filtered', isFiltered() && text.filters.active, () => push(filtersView));
  form.dispatchEvent(new Event('filter'));
}

function clear() {
  form.reset();
  apply();
}

/** The filters as query parameters. */
export const filterQuery = () => ({ ...filters });

/** @type {(listener: () => void, signal?: AbortSignal) => void} */
export const onFilter = (listener, signal) => listen(form, 'filter', listener, signal);
