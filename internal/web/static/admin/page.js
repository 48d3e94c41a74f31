// The parts that pages are made of: links between them, headings, and lists that load a page at a time.

import { asApiError } from '../shared/api.js';
import { button, el, fill } from '../shared/dom.js';
import { count } from '../shared/format.js';
import { icon } from '../shared/icons.js';
import { text } from '../shared/text.js';
import { words } from './words.js';

/** @typedef {Record<string, string>} Query */
/**
 * @typedef {object} Page
 * @property {string} name
 * @property {Query} query
 * @property {Region} region
 * @property {Account} user
 * @property {AbortSignal} signal aborts when another page is shown
 */

/**
 * @param {string} name
 * @param {Record<string, string | number>} [query]
 */
export function address(name, query) {
  return `#/${name}${query ? `?${new URLSearchParams(Object.entries(query).map(([key, value]) => [key, String(value)]))}` : ''}`;
}

/** @param {number} id */
export const spotAddress = (id) => address('all', { q: `#${id}` });

/** @param {Child[]} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(' · ');

/** @type {(id: number, name: string) => string} */
export const numbered = (id, name) => `#${id} ${name}`;

/** @param {Spot} spot */
export const voteTotals = (spot) => words.spot.votes({ yes: count(spot.confirmations), no: count(spot.denials) });

/** Loads the current page afresh. */
export const reload = () => dispatchEvent(new Event('reload'));

/**
 * @param {string} name
 * @param {Child[]} tools
 */
export const heading = (name, ...tools) => el('header', { class: 'heading' }, el('h1', {}, words.pages[name]), tools);

/**
 * Says that a list is narrowed, with a way out.
 * @param {Page} page
 * @param {Record<string, string>} labels by parameter
 */
export function filterNote({ name, query }, labels) {
  const filter = Object.keys(labels).find((key) => query[key]);
  return filter && el('p', { class: 'callout good filter' }, labels[filter], el('a', { href: address(name) }, words.showAll));
}

/** @param {Child[]} children */
export const emptyState = (...children) => el('div', { class: 'state' }, children);

/** @param {string} message */
export const allClear = (message) => el('div', { class: 'state nothing' },
  el('div', { class: 'all-clear' }, el('span', {}, icon('check')), el('h2', {}, words.queue.allClear)),
  el('p', { class: 'muted' }, message));

/**
 * Returns an element that shows that `load` is running, then what it returns, or why it failed with a way to try again.
 * @param {() => Promise<Child | Child[]>} load
 */
export function loading(load, place = el('div', { class: 'stack' })) {
  fill(place, el('p', { class: 'state muted', role: 'status' }, text.loading));
  load().then((content) => fill(place, content), (error) => {
    fill(place, emptyState(el('p', { role: 'alert' }, asApiError(error).message), button(text.retry, () => loading(load, place))));
  });
  return place;
}

/**
 * Returns the footer of a list. It loads the first page of items, and offers each further one.
 * @param {(cursor: string | null) => Promise<string | null>} addPage returns the next cursor
 * @param {() => Child} ending returns what to show after the last page
 */
export function pager(addPage, ending) {
  /** @type {(cursor: string | null) => Promise<Child>} */
  const loadPage = async (cursor) => {
    const next = await addPage(cursor);
    return next ? button(words.showMore, () => loading(() => loadPage(next), footer)) : ending();
  };
  const footer = loading(() => loadPage(null));
  return footer;
}
