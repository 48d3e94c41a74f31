// A report of one month in one area, beside the month before, laid out for printing.

import { serverNow } from '../shared/api.js';
import { categoryLabel } from '../shared/categories.js';
import { button, el, field, fill, select } from '../shared/dom.js';
import { count, day } from '../shared/format.js';
import { locale } from '../shared/i18n.js';
import { describeFilters, filterQuery, onFilter } from './filters.js';
import { showHotspot } from './hotspot.js';
import { areaChoice, bringIntoView, drawHotspots } from './insights-map.js';
import { categoryTotals, hotspotTable, loadHotspots, loadSeries, monthName, scopeSentence, total, weekdayName } from './insights-series.js';
import { barTable, monthChart, section } from './insights-tables.js';
import { words } from './insights-text.js';
import { map } from './map.js';
import { region } from './region.js';
import { today } from './report-check.js';
import { searchBox } from './search.js';
import { loadInto } from './sheet.js';

/** @typedef {{name: string, weekdays: Series, hotspots: Hotspot[]}} Month */

const HOTSPOTS = 10;
/** The side of the square that a place from the search stands for. */
const PLACE_METERS = 4000;
/** The room for the map on A4 or Letter paper, in CSS pixels. */
const PRINTED_MAP = { width: 680, height: 400 };

/** @type {(month: string, months: number) => string} both months are written as in 2026-03 */
function addMonths(month, months) {
  const date = new Date(`${month}-01`);
  date.setUTCMonth(date.getUTCMonth() + months);
  return date.toISOString().slice(0, 7);
}

/** @type {(first: string, last: string) => {date_from: string, date_to: string}} */
const datesOf = (first, last) => ({
  date_from: `${first}-01`,
  date_to: new Date(Date.parse(`${addMonths(last, 1)}-01`) - 1).toISOString().slice(0, 10),
});

const thisMonth = () => today().slice(0, 7);

/**
 * @param {Series} months whose last whole month with any spots is shown first
 * @param {L.LatLngBounds | undefined} bounds
 * @returns {View}
 */
export function reportView(months, bounds) {
  const closed = new AbortController();
  const pins = L.layerGroup();
  const layer = L.layerGroup([pins]).addTo(map);
  const [firstYear, firstMonth] = (months.filter((each) => each.count && each.period < thisMonth()).pop()?.period ?? thisMonth()).split('-');
  const month = select('month', Object.fromEntries(Array.from({ length: 12 }, (_, i) =>
    [i + 1, new Date(2024, i).toLocaleDateString(locale, { month: 'long' })])), String(Number(firstMonth)));
  const year = el('input', { type: 'number', min: 1900, max: thisMonth().slice(0, 4), required: true, value: firstYear });
  const area = areaChoice(layer, () => {
    search.input.value = area.place();
    load();
  }, bounds);
  const search = searchBox(words.report.search, words.report.search, (found) => area.set(L.latLng(found).toBounds(PLACE_METERS), search.input.value));
  const print = button(words.report.print, () => window.print(), 'primary');
  const paper = el('article', { class: 'stack paper' });

  function load() {
    fill(paper);
    pins.clearLayers();
    print.disabled = true;
    if (!year.reportValidity()) return;
    const chosen = `${year.valueAsNumber}-${month.value.padStart(2, '0')}`;
    const filters = { ...filterQuery({ history: true }), since: '', incident_from: '', incident_to: '', bbox: area.bbox() };
    const queryFor = (/** @type {string} */ first, last = first) => ({ ...filters, ...datesOf(first, last) });

    /** @type {(period: string) => Promise<Month>} */
    async function loadMonth(period) {
      const [weekdays, hotspots] = await Promise.all([loadSeries(queryFor(period), 'weekday'), loadHotspots(queryFor(period), HOTSPOTS)]);
      return { name: monthName(period), weekdays, hotspots };
    }

    loadInto(paper, async (isLatest) => {
      const [now, before, lastYear] = await Promise.all([
        loadMonth(chosen), loadMonth(addMonths(chosen, -1)), loadSeries(queryFor(addMonths(chosen, -12), chosen), 'month')]);
      if (!isLatest() || !year.validity.valid || closed.signal.aborted) return;
      fill(paper,
        el('h3', { class: 'paper-title', dir: 'auto' }, headline(now.name, area.place(), area.bounds())),
        el('p', {}, summary(now, before)),
        chosen >= thisMonth() && el('p', { class: 'callout warn' }, words.report.unfinished),
        el('p', { class: 'muted' }, scopeSentence(describeFilters({ dates: false }))),
        el('div', { class: 'paper-columns' }, comparisons(now, before), [now, before].map(hotspotRanking)),
        total(lastYear) > 0 && monthChart(lastYear),
        footnote(area.bbox()));
      drawHotspots(pins, now.hotspots, (hotspot) => showHotspot(hotspot, queryFor(chosen)));
      bringIntoView(area.bounds(), now.hotspots);
      print.disabled = false;
    });
  }

  onFilter(load, closed.signal);
  load();

  return {
    title: words.report.title,
    size: 'half',
    body: el('div', { class: 'stack insights' },
      el('div', { class: 'stack paper-choices' },
        el('div', { class: 'pairs', onchange: load }, field(words.month, month), field(words.year, year)),
        area.element,
        search.element,
        print),
      paper),
    onShow: preparePrinting,
    onClose() {
      closed.abort();
      layer.remove();
    },
  };
}

