// Sends a moderator's decisions, and takes them back.

import { asApiError } from '../shared/api.js';
import { button } from '../shared/dom.js';
import { clearNotice, showError, showNotice } from '../shared/notice.js';
import { reload } from './page.js';
import { session, signed, write } from './session.js';
import { words } from './words.js';

/** @typedef {import('./board.js').Board} Board */
/** @typedef {import('./board.js').Case} Case */

const UNDO_SECONDS = 10;

/** @type {Promise<(() => Promise<void>) | null>[]} How to take back each change, newest last; null if it failed. */
const undoes = [];
session.addEventListener('change', () => {
  undoes.length = 0;
  if (!session.user) clearNotice('result');
});

/** @param {Schemas['Result'][]} results */
const failures = (results) => results.filter(({ ok }) => !ok);

/**
 * @param {number} id
 * @returns {Promise<Case>}
 */
export const readCase = async (id) => (await signed(`/api/admin/spots/${id}`)).spot;

/**
 * Reverts a log entry and says so.
 * @param {number} logId
 */
export async function revert(logId) {
  const { results } = await write('POST', `/log/${logId}/revert`);
  showNotice(words.undone + words.leftAlone(failures(results).length));
}

/**
 * Tells of a change, with a button that takes it back.
 * @param {Board} board
 * @param {string} message
 * @param {number} logId
 * @param {number} [spotId] if the change touched one spot only
 */
function announce(board, message, logId, spotId) {
  let used = false;
  const undo = async () => {
    if (used) return;
    used = true;
    try {
      await revert(logId);
      if (!spotId || board.left.aborted) return void reload();
      board.update([await readCase(spotId)]);
      board.cards.get(spotId)?.element.focus();
    } catch (error) {
      used = false;
      showError(asApiError(error));
    }
  };
  const notice = showNotice(message, { seconds: UNDO_SECONDS });
  notice.classList.toggle('one-line', Boolean(spotId));
  notice.lastElementChild?.before(button(words.undo, undo, 'quiet'));
  return undo;
}

/** @type {(...args: Parameters<typeof announce>) => void} */
export const offerUndo = (...args) => void undoes.push(Promise.resolve(announce(...args)));

/** Takes back the last change, waiting for it if it is still on its way. */
export const undoLast = async () => (await undoes.pop())?.();

/**
 * Puts a spot back on show after a failed change, as it is now if someone else got there first.
 * @param {Board} board
 * @param {Case} spot
 * @param {import('../shared/api.js').ApiError} error
 */
export async function recover(board, spot, error) {
  try {
    const current = error.status === 404 || error.status === 409 ? await readCase(spot.id) : spot;
    board.update([current], current.version === spot.version ? error.message : words.spot.changed);
  } catch (next) {
    if (asApiError(next).status !== 404) return board.update([spot], error.message);
    board.forget(spot.id);
    showNotice(words.spot.gone, { tone: 'error' });
  }
}

/**
 * The card goes at once, so that a slow link does not hold the next one up. It comes back if the server refuses.
 * @param {Board} board
 * @param {Case} spot
 * @param {Schemas['Action']} action
 */
export function rule(board, spot, action, note = '') {
  if (board.sending.has(spot.id)) return;
  board.sending.add(spot.id);
  const element = board.cards.get(spot.id)?.element;
  element?.setAttribute('aria-busy', 'true');
  if (board.queue !== 'all' && action !== 'unverify' && action !== 'clear_denials') board.drop(spot.id, true);

  const send = async () => {
    try {
      const reply = await write('POST', `/spots/${spot.id}/moderate`, { action, note, version: spot.version });
      board.update([reply.spot]);
      return announce(board, `${words.done[action]}: ${spot.title}`, reply.log_id, spot.id);
    } catch (failure) {
      const error = asApiError(failure);
      showError({ ...error, message: words.notDone(spot.title, error.message) });
      await recover(board, spot, error);
      return null;
    } finally {
      board.sending.delete(spot.id);
      element?.removeAttribute('aria-busy');
      board.dispatchEvent(new Event('change'));
    }
  };
  undoes.push(send());
}

/**
 * @param {Board} board
 * @param {Schemas['Action']} action
 */
export async function ruleOnSelection(board, action) {
  const ids = [...board.selected];
  const versions = Object.fromEntries(ids.map((id) => [id, board.known.get(id)?.version]));
  board.select(ids, false);
  try {
    /** @type {Reply<'moderateSpots'>} */
    const { results, log_id: logId } = await write('POST', '/bulk', { ids, action, versions });
    const failed = failures(results).length;
    const message = `${words.done[action]}: ${words.spots(ids.length - failed)}.${words.leftAlone(failed)}`;
    if (logId) offerUndo(board, message, logId);
    else showNotice(message, { tone: 'error' });
    if (!board.left.aborted) reload();
  } catch (error) {
    board.select(ids, true);
    showError(asApiError(error));
  }
}
