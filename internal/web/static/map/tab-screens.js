// The route, warnings and insights screens. Each is downloaded when it is first wanted, to keep a first visit small.

import { button, el, fill, loadStyles } from '../shared/dom.js';
import { load } from '../shared/storage.js';
import { text } from '../shared/text.js';
import { setChip } from './map.js';
import { open, replace } from './sheet.js';

/** @param {'route' | 'warn' | 'insights'} tab which also names the screen's script and styles */
function onDemand(tab) {
  /** @type {Promise<unknown> | undefined} */
  let download;
  /** @type {(() => View) | undefined} */
  let screen;

  function fetchScreen() {
    download = download ?? Promise.all([import(`./${tab}.js`), loadStyles(new URL(`${tab}.css`, import.meta.url))]).then(([module]) => {
      screen = module.view;
    });
    return download;
  }

  /** @returns {View} the screen, or a placeholder that turns into it */
  function view() {
    if (screen) return screen();
    const body = el('div', { class: 'stack' }, el('p', { class: 'muted' }, text.loading));
    // A browser remembers a failed import until the page is loaded again.
    const offerReload = () => fill(body, el('p', { class: 'callout warn', role: 'alert' }, text.errors.network), button(text.retry, () => location.reload()));
    return { title: text.tabs[tab], tab, body, onShow: (hidden) => fetchScreen().then(() => hidden.aborted || replace(view()), offerReload) };
  }

  return { view, fetchScreen };
}

const warnings = onDemand('warn');

export const warnView = warnings.view;
export const routeView = onDemand('route').view;
export const insightsView = onDemand('insights').view;

/** Warnings that were left on start again as soon as their script has loaded. */
export function resumeWarnings() {
  if (load('warn')) warnings.fetchScreen().catch(() => setChip('warnings', text.map.warningsFailed, () => open(warnView())));
}
