// The kinds of danger that this server maps, in the page's language.

import { CATEGORY_ICONS } from './icons.js';
import { language } from './i18n.js';
import { text } from './text.js';

/** @typedef {Region['category_details'][number]} CategoryDetails */

/** @type {CategoryDetails[]} */
let categories = [];

/** @param {CategoryDetails[]} details the region's `category_details` */
export function setCategories(details) {
  categories = details;
}

/** @param {string} id */
export const category = (id) => categories.find((each) => each.id === id);

/**
 * Picks the page's language, else English, else the first that the operator wrote.
 * @template T
 * @param {Record<string, T> | null} [byLanguage]
 * @returns {T | undefined}
 */
export const translated = (byLanguage) => byLanguage?.[language] ?? byLanguage?.[language.split('-')[0]] ?? byLanguage?.en ?? Object.values(byLanguage ?? {})[0];

/**
 * A category that was added since the page opened goes by its id.
 * @param {string} id
 */
export const categoryLabel = (id) => translated(category(id)?.label) ?? id.replace(/_/g, ' ');

/** Labels by id. Retired categories take no new reports, so they are left out unless asked for. */
export function categoryLabels({ retired = false } = {}) {
  return Object.fromEntries(categories.filter((each) => retired || !each.retired).map(({ id }) => [id, categoryLabel(id)]));
}

/** @param {string} id */
export const categoryIcon = (id) => CATEGORY_ICONS.find((name) => name === category(id)?.icon) ?? 'warning';

/**
 * The words for severities 1 to 5 in a category, or neutral ones.
 * @param {string} [id]
 * @returns {Record<number, string>}
 */
export function severityLabels(id = '') {
  const words = translated(category(id)?.severities);
  return words ? Object.fromEntries(words.map((word, i) => [i + 1, word])) : text.severities;
}
