// Sends a moderator's decision on one spot, or on the selection.

import { ApiError, asApiError } from '../shared/api.js';
import { showError, showNotice } from '../shared/notice.js';
import { reload } from './page.js';
import { announce, offerUndo, pushUndo, showSkipped } from './undo.js';
import { words } from './words.js';
import { actionOn, UnknownOutcome, write } from './write.js';

/**
 * Whether denials keep a spot off routes and warnings, which keeping it does not change.
 * @param {Case} spot
 */
export const isDeniedOffRoutes = (spot) =>
  spot.moderation === 'approved' && spot.status === 'disputed' && spot.support === 0 && !spot.resolved_at;

/** @param {Action} action */
export const keeps = (action) => action === 'approve' || action === 'dismiss_flags';

/**
 * The action that leaves a spot on the map as it is. Approving a resolved spot would make it a danger again.
 * @param {Case} spot
 */
export const keepAction = (spot) => (spot.moderation === 'approved' && (spot.flags.length || spot.resolved_at) ? 'dismiss_flags' : 'approve');

/**
 * The card goes at once, so that a slow link does not hold the next one up. It comes back if the server refuses.
 * @param {CardList} cards
 * @param {Case} spot
 * @param {Action} action
 */
export function moderate(cards, spot, action, note = '') {
  if (cards.sending.has(spot.id)) return;
  cards.setSending(spot.id, true);
  if (cards.queue !== 'all' && action !== 'unverify' && action !== 'clear_denials') cards.remove(spot.id, true);

  const send = async () => {
    try {
      const reply = await write('POST', `/spots/${spot.id}/moderate`, { action, note, version: spot.version }, actionOn(action, spot.id));
      const current = await cards.refresh(spot.id, reply.spot);
      const message = keeps(action) && current && isDeniedOffRoutes(current)
        ? words.keptOffRoutes({ title: spot.title })
        : words.doneTo({ action: words.done[action], what: spot.title });
      return announce(message, reply.log_id, () => cards.reveal(spot.id));
    } catch (failure) {
      const error = asApiError(failure);
      const { title } = spot;
      showError(new ApiError(error.status, { error: error instanceof UnknownOutcome ? words.maybeDone({ title }) : words.notDone({ title, reason: error.message }) }));
      await cards.showFailure(spot, error);
      return null;
    } finally {
      cards.setSending(spot.id, false);
    }
  };
  pushUndo(send());
}

/**
 * @param {CardList} cards
 * @param {Action} action
 */
export async function moderateSelection(cards, action) {
  const ids = [...cards.selected];
  const spots = ids.map((id) => /** @type {Case} */ (cards.known.get(id)));
  const versions = Object.fromEntries(spots.map(({ id, version }) => [id, version]));
  /** @type {(entry?: LogEntry) => number[]} */
  const loggedIds = (entry) => /** @type {number[]} */ (entry?.after?.spot_ids ?? []);
  cards.select(ids, false);
  try {
    /** @type {{log_id: number | null, results?: Schemas['Result'][], entry?: LogEntry}} */
    const reply = await write('POST', '/bulk', { ids, action, versions },
      (entry) => entry.action === `bulk_${action}` && loggedIds(entry).every((id) => id in versions));
    const results = new Map(reply.results?.map((result) => [result.id, result]));
    const done = spots.filter(({ id }) => results.get(id)?.ok ?? loggedIds(reply.entry).includes(id));
    showSkipped(spots.filter((spot) => !done.includes(spot)).map((spot) => ({ ...spot, error: results.get(spot.id)?.error })));

    const offRoutes = keeps(action) ? done.filter(isDeniedOffRoutes).length : 0;
    const message = offRoutes
      ? words.keptSomeOffRoutes({ count: offRoutes })
      : words.doneToMany({ action: words.done[action], count: done.length });
    if (reply.log_id) offerUndo(message, reply.log_id);
    else showNotice(words.nothingDone, { tone: 'error' });
    if (!cards.signal.aborted) reload();
  } catch (error) {
    cards.select(ids.filter((id) => cards.shown.has(id)), true);
    showError(error);
  }
}
