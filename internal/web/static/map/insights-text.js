// The words of the insights screen and its monthly report.

import { count } from '../shared/format.js';

/** @typedef {(value: string) => string} Phrase */

export const words = {
  title: 'Insights',
  area: 'Area',
  wholeRegion: 'Everywhere',
  areaInView: 'Area in view',
  /** @param {string[]} filters */
  scope: (filters) => (filters.length ? `Filtered by: ${filters.join('; ')}.` : 'No filters are set.'),
  changeFilters: 'Change filters',
  empty: 'No spots match this area and these filters.',
  totals: { total: 'Spots', confirmed: 'Confirmed', unverified: 'Unverified', this_week: 'New this week' },

  hotspots: 'Hotspots',
  rankedNow: 'A hotspot is all that lies within 150 m of a point. Grave, recent and well confirmed spots rank it higher. Faded spots are left out.',
  rankedEver: 'A hotspot is all that lies within 150 m of a point. This ranking is of the past: old and faded spots count as much as new ones.',
  noHotspots: 'There are no hotspots.',
  /** @type {(rank: number, name: string) => string} */
  rankedHotspot: (rank, name) => `Hotspot ${rank}: ${name}`,
  /** @param {number} n */
  allHotspots: (n) => `Show all ${n}`,
  /** @type {Record<string, string>} */
  trends: { rising: '↑ Rising', falling: '↓ Falling', steady: '' },
  hotspotColumns: ['Rank', 'Name', 'Spots', 'Weight', 'Worst severity', 'Latitude', 'Longitude'],

  byMonth: 'By month',
  byYear: 'By year',
  byWeekday: 'By day of the week',
  byCategory: 'By kind of danger',
  byArea: 'Most reported areas',
  month: 'Month',
  year: 'Year',
  weekday: 'Day',
  category: 'Danger',
  spots: 'Spots',
  /** @type {(n: number, period: string) => string} */
  peak: (n, period) => `The most was ${count(n)}, in ${period}.`,
  counting: 'A spot counts on the day of its incident, or else of its report. Faded spots count too.',
  showTable: 'Show as a table',
  csv: 'CSV',
  /** @type {Phrase} */
  csvOf: (title) => `CSV: ${title}`,

  key: 'What the pins on the map mean',
  cluster: 'Several spots, coloured by the worst',
  /** @type {Phrase} */
  license: (name) => `Data licence: ${name}`,
  download: 'Download the data',
  api: 'API',
  moderators: 'Moderators',

  report: {
    open: 'Monthly report to print',
    title: 'Monthly report',
    place: 'Or search for a place',
    print: 'Print, or save as PDF',
    /** @type {(month: string, area: string) => string} */
    heading: (month, area) => `${area}: ${month}`,
    /** @type {Phrase} */
    around: (place) => `Around ${place}`,
    /** @type {Phrase} */
    partOf: (region) => `Part of ${region}`,
    /** @type {(n: number, month: string, before: number, monthBefore: string) => string} */
    totals: (n, month, before, monthBefore) => (n === 1
      ? `There was 1 spot in ${month}, against ${count(before)} in ${monthBefore}.`
      : `There were ${count(n)} spots in ${month}, against ${count(before)} in ${monthBefore}.`),
    /** @type {(n: number, before: number) => string} */
    difference(n, before) {
      const percent = Math.round((100 * Math.abs(n - before)) / before);
      if (!before || !percent) return '';
      return n > before ? `That is ${count(percent)}% more.` : `That is ${percent}% fewer.`;
    },
    unfinished: 'This month is not over, so its figures are not complete.',
    change: 'Change',
    /** @param {number} n */
    signed: (n) => (n > 0 ? `+${count(n)}` : count(n)),
    /** @type {Phrase} */
    hotspotsIn: (month) => `Hotspots in ${month}`,
    hotspotColumns: ['Place', 'Spots', 'Worst severity'],
    /** @type {(rank: number, name: string) => string} */
    ranked: (rank, name) => `${rank}. ${name}`,
    none: 'There were none.',
    mapMeaning: 'The map numbers the month’s hotspots, each of which is all that lies within 150 m of a point.',
    /** @type {Phrase} */
    bounds: (bbox) => `The area’s west, south, east and north edges are ${bbox}.`,
    /** @type {(site: string, date: string) => string} */
    source: (site, date) => `The figures are those on ${site} on ${date}, and cover only what has been reported.`,
  },
};
