// Tells of each change that was made, takes changes back, and names the spots that a batch left alone.

import { orNull } from '../shared/api.js';
import { button, el, fill } from '../shared/dom.js';
import { iconButton } from '../shared/icons.js';
import { clearNotice, showError, showNotice } from '../shared/notice.js';
import { text } from '../shared/text.js';
import { numbered, reload, spotAddress } from './page.js';
import { call, session } from './session.js';
import { words } from './words.js';
import { write } from './write.js';

/** @typedef {() => Promise<void>} Undo */

const UNDO_SECONDS = 10;
const MAX_LOG_PAGE = 1000;

/** @type {Promise<Undo | null>[]} How to take back each change, newest last. A change that failed gives null. */
const undoStack = [];

/** It stays at the top of the page until it is dismissed, so that each of its links can be followed. */
export const skippedSpots = el('div', { class: 'callout warn dismissible skipped', role: 'alert' });

session.addEventListener('change', () => {
  undoStack.length = 0;
  fill(skippedSpots);
  if (!session.user) clearNotice('result');
});

/** @param {{id: number, title?: string | null, error?: string}[]} spots */
export function showSkipped(spots) {
  fill(skippedSpots, spots.length > 0 && [
    el('div', {},
      el('b', {}, words.skipped({ count: spots.length })),
      el('ul', {}, spots.map(({ id, title, error }) =>
        el('li', {}, el('a', { href: spotAddress(id), dir: 'auto' }, numbered(id, title ?? '')), error && el('small', {}, error))))),
    iconButton('close', text.dismiss, () => fill(skippedSpots)),
  ]);
}

/**
 * Reverts a log entry and says so.
 * @param {number} logId
 */
export async function revert(logId) {
  /** @type {Partial<Reply<'revert'>>} */
  const { results = [] } = await write('POST', `/log/${logId}/revert`, undefined, (entry) => entry.reverts === logId);
  const skipped = results.filter(({ ok }) => !ok);
  /** @type {Reply<'listLog'> | null} If the log cannot be read, the spots go by their numbers alone. */
  const log = skipped.length ? await call('/api/admin/log', { query: { batch_id: logId, limit: MAX_LOG_PAGE } }).catch(orNull) : null;
  showSkipped(skipped.map((result) => ({ ...result, title: log?.entries.find((entry) => entry.spot_id === result.id)?.spot_title })));
  showNotice(skipped.length ? words.partlyUndone : words.undone);
}

/**
 * Tells of a change, with a button that takes it back.
 * @param {string} message
 * @param {number} logId
 * @param {() => unknown} redraw brings the page up to date after the undo
 * @returns {Undo}
 */
export function announce(message, logId, redraw = reload) {
  let used = false;
  const undo = async () => {
    if (used) return;
    used = true;
    try {
      await revert(logId);
      await redraw();
    } catch (error) {
      used = false;
      showError(error);
    }
  };
  showNotice(message, { seconds: UNDO_SECONDS }).lastElementChild?.before(button(words.undo, undo, 'quiet'));
  return undo;
}

/**
 * Makes a change, which may still be on its way, the next one for undoLast.
 * @param {Promise<Undo | null>} change
 */
export const pushUndo = (change) => void undoStack.push(change);

/** @type {(...args: Parameters<typeof announce>) => void} */
export const offerUndo = (...args) => pushUndo(Promise.resolve(announce(...args)));

/** Takes back the last change, waiting for it if it is still on its way. */
export const undoLast = async () => (await undoStack.pop())?.();
