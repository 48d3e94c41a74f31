// Narrows the spots on the map and in its list. Filters last only as long as the address that holds them, so that
// nobody forgets one that hides a danger.

import { categoryLabels } from '../shared/categories.js';
import { button, el, field, listen, select } from '../shared/dom.js';
import { day } from '../shared/format.js';
import { text } from '../shared/text.js';
import { linkedParams, setParams } from './address.js';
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
  return field(label, control);
}

const [from, to] = ['incident_from', 'incident_to'].map((name) => el('input', { name, type: 'date', max: '9999-12-31' }));
const datesProblem = el('p', { class: 'callout bad whole-row', role: 'alert' });
const history = el('input', { type: 'checkbox' });
const form = el('form', { class: 'pairs', onchange: changed },
  dropdown('category', words.category, categoryLabels({ retired: true })),
  dropdown('when', words.time, { day: text.times.day, night: text.times.night }),
  dropdown('status', words.status, text.statuses),
  dropdown('since', words.since, words.periods),
  field(words.from, from),
  field(words.to, to),
  datesProblem,
  el('label', { class: 'check whole-row' }, history, words.history),
  button(words.clear, clear),
  button(words.done, back, 'primary'));

/** @type {View} */
export const filtersView = { title: words.title, body: form };

const datesReversed = () => Boolean(from.value && to.value) && to.value < from.value;

/** The filters in force, as [name, value]. The server would refuse dates in the wrong order, so those are left out. */
const chosen = () => /** @type {[string, string][]} */ ([...new FormData(form)])
  .filter(([name, value]) => value && !(datesReversed() && name.startsWith('incident_')));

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

/**
 * The filters in force, in words. History is not one of them.
 * @param {{dates?: boolean}} options `dates: false` leaves out those that are about dates
 */
export function describeFilters({ dates = true } = {}) {
  return chosen().filter(([name]) => dates || !/^(since|incident_)/.test(name)).map(([name, value]) => {
    const control = /** @type {HTMLElement} */ (form.elements.namedItem(name));
    const choice = control instanceof HTMLSelectElement ? control.selectedOptions[0].text : day(value);
    return words.described({ filter: control.previousSibling?.textContent ?? '', choice });
  });
}

/** @type {(listener: () => void, signal?: AbortSignal) => void} */
export const onFilter = (listener, signal) => listen(form, 'filter', listener, signal);

export function showHistory() {
  history.checked = true;
  apply();
}

/** @param {{target: HTMLInputElement}} event */
function changed({ target }) {
  // Many of the spots that these ask for are no longer active.
  if (target.value === 'disputed' || (target.type === 'date' && target.value)) history.checked = true;
  apply();
}

function apply() {
  datesProblem.textContent = datesReversed() ? words.datesReversed : '';
  setChip('filtered', isFiltered() && words.active, () => push(filtersView));
  setChip('history', showsHistory() && words.historyShown, () => push(filtersView));
  setParams({ .../** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form))), history: history.checked ? 1 : undefined });
  form.dispatchEvent(new Event('filter'));
}

function clear() {
  form.reset();
  apply();
}

// A control ignores a value that it does not offer, so a bad link filters nothing.
for (const control of form.querySelectorAll('select, input[name]')) {
  const input = /** @type {HTMLInputElement} */ (control);
  input.value = linkedParams.get(input.name) ?? '';
  if (!input.value) input.value = ''; // A select is left with no option chosen.
}
history.checked = linkedParams.get('history') === '1';
apply();
