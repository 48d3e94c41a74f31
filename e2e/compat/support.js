// Looks features up in MDN's browser compatibility data.

import { createRequire } from 'node:module';

export const data = createRequire(import.meta.url)('@mdn/browser-compat-data');

/** The oldest browsers that the pages support. shared/legacy.js turns older ones away. */
const OLDEST = { chrome: 80, chrome_android: 80, safari_ios: 14 };

/** Finds a feature by its path, as in "api.Element.replaceChildren". */
export const feature = (path) => path.split('.').reduce((node, key) => (node && Object.hasOwn(node, key) ? node[key] : undefined), data);

/** Finds the first feature of this name anywhere under a node. */
export function search(node, name) {
  if (!node || Object.hasOwn(node, name)) return node?.[name];
  return Object.entries(node).map(([key, child]) => key !== '__compat' && search(child, name)).find(Boolean);
}

/** Names the oldest browsers that lack a feature. With `prefixed`, a vendor's spelling of it counts as support. */
export function lacking(found, { prefixed = false } = {}) {
  const version = (text) => parseFloat(String(text).replace('≤', ''));
  return Object.entries(found?.__compat ? OLDEST : {}).filter(([browser, oldest]) => ![found.__compat.support[browser]].flat().some((range) => (
    version(range.version_added) <= oldest && !(version(range.version_removed) <= oldest)
    && !range.flags && !range.alternative_name && (prefixed || !range.prefix)
  ))).map(([browser, oldest]) => `${browser} ${oldest}`);
}
