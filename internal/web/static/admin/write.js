// Sends changes to the server. When a reply is lost, the log tells whether the change was made.

import { ApiError, asApiError, orNull, serverNow } from '../shared/api.js';
import { call, session } from './session.js';
import { words } from './words.js';

/** The clocks of two replicas may differ a little. */
const CLOCK_SLACK_MS = 2000;

/** @type {Map<string, number>} When each request whose outcome is unknown was first sent, by the server's clock. */
const unanswered = new Map();

/**
 * Whether a write was refused because what it acts on has changed or gone.
 * @param {unknown} error
 */
export const isConflict = (error) => [404, 409].includes(asApiError(error).status);

/** A failure after which the change may have been made all the same. */
export class UnknownOutcome extends ApiError {}

/**
 * Like call, for a request that changes something. It throws UnknownOutcome if no clear answer came.
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body]
 */
export async function send(method, path, body) {
  const wasOnline = navigator.onLine;
  try {
    return await call(path, { method, body });
  } catch (error) {
    const { status } = asApiError(error);
    if (status >= 500 || (status === 0 && wasOnline)) throw new UnknownOutcome(status, { error: words.unknownOutcome });
    throw error;
  }
}

/**
 * Makes a change that is logged, and returns the reply. If the reply is lost and the log has the change, it returns only
 * `log_id` and the `entry`.
 * @param {string} method
 * @param {string} path under /api/admin
 * @param {unknown} body
 * @param {(entry: LogEntry) => boolean} isThisChange recognises the change among the user's latest log entries
 */
export async function write(method, path, body, isThisChange) {
  const key = JSON.stringify([method, path, body]);
  const sentAt = unanswered.get(key) ?? serverNow() - CLOCK_SLACK_MS;
  let reply;
  try {
    reply = await send(method, `/api/admin${path}`, body);
    // A repeat of a batch finds nothing left to do, and it is the first request that must be announced and undone.
    if (reply?.log_id === null || totalRejected(reply) === 0) reply = await findInLog(sentAt, isThisChange) ?? reply;
  } catch (error) {
    // A browser repeats a request by itself when its connection breaks. The repeat then conflicts with the first one.
    if (error instanceof UnknownOutcome) unanswered.set(key, sentAt);
    else if (!isConflict(error)) throw error;
    reply = await findInLog(sentAt, isThisChange);
    if (!reply) throw error;
  }
  unanswered.delete(key);
  session.dispatchEvent(new Event('write'));
  return reply;
}

/**
 * @param {number} sentAt
 * @param {(entry: LogEntry) => boolean} isThisChange
 */
async function findInLog(sentAt, isThisChange) {
  /** @type {Reply<'listLog'> | null} */
  const log = await call('/api/admin/log', { query: { moderator_id: session.user?.id } }).catch(orNull);
  const entry = log?.entries.find((each) => Date.parse(each.created_at) >= sentAt && !each.reverted_by && isThisChange(each));
  return entry && { log_id: entry.id, entry };
}

/**
 * How much the rejection of a source took back. It is NaN for any other change.
 * @param {any} counts
 */
export const totalRejected = (counts) => counts?.reports + counts?.votes + counts?.flags;

/**
 * Recognises an action on one spot.
 * @param {string} action
 * @param {number} spotId
 * @returns {(entry: LogEntry) => boolean}
 */
export const actionOn = (action, spotId) => (entry) => entry.action === action && entry.spot_id === spotId;

/**
 * Whether one side of a log entry has all these values.
 * @param {LogEntry['after']} state
 * @param {Record<string, unknown>} values
 */
export const hasValues = (state, values) => Object.entries(values).every(([name, value]) => (state?.[name] ?? '') === value);
