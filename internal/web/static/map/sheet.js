// The panel that holds one view at a time: under the map on a phone, beside it on a wide screen.

import { asApiError } from '../shared/api.js';
import { button, el, fill } from '../shared/dom.js';
import { icon, iconButton } from '../shared/icons.js';
import { text } from '../shared/text.js';

/**
 * @typedef {object} View
 * @property {string} title
 * @property {HTMLElement} body
 * @property {string} [tab] the tab that it belongs to
 * @property {'half' | 'tall'} [size] on a phone; otherwise it is as high as its content
 * @property {(hidden: AbortSignal) => void} [onShow] runs each time that it comes to the top
 * @property {() => void} [onClose]
 */

export const sheet = el('section', { class: 'sheet', 'aria-labelledby': 'sheet-title', hidden: true });
const heading = el('h2', { id: 'sheet-title', tabindex: -1 });
const nav = el('nav', { 'aria-label': text.tabs.label });
const wide = matchMedia('(min-width: 720px)');

/** @type {{view: View, opener: Element | null}[]} */
const stack = [];
/** @type {View} */
let home;
let showing = new AbortController();

/** @param {[Exclude<keyof typeof text.tabs, 'label'>, import('../shared/icons.js').IconName, () => View][]} tabs */
export function tabBar(tabs) {
  fill(nav, tabs.map(([name, picture, view]) =>
    el('button', { type: 'button', 'data-tab': name, onclick: () => open(view()) }, icon(picture), text.tabs[name])));
  return nav;
}

/** @param {() => View} view what a wide screen shows when nothing else is open */
export function setHome(view) {
  home = view();
  wide.addEventListener('change', () => stack.length || render());
  render();
}

/**
 * Shows a view in place of all others.
 * @param {View} view
 */
export function open(view) {
  drop(0);
  push(view);
}

/**
 * Shows a view over the present one.
 * @param {View} view
 */
export function push(view) {
  if (stack.at(-1)?.view !== view) stack.push({ view, opener: document.activeElement });
  render();
  heading.focus();
}

export const back = () => returnTo(stack.length - 1);
export const close = () => returnTo(0);

/** @param {number} depth */
function returnTo(depth) {
  const opener = stack[depth]?.opener;
  drop(depth);
  render();
  (opener instanceof HTMLElement && opener.isConnected ? opener : heading).focus();
}

/** @param {number} depth */
function drop(depth) {
  for (const { view } of stack.splice(depth)) view.onClose?.();
}

function render() {
  showing.abort();
  showing = new AbortController();
  const view = stack.at(-1)?.view ?? (wide.matches ? home : null);
  sheet.hidden = !view;
  const current = (stack[0]?.view ?? view)?.tab;
  for (const tab of nav.querySelectorAll('button')) tab.setAttribute('aria-current', String(tab.dataset.tab === current));
  sheet.dataset.size = view?.size ?? '';
  if (!view) return;

  // One extra entry in the history lets a phone's back button step through the views.
  if (stack.length && !history.state) history.pushState('sheet', '');
  heading.textContent = view.title;
  fill(sheet,
    el('div', { class: 'sheet-head' },
      stack.length > 1 && iconButton('back', text.back, back), heading, stack.length > 0 && iconButton('close', text.close, close)),
    el('div', { class: 'sheet-body', tabindex: 0, role: 'group', 'aria-labelledby': 'sheet-title' }, view.body));
  view.onShow?.(showing.signal);
}

addEventListener('popstate', () => stack.length && back());
addEventListener('keydown', (event) => {
  if (event.key === 'Escape' && !event.defaultPrevented && stack.length && !document.querySelector('dialog')) back();
});

/**
 * Runs work that fills an element from the API. If it fails, the element says why and offers another try.
 * @param {HTMLElement} target
 * @param {() => Promise<unknown>} work
 */
export async function loadInto(target, work) {
  if (!target.firstChild) fill(target, el('p', { class: 'muted' }, text.loading));
  try {
    await work();
  } catch (error) {
    fill(target, el('p', { class: 'callout warn', role: 'alert' }, asApiError(error).message), button(text.retry, () => loadInto(target, work)));
  }
}
