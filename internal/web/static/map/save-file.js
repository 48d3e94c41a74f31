// Hands the visitor a file that the page has made or fetched.

import { el } from '../shared/dom.js';

/** Safari reads the file only once its owner has agreed to the download. */
const KEEP_MS = 5 * 60_000;

/** @type {(name: string, contents: Blob) => void} */
export function saveFile(name, contents) {
  const href = URL.createObjectURL(contents);
  el('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}
