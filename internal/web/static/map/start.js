// Everything on the page depends on the region, so the rest runs once that is known.

import { asApiError } from '../shared/api.js';
import { button, el } from '../shared/dom.js';
import { text } from '../shared/text.js';
import { loadRegion } from './region.js';

document.documentElement.lang = text.locale;
document.title = text.name;
const splash = el('main', { class: 'splash stack' }, el('h1', {}, text.name));
document.body.prepend(splash);

try {
  await loadRegion();
  await import('./main.js');
  splash.remove();
} catch (error) {
  splash.append(el('p', { role: 'alert' }, asApiError(error).message), button(text.retry, () => location.reload(), 'primary'));
}
