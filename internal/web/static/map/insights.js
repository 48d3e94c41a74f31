// The map in figures: its hotspots and trends under the filters, its key, and the ways out to the data.

import { api } from '../shared/api.js';
import { categoryLabel, categoryLabels, severityLabels } from '../shared/categories.js';
import { button, el, fill } from '../shared/dom.js';
import { count } from '../shared/format.js';
import { spotPin } from '../shared/spot.js';
import { describeFilters, filterQuery, filtersView, onFilter, showsHistory } from './filters.js';
import { hotspotSummary, showHotspot } from './hotspot.js';
import { areaChoice, bringIntoView, drawHotspots, rankBadge } from './insights-map.js';
import { reportView } from './insights-report.js';
import { categoryTotals, hotspotTable, loadHotspots, loadSeries, scopeSentence, seriesTable, sumByKey, total, weekdayName } from './insights-series.js';
import { barTable, monthChart, section } from './insights-tables.js';
import { words } from './insights-text.js';
import { map } from './map.js';
import { hideMarkers } from './markers.js';
import { region } from './region.js';
import { loadInto, push } from './sheet.js';
import { listRow } from './spot-row.js';

/** @typedef {import('./insights-series.js').Query} Query */
/** @typedef {{hotspots: Hotspot[], query: Query, basis: string}} Ranking with the filters that gave it, and what it goes by */

const TOTALS = /** @type {const} */ (['total', 'confirmed', 'unverified', 'this_week']);
const HOTSPOTS = 20;
/** The rest are a tap away, so that the charts are not buried. */
const HOTSPOTS_AT_FIRST = 5;
/** Over a longer time than this, the years get a chart too. */
const MANY_MONTHS = 24;

/** @returns {View} */
export function view() {
  const closed = new AbortController();
  const pins = L.layerGroup();
  const layer = L.layerGroup([pins]);
  const area = areaChoice(layer, load);
  const scope = el('p', { class: 'muted' });
  const figures = el('div', { class: 'stack' });
  /** @type {Hotspot[]} */
  let hotspots = [];
  /** @type {Series} */
  let months = [];

  function load() {
    const query = { ...filterQuery({ history: true }), bbox: area.bbox() };
    scope.textContent = scopeSentence(describeFilters());
    // The last figures must not stand under new filters.
    fill(figures);
    pins.clearLayers();
    loadInto(figures, async (isLatest) => {
      /** @type {[Reply<'getStats'>, Ranking, Series, Series]} */
      const [stats, ranking, byMonth, byWeekday] = await Promise.all([
        api('/api/stats', { query }), rankHotspots(query), loadSeries(query, 'month'), loadSeries(query, 'weekday')]);
      if (!isLatest()) return;
      [hotspots, months] = [ranking.hotspots, byMonth];
      const open = (/** @type {Hotspot} */ hotspot) => showHotspot(hotspot, ranking.query);
      fill(figures, totals(stats), total(months) ? [hotspotList(ranking, open), ...charts(months, byWeekday), areas(stats)] : el('p', { class: 'callout' }, words.empty));
      drawHotspots(pins, hotspots, open);
      if (figures.isConnected && !area.bounds()) bringIntoView(undefined, hotspots);
    });
  }

  function openReport() {
    layer.remove(); // the report draws its own month's hotspots
    push(reportView(months, area.bounds()));
  }

  onFilter(load, closed.signal);
  load();

  return {
    title: words.title,
    tab: 'insights',
    size: 'half',
    expandable: true,
    body: el('div', { class: 'stack insights' },
      area.element,
      el('div', { class: 'scope' }, scope, button(words.changeFilters, () => push(filtersView), 'quiet small')),
      figures,
      button(words.report.open, openReport),
      key()),
    onShow() {
      hideMarkers(true);
      layer.addTo(map);
      bringIntoView(area.bounds(), hotspots);
    },
    onClose() {
      closed.abort();
      layer.remove();
      hideMarkers(false);
    },
  };
}

