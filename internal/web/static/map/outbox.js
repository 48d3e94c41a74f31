// This device's reports. Each is stored before it is sent, and keeps one Idempotency-Key, so that a lost reply, a
// reload or a second tab can neither lose nor double it.

import { ApiError, api, asApiError, backOff } from '../shared/api.js';
import { Failure, showError, showNotice } from '../shared/notice.js';
import { load, randomId, save } from '../shared/storage.js';
import { text } from '../shared/text.js';
import { announce } from './live.js';
import { describeRefusal } from './report-check.js';

/**
 * @typedef {object} Entry
 * @property {string} key
 * @property {Schemas['NewReport'] & Point} report
 * @property {'waiting' | 'discarded' | 'refused' | 'held' | 'sent' | 'rejected' | 'withdrawing' | 'merged' | 'erased'} state
 * @property {boolean} [unsure] whether a try may have got through
 * @property {{from: number, ms: number}} [pause] that a 429 asked for
 * @property {string} [problem] why it was refused
 * @property {number} [id]
 * @property {string} [token]
 * @property {number} [mergedInto]
 */

export const outbox = new EventTarget();

/** @returns {Entry[]} newest first */
export const entries = () => load('reports') ?? [];

/** @param {number} id */
export const entryOf = (id) => entries().find((entry) => entry.id === id);

/** @param {string} key */
const entryByKey = (key) => entries().find((entry) => entry.key === key);

/** @param {number} id */
export const isOwnSpot = (id) => Boolean(entryOf(id));

/**
 * @param {Entry[]} all
 * @returns {boolean} whether they will outlast the page
 */
function store(all) {
  const changed = JSON.stringify(all) !== JSON.stringify(entries());
  const saved = save('reports', all);
  if (changed) outbox.dispatchEvent(new Event('change'));
  return saved;
}

/** @type {(key: string | undefined, change: Partial<Entry>) => boolean} */
const update = (key, change) => store(entries().map((entry) => (entry.key === key ? { ...entry, ...change } : entry)));

/** @param {string | undefined} key */
export const forget = (key) => store(entries().filter((entry) => entry.key !== key));

/** @param {ApiError} error */
const isTemporary = ({ status }) => status === 0 || status === 408 || status === 429 || status >= 500;

/** @type {Set<string>} */
const sending = new Set();
let failures = 0;
let timer = 0;

/**
 * Sends a report, or keeps it for later and returns null. It throws if the server refuses the report.
 * @param {Entry['report']} report
 * @param {number} [renderedAt] goes with the first try alone
 */
export async function submit(report, renderedAt) {
  /** @type {Entry} */
  const entry = { key: randomId(), report, state: 'waiting' };
  const saved = store([entry, ...entries()]);
  try {
    return await send(entry, renderedAt);
  } catch (error) {
    if (!isTemporary(asApiError(error))) {
      forget(entry.key);
      throw error;
    }
    showNotice(saved ? text.report.queued : text.report.queuedUnsaved, { seconds: 12 });
    return null;
  }
}

/**
 * @param {Entry} entry
 * @param {number} [renderedAt]
 */
async function send({ key, report, state, unsure }, renderedAt) {
  sending.add(key);
  update(key, { unsure: unsure || navigator.onLine });
  // Only a repeat can fetch the token that withdraws a discarded report. If no earlier try arrived, it gets 410.
  const body = { ...report, rendered_at: renderedAt, discarded: state === 'discarded' || undefined };
  try {
    /** @type {Reply<'reportSpot', 201>} */
    const reply = await api('/api/spots', { method: 'POST', body, headers: { 'Idempotency-Key': key } });
    const { id, lat, lng } = reply.spot;
    /** @type {Entry} The public position replaces the exact one of a rough report. */
    const sent = { key, report: { ...report, lat, lng }, state: reply.pending ? 'held' : 'sent', id, token: reply.withdraw_token };
    // It may also have been discarded while it was on its way, perhaps in another tab.
    if (state === 'discarded' || (entryByKey(key)?.state ?? 'discarded') === 'discarded') {
      update(key, { id, token: sent.token });
      await takeBack(sent);
      return null;
    }
    failures = 0;
    update(key, sent);
    showNotice(reply.message ?? (reply.pending ? text.report.held : text.report.published));
    if (!reply.pending) announce({ spots: [reply.spot], removed: [] });
    return reply;
  } catch (error) {
    const failure = asApiError(error);
    if (failure.status === 429) update(key, { unsure, pause: { from: Date.now(), ms: failure.retryAfter * 1000 } });
    if (isTemporary(failure)) flushIn(backOff(failure, ++failures));
    throw error;
  } finally {
    sending.delete(key);
  }
}

