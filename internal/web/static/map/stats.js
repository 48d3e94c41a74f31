// The map in figures, its key, and the ways out to the data.

import { api } from '../shared/api.js';
import { el, fill } from '../shared/dom.js';
import { count } from '../shared/format.js';
import { severityBadge } from '../shared/spot.js';
import { text } from '../shared/text.js';
import { region } from './region.js';
import { loadInto } from './sheet.js';
import { words } from './stats-text.js';

/**
 * @param {string} title
 * @param {[string, number][]} rows largest first
 */
function bars(title, rows) {
  return rows.length ? [el('h3', {}, title), el('ul', { class: 'bars' }, rows.map(([label, n]) => {
    const row = el('li', {}, el('span', { dir: 'auto' }, label), el('b', {}, count(n)));
    row.style.setProperty('--share', `${(100 * n) / rows[0][1]}%`);
    return row;
  }))] : [];
}

/** @returns {import('./sheet.js').View} */
export function view() {
  const figures = el('div', { class: 'stack' });
  loadInto(figures, async () => {
    /** @type {Reply<'getStats'>} */
    const { totals, byCategory, byArea } = await api('/api/stats');
    fill(figures,
      el('dl', { class: 'pairs totals' }, Object.entries(words.totals).map(([name, label]) =>
        el('div', {}, el('dt', {}, label), el('dd', {}, count(totals[/** @type {keyof totals} */ (name)]))))),
      bars(words.byCategory, byCategory.map((row) => [text.categories[row.category], row.count])),
      bars(words.byArea, byArea.map((row) => [row.area, row.count])));
  });
  return {
    title: words.title,
    tab: 'stats',
    size: 'tall',
    body: el('div', { class: 'stack' },
      figures,
      el('h3', {}, words.key),
      Object.entries(text.severities).map(([severity, label]) => el('p', { class: 'row' }, severityBadge(Number(severity)), label)),
      el('p', { class: 'row' }, el('span', { class: 'mark cluster severity-4', 'aria-hidden': 'true' }, 12), words.cluster),
      el('p', { class: 'row links' },
        el('a', { href: '/api/export.csv?bom=1' }, words.download), el('a', { href: '/docs' }, words.api), el('a', { href: '/admin' }, words.moderators)),
      region.data_license && el('small', {}, words.license(region.data_license))),
  };
}
