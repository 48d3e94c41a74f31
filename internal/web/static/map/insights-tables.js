// Figures as charts and tables, each of which can be downloaded as CSV.

import { button, el } from '../shared/dom.js';
import { count } from '../shared/format.js';
import { drawing } from '../shared/icons.js';
import { monthName, seriesTable } from './insights-series.js';
import { words } from './insights-text.js';
import { saveFile } from './save-file.js';

/** @typedef {(string | number)[][]} Table its first row is the headings, and its first column names each row */

/**
 * A titled part of a screen, with its figures to download.
 * @param {string} title
 * @param {string} file the download's name, without its ending
 * @param {Table} table
 * @param {Child[]} content
 */
export function section(title, file, table, ...content) {
  const download = button(words.csv, () => saveFile(`${file}.csv`, new Blob([toCsv(table)], { type: 'text/csv' })), 'quiet small');
  download.setAttribute('aria-label', words.csvOf({ title }));
  return el('div', { class: 'figures', role: 'group', 'aria-label': title }, el('div', { class: 'figures-head' }, el('h3', {}, title), download), content);
}

/**
 * Excel needs the byte order mark to read UTF-8. An apostrophe stops it from running someone's text as a formula.
 * @param {Table} table
 */
function toCsv(table) {
  /** @param {string | number} value */
  const cell = (value) => (typeof value === 'number' ? value : `"${value.replace(/^\s*[=+\-@]/, "'$&").replace(/"/g, '""')}"`);
  return `\uFEFF${table.map((row) => `${row.map(cell).join()}\r\n`).join('')}`;
}

/**
 * A table that is its own bar chart: each row's first figure is drawn under its name.
 * @param {string} title
 * @param {Table} table
 */
export function barTable(title, [headings, ...rows]) {
  const largest = Math.max(1, ...rows.map((row) => Number(row[1])));
  return el('table', { 'aria-label': title },
    el('thead', {}, el('tr', {}, headings.map((heading) => el('th', { scope: 'col' }, heading)))),
    el('tbody', {}, rows.map(([name, ...figures]) => {
      const heading = el('th', { scope: 'row' }, el('bdi', {}, name));
      heading.style.setProperty('--share', `${(100 * Number(figures[0])) / largest}%`);
      return el('tr', {}, heading, figures.map((figure) => el('td', {}, typeof figure === 'number' ? count(figure) : figure)));
    })));
}

/**
 * A column for each month, with the table folded away below it.
 * @param {Series} months at least one
 */
export function monthChart(months) {
  const rows = months.map((each) => ({ name: monthName(each.period), figure: each.count }));
  const peak = rows.reduce((best, row) => (row.figure > best.figure ? row : best));
  const top = peak.figure || 1;
  const columns = drawing('columns', `0 0 ${rows.length} ${top}`, rows.map(({ figure }, i) => `M${i + 0.1} ${top}v${-figure}h.8v${figure}z`).join(''));
  columns.setAttribute('preserveAspectRatio', 'none');
  const ends = new Set([rows[0], rows[rows.length - 1]]);
  const table = [[words.month, words.spots], ...rows.map(({ name, figure }) => [name, figure])];
  return section(words.byMonth, 'by-month', seriesTable(words.month, months), el('div', {},
    el('p', { class: 'muted' }, words.peak({ figure: count(peak.figure), period: peak.name })),
    columns,
    el('p', { class: 'axis', 'aria-hidden': 'true' }, [...ends].map(({ name }) => el('small', {}, name))),
    el('details', {}, el('summary', {}, words.showTable), barTable(words.byMonth, table))));
}