/** @type {(month: string, place: string, bounds: L.LatLngBounds | undefined) => string} */
function headline(month, place, bounds) {
  if (place) return words.report.ofPlace({ place, month });
  return bounds ? words.report.ofPart({ region: region.name, month }) : words.report.ofRegion({ region: region.name, month });
}

/** @type {(now: Month, before: Month) => string} */
function summary(now, before) {
  const [spots, spotsBefore] = [total(now.weekdays), total(before.weekdays)];
  const totals = words.report.totals({ count: spots, month: now.name, before: count(spotsBefore), monthBefore: before.name });
  const percent = spotsBefore && Math.round((100 * (spots - spotsBefore)) / spotsBefore);
  if (!percent) return totals;
  return `${totals} ${percent > 0 ? words.report.more({ percent: count(percent) }) : words.report.fewer({ percent: count(-percent) })}`;
}

/** @type {(now: Month, before: Month) => HTMLElement[]} */
function comparisons(now, before) {
  /** @type {(title: string, file: string, heading: string, rows: [string, number, number][]) => HTMLElement} */
  function compare(title, file, heading, rows) {
    const headings = [heading, now.name, before.name, words.report.change];
    const changes = rows.map(([name, a, b]) => ({ figures: [name, a, b], change: a - b }));
    return section(title, file, [headings, ...changes.map(({ figures, change }) => [...figures, change])],
      barTable(title, [headings, ...changes.map(({ figures, change }) => [...figures, (change > 0 ? '+' : '') + count(change)])]));
  }
  const [kindsNow, kindsBefore] = [now, before].map(({ weekdays }) => categoryTotals(weekdays));
  const kinds = [...new Set([...kindsNow.keys(), ...kindsBefore.keys()])];
  return [
    compare(words.byCategory, 'by-category', words.category, kinds.map((id) => [categoryLabel(id), kindsNow.get(id) ?? 0, kindsBefore.get(id) ?? 0])),
    compare(words.byWeekday, 'by-weekday', words.weekday, now.weekdays.map((each, i) => [weekdayName(i), each.count, before.weekdays[i].count])),
  ];
}

/** @param {Month} month */
function hotspotRanking({ name, hotspots }) {
  const title = words.report.hotspotsIn({ month: name });
  const rows = hotspots.map((hotspot, i) => [words.report.ranked({ rank: i + 1, name: hotspot.name }), hotspot.count, hotspot.max_severity]);
  return section(title, 'hotspots', hotspotTable(hotspots),
    rows.length ? barTable(title, [[words.place, words.spots, words.worstSeverity], ...rows]) : el('p', { class: 'muted' }, words.report.none));
}

/** @param {string} bbox */
function footnote(bbox) {
  return el('p', { class: 'muted' }, [
    words.report.mapMeaning,
    bbox && words.report.bounds({ edges: bbox.replace(/,/g, ', ') }),
    words.counting,
    words.report.source({ site: location.host, date: day(new Date(serverNow()).toISOString()) }),
    region.data_license && words.license({ name: region.data_license }),
  ].filter(Boolean).join(' '));
}

/**
 * The map is printed at its size on the screen and scaled to fit, as it could not load new tiles in time.
 * @param {AbortSignal} hidden
 */
function preparePrinting(hidden) {
  const { classList, style } = document.documentElement;
  function measure() {
    const { x, y } = map.getSize();
    style.setProperty('--map-width', `${x}px`);
    style.setProperty('--map-height', `${y}px`);
    style.setProperty('--map-scale', String(Math.min(1.5, PRINTED_MAP.width / x, PRINTED_MAP.height / y)));
  }
  measure();
  map.on('resize', measure);
  classList.add('printing-report');
  hidden.addEventListener('abort', () => {
    map.off('resize', measure);
    classList.remove('printing-report');
  });
}
