// Loads the region, on which the whole page depends, and then the page.

import { ApiError } from '../shared/api.js';
import { button, el, fill } from '../shared/dom.js';
import { text } from '../shared/text.js';
import { isEmbedded } from './address.js';
import { loadRegion } from './region.js';

document.title = text.name;
const splash = /** @type {HTMLElement} */ (document.querySelector('.splash'));

loadRegion().then(() => import(isEmbedded ? './embed.js' : './main.js')).then(() => splash.remove(), (error) => {
  const expected = error instanceof ApiError;
  document.querySelector('.app')?.remove();
  fill(splash, el('h1', {}, text.name), el('p', { role: 'alert' }, expected ? error.message : text.errors.start), button(text.retry, () => location.reload(), 'primary'));
  if (!expected) throw error;
});