/** @param {number} ms */
function flushIn(ms) {
  clearTimeout(timer);
  timer = setTimeout(flush, ms);
}

/**
 * A try during a 429 would lengthen the wait, so the pause is stored. It ends if the clock is set back.
 * @param {Entry} entry
 */
const pauseLeft = ({ pause }) => (pause && Date.now() >= pause.from ? pause.from + pause.ms - Date.now() : 0);

/** Withdraws the discarded reports, which may be public, and then sends the waiting ones, oldest first. */
export async function flush() {
  const discarded = entries().filter(({ state }) => state === 'discarded');
  const queue = discarded.length ? discarded : entries().filter(({ state }) => state === 'waiting');
  const pause = Math.max(0, ...queue.map(pauseLeft));
  if (pause) return flushIn(pause);
  const entry = queue.pop();
  if (!entry) return;
  if (sending.size) return flushIn(backOff(new ApiError(0), failures));
  try {
    await send(entry);
  } catch (error) {
    const failure = asApiError(error);
    if (isTemporary(failure)) return;
    giveUp(entry.key, failure);
  }
  return flushIn(0);
}

/** @type {(key: string, refusal: ApiError) => void} */
function giveUp(key, refusal) {
  const entry = entryByKey(key);
  const problem = describeRefusal(refusal);
  if (entry?.state !== 'discarded') {
    update(key, { state: 'refused', problem });
    showNotice(text.report.refused({ reason: problem }), { tone: 'error', seconds: 0 });
  } else if (refusal.status === 410) {
    forget(key);
    showNotice(text.mine.withdrawn);
  } else {
    update(key, { state: entry.id ? 'sent' : 'refused', problem });
    showNotice(text.mine.notWithdrawn({ reason: problem }), { tone: 'error', seconds: 0 });
  }
}

/** @param {Entry | undefined} entry */
const authorization = (entry) => ({ Authorization: `Bearer ${entry?.token}` });

/**
 * Fetches one of this device's spots, in any state, and records what has become of it.
 * @param {number} id
 * @returns {Promise<Spot>}
 */
export async function checkReport(id) {
  const entry = entryOf(id);
  try {
    /** @type {{spot: Spot}} */
    const { spot } = await api(`/api/spots/${id}`, { headers: authorization(entry) });
    update(entry?.key, { state: stateOf(spot), mergedInto: spot.merged_into ?? undefined });
    return spot;
  } catch (error) {
    const { status, body: { merged_into: mergedInto } } = asApiError(error);
    if (status === 404) update(entry?.key, { state: mergedInto ? 'merged' : 'erased', mergedInto });
    throw error;
  }
}

/** @type {(spot: Spot) => Entry['state']} */
function stateOf({ moderation, withdrawal_requested: requested, merged_into: mergedInto }) {
  if (mergedInto) return 'merged';
  if (moderation === 'rejected') return 'rejected';
  if (requested) return 'withdrawing';
  return moderation === 'pending' ? 'held' : 'sent';
}

/**
 * Withdraws a report, and says what came of it. The token is kept unless the report is gone.
 * @param {Entry} entry
 */
async function takeBack(entry) {
  const leftToModerators = await api(`/api/spots/${entry.id}`, { method: 'DELETE', headers: authorization(entry) }).catch((error) => {
    if (asApiError(error).status !== 404) throw error;
  });
  if (leftToModerators) {
    update(entry.key, { ...entry, state: 'withdrawing' });
    showNotice(text.mine.requested, { seconds: 12 });
  } else {
    forget(entry.key);
    announce({ spots: [], removed: [Number(entry.id)] });
    showNotice(text.mine.withdrawn);
  }
}

/** @param {Entry | undefined} entry one that has been sent, unless another tab has forgotten it */
export function withdraw(entry) {
  return entry && takeBack(entry).catch((error) => showError(new Failure(text.mine.notWithdrawn({ reason: asApiError(error).message }))));
}

/**
 * Drops an unsent report. One that has reached the server after all, or may have, is withdrawn.
 * @param {string} key
 */
export function discard(key) {
  const entry = entryByKey(key);
  if (entry?.state === 'discarded') return flush();
  if (entry?.id) return withdraw(entry);
  if (entry?.state !== 'waiting' || !entry.unsure) return forget(key);
  update(key, { state: 'discarded', pause: undefined }); // A withdrawal has a budget of its own.
  return flush();
}
