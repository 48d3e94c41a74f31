// The panel that holds one view at a time: under the map on a phone, beside it on a wide screen.

import { asApiError } from '../shared/api.js';
import { button, el, fill, ignoreTaps } from '../shared/dom.js';
import { icon, iconButton } from '../shared/icons.js';
import { text } from '../shared/text.js';
import { catchBackButton, setParams, writeAddress } from './address.js';
import { mapArea, rememberView } from './map.js';

/**
 * @typedef {object} View
 * @property {string} title
 * @property {HTMLElement} body
 * @property {string} [tab] the tab that it belongs to
 * @property {'half' | 'tall'} [size] on a phone; otherwise it is as high as its content
 * @property {boolean} [expandable] whether a button can make a half-size view tall, for long reading
 * @property {number} [spotId] the spot that it shows, which goes into the page's address
 * @property {boolean} [movesMap] whether Back should put the map where it was before this view
 * @property {(hidden: AbortSignal) => void} [onShow] runs each time that it comes to the top
 * @property {() => void} [onClose]
 */

/**
 * A view in the stack, with what to restore when it closes.
 * @typedef {{view: View, opener: Element | null, scrollBelow: number, restoreMap: () => void}} Layer
 */

export const sheet = el('section', { class: 'sheet', 'aria-labelledby': 'sheet-title', hidden: true });
const heading = el('h2', { id: 'sheet-title', tabindex: -1 });
const nav = el('nav', { 'aria-label': text.tabs.label });
/** The same query as in map.css. */
const wide = matchMedia('(min-width: 720px), (min-width: 560px) and (max-height: 480px)');

/** @type {Layer[]} */
const stack = [];
/** @type {View | undefined} */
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

export const topView = () => stack[stack.length - 1]?.view;

/**
 * Shows a view over the present one.
 * @param {View} view
 */
export function push(view) {
  if (topView() !== view) {
    stack.push({ view, opener: document.activeElement, scrollBelow: sheet.lastElementChild?.scrollTop ?? 0, restoreMap: rememberView() });
  }
  render();
  heading.focus();
}

/**
 * Shows a view in place of the top one. Back still leads to where it did.
 * @param {View} view
 */
export function replace(view) {
  const top = stack[stack.length - 1];
  top.view.onClose?.();
  top.view = view;
  render();
  heading.focus();
}

export const back = () => returnTo(stack.length - 1, true);
export const close = () => returnTo(0);

/** @param {View} view one that is in the stack */
export const backTo = (view) => returnTo(stack.findIndex((layer) => layer.view === view) + 1);

/**
 * @param {number} depth
 * @param {boolean} [retrace] whether to put the map and the scroll position back as well
 */
function returnTo(depth, retrace) {
  const layer = stack[depth];
  drop(depth);
  // Left where such a view moved it, the map would change the list underneath.
  render(retrace && layer?.view.movesMap && (depth > 0 || wide.matches) ? layer.restoreMap : undefined);
  if (retrace && layer) sheet.lastElementChild?.scrollTo(0, layer.scrollBelow);
  (layer?.opener instanceof HTMLElement && layer.opener.isConnected ? layer.opener : heading).focus({ preventScroll: retrace });
}

/** @param {number} depth */
function drop(depth) {
  for (const { view } of stack.splice(depth)) view.onClose?.();
}

/** @param {() => void} [beforeShow] runs once the sheet has its new size */
function render(beforeShow) {
  showing.abort();
  showing = new AbortController();
  const view = topView() ?? (wide.matches ? home : null);
  sheet.hidden = !view;
  const current = stack[0]?.view.tab ?? (wide.matches && (!stack.length || stack[0].view.spotId) ? home?.tab : undefined);
  for (const tab of nav.querySelectorAll('button')) tab.setAttribute('aria-current', String(tab.dataset.tab === current));
  sheet.dataset.size = view?.size ?? '';
  // A double tap on one view's button must not press what comes in its place, such as Send, or move the pin on the map.
  for (const changed of [sheet, mapArea]) ignoreTaps(changed);
  updateAddress();
  if (!view) return;

  const canGoBack = stack.length > 1 || Boolean(wide.matches && home && view.spotId);
  heading.textContent = view.title;
  const body = el('div', { class: 'sheet-body', tabindex: 0, role: 'group', 'aria-labelledby': 'sheet-title' }, view.body);
  fill(sheet,
    el('div', { class: 'sheet-head' },
      canGoBack && iconButton('back', text.back, back), heading, view.expandable && !wide.matches && expandButton(),
      stack.length > 0 && iconButton('close', text.close, close)),
    body);
  beforeShow?.();
  view.onShow?.(showing.signal);
}

function expandButton() {
  const control = iconButton('expand', text.expand, () => {
    const expand = sheet.dataset.size === 'half';
    sheet.dataset.size = expand ? 'tall' : 'half';
    control.setAttribute('aria-expanded', String(expand));
    ignoreTaps(document.body);
  });
  control.setAttribute('aria-expanded', 'false');
  return control;
}

function updateAddress() {
  if (stack.length) catchBackButton();
  setParams({ spot: stack.map(({ view }) => view.spotId).filter(Boolean).pop() });
}

addEventListener('popstate', ({ state }) => {
  if (!state) return; // A link to another view was followed, which map.js handles.
  if (stack.length) back();
  else writeAddress();
});
addEventListener('keydown', (event) => {
  if (event.key === 'Escape' && !event.defaultPrevented && stack.length && !document.querySelector('dialog')) back();
});

/** @type {WeakMap<HTMLElement, unknown>} */
const latestLoads = new WeakMap();

/**
 * Runs work that fills an element from the API. If it fails, the element says why and offers another try.
 * @param {HTMLElement} target
 * @param {(isLatest: () => boolean) => Promise<unknown>} work must draw nothing once a later load has begun
 */
export async function loadInto(target, work) {
  const isLatest = () => latestLoads.get(target) === isLatest;
  latestLoads.set(target, isLatest);
  if (!target.firstChild) fill(target, el('p', { class: 'muted' }, text.loading));
  try {
    await work(isLatest);
  } catch (error) {
    const { message } = asApiError(error);
    if (isLatest()) fill(target, el('p', { class: 'callout warn', role: 'alert' }, message), button(text.retry, () => loadInto(target, work)));
  }
}
