// The words that the route, warnings and insights screens share.

import { count, distance } from '../shared/format.js';

/** @type {Record<string, string>} */
export const MODES = { motorcycle: 'By boda', car: 'By car', bicycle: 'By bicycle', foot: 'On foot' };

export const hotspotWords = {
  title: 'Hotspot',
  /** @param {string} name */
  named: (name) => `Hotspot: ${name}`,
  /** @type {(n: number, severity: number) => string} */
  summary: (n, severity) => (n === 1 ? `1 spot, of severity ${severity}` : `${count(n)} spots, the worst of severity ${severity}`),
  /** @type {(name: string, summary: string) => string} */
  mark: (name, summary) => `Hotspot: ${name}. ${summary}`,
  /** @type {(n: number, meters: number) => string} */
  within: (n, meters) => (n === 1 ? `1 spot lies within ${distance(meters)} of here.` : `${count(n)} spots lie within ${distance(meters)} of here.`),
  more: 'Show more',
};