/**
 * Ranks by today's weight, unless the filters ask about the past or every spot has faded, as in an imported archive.
 * @param {Query} filters
 * @returns {Promise<Ranking>}
 */
async function rankHotspots(filters) {
  if (!filters.incident_from && !filters.incident_to && !showsHistory()) {
    const query = { ...filters, active: 1 };
    const hotspots = await loadHotspots(query, HOTSPOTS);
    if (hotspots.length) return { hotspots, query, basis: words.rankedNow };
  }
  const query = { ...filters, date_from: '1900-01-01' }; // Any date filter makes the server ignore age.
  return { hotspots: await loadHotspots(query, HOTSPOTS), query, basis: words.rankedEver };
}

/** @param {Reply<'getStats'>} stats */
function totals(stats) {
  return el('dl', { class: 'totals' }, TOTALS.map((name) => el('div', {}, el('dt', {}, words.totals[name]), el('dd', {}, count(stats.totals[name])))));
}

/** @type {(ranking: Ranking, open: (hotspot: Hotspot) => void) => HTMLElement} */
function hotspotList({ hotspots, basis }, open) {
  const rows = hotspots.map((hotspot, i) => listRow(rankBadge(i + 1, hotspot.max_severity), hotspot.name, hotspotSummary(hotspot),
    () => open(hotspot), hotspot.trend !== 'steady' && words.trends[hotspot.trend]));
  const list = el('ol', { class: 'rows' }, rows.slice(0, HOTSPOTS_AT_FIRST));
  const more = button(words.allHotspots({ total: rows.length }), () => {
    list.append(...rows);
    rows[HOTSPOTS_AT_FIRST].querySelector('button')?.focus();
    more.remove();
  }, 'small');
  return section(words.hotspots, 'hotspots', hotspotTable(hotspots),
    list,
    rows.length > HOTSPOTS_AT_FIRST && more,
    el('p', { class: 'muted' }, rows.length ? basis : words.noHotspots));
}

/** @type {(months: Series, weekdays: Series) => Child[]} */
function charts(months, weekdays) {
  const byYear = [[words.year, words.spots], ...sumByKey(months.map((each) => [each.period.slice(0, 4), each.count]))];
  const byWeekday = [[words.weekday, words.spots], ...weekdays.map((each, i) => [weekdayName(i), each.count])];
  const byCategory = [[words.category, words.spots], ...[...categoryTotals(months)].map(([id, n]) => [categoryLabel(id), n])];
  return [
    monthChart(months),
    months.length > MANY_MONTHS && section(words.byYear, 'by-year', byYear, barTable(words.byYear, byYear)),
    section(words.byWeekday, 'by-weekday', seriesTable(words.weekday, weekdays), barTable(words.byWeekday, byWeekday)),
    section(words.byCategory, 'by-category', byCategory, barTable(words.byCategory, byCategory)),
    el('p', { class: 'muted' }, words.counting),
  ];
}

/** @param {Reply<'getStats'>} stats */
function areas({ byArea }) {
  const table = [[words.area, words.spots], ...byArea.map((row) => [row.area, row.count])];
  return byArea.length > 0 && section(words.byArea, 'by-area', table, barTable(words.byArea, table));
}

function key() {
  // Categories may word their severities differently. Only words that they all share can stand in one key.
  const [first, ...others] = Object.keys(categoryLabels()).map((id) => severityLabels(id));
  const labels = first && others.every((each) => JSON.stringify(each) === JSON.stringify(first)) ? first : severityLabels();
  return el('div', { class: 'stack key' },
    el('h3', {}, words.key),
    Object.entries(labels).map(([severity, label]) => el('p', {}, spotPin({ severity: Number(severity) }), label)),
    el('p', {}, el('span', { class: 'mark cluster severity-4', 'aria-hidden': 'true' }, 12), words.cluster),
    el('div', { class: 'row links' },
      el('a', { href: '/api/export.csv?bom=1' }, words.download), el('a', { href: '/docs' }, words.api), el('a', { href: '/admin' }, words.moderators)),
    region.data_license && el('small', {}, words.license({ name: region.data_license })));
}
