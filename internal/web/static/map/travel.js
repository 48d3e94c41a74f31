// The route, warnings and stats screens. Each is downloaded when it is first wanted, to keep a first visit small.

import { button, el, fill } from '../shared/dom.js';
import { load } from '../shared/storage.js';
import { text } from '../shared/text.js';
import { push } from './sheet.js';

/** @typedef {import('./sheet.js').View} View */

/** @param {string} name */
function loadStyles(name) {
  const href = new URL(`${name}.css`, import.meta.url).href;
  return new Promise((onload, onerror) => document.head.append(el('link', { rel: 'stylesheet', href, onload, onerror })));
}

/**
 * @param {'route' | 'warn' | 'stats'} tab which also names the screen's script and styles
 * @returns {() => View} a placeholder at first, which turns into the screen
 */
function onDemand(tab) {
  /** @type {Promise<[{view: () => View}, unknown]> | undefined} */
  let download;
  /** @type {(() => View) | undefined} */
  let screen;
  return () => {
    if (screen) return screen();
    download = download ?? Promise.all([import(`./${tab}.js`), loadStyles(tab)]);
    const body = el('div', { class: 'stack' }, el('p', { class: 'muted' }, text.loading));
    /** @type {View} */
    const placeholder = {
      title: text.tabs[tab],
      tab,
      body,
      onShow: (hidden) => download?.then(([{ view }]) => {
        screen = view;
        if (!hidden.aborted) push(Object.assign(placeholder, { onShow: undefined }, view()));
      }, () => {
        // A browser remembers a failed import until the page is loaded again.
        fill(body, el('p', { class: 'callout warn', role: 'alert' }, text.errors.network), button(text.retry, () => location.reload()));
      }),
    };
    return placeholder;
  };
}

export const routeView = onDemand('route');
export const warnView = onDemand('warn');
export const statsView = onDemand('stats');

/** Warnings that were left on start again as soon as their script has loaded. */
export function resumeWarnings() {
  if (load('warn')) warnView();
}
