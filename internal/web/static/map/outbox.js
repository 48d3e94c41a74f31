// This device's reports. Each is stored before it is sent, and keeps one Idempotency-Key, so that a lost reply, a
// reload or a second tab can neither lose nor double it.

import { ApiError, api, asApiError, backOff } from '../shared/api.js';
import { showNotice } from '../shared/notice.js';
import { load, randomId, save } from '../shared/storage.js';
import { text } from '../shared/text.js';
import { announce } from './live.js';

/**
 * @typedef {object} Entry
 * @property {string} key
 * @property {Schemas['NewReport'] & Point} report
 * @property {keyof typeof text.mine.states} state
 * @property {boolean} [unsure] whether a try may have got through
 * @property {{from: number, ms: number}} [pause] that a 429 asked for
 * @property {string} [problem] why it was refused
 * @property {number} [id]
 * @property {string} [token]
 */

export const outbox = new EventTarget();

/** @returns {Entry[]} newest first */
export const entries = () => load('reports') ?? [];

/** @param {number} id */
export const tokenFor = (id) => entries().find((entry) => entry.id === id)?.token;

/** @param {number} id */
export const isOwnSpot = (id) => Boolean(tokenFor(id));

/** @param {Entry[]} all */
function store(all) {
  const lasting = save('reports', all);
  outbox.dispatchEvent(new Event('change'));
  return lasting;
}

/** @type {(key: string, change: Partial<Entry>) => boolean} */
const update = (key, change) => store(entries().map((entry) => (entry.key === key ? { ...entry, ...change } : entry)));

/** @param {string} key */
export const forget = (key) => store(entries().filter((entry) => entry.key !== key));

/** @param {ApiError} error */
const mayPassLater = ({ status }) => status === 0 || status === 408 || status === 429 || status >= 500;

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
  const lasting = store([entry, ...entries()]);
  try {
    return await send(entry, renderedAt);
  } catch (error) {
    if (!mayPassLater(asApiError(error))) {
      forget(entry.key);
      throw error;
    }
    showNotice(lasting ? text.report.queued : text.report.queuedUnsaved, { seconds: 12 });
    return null;
  }
}

/**
 * @param {Entry} entry
 * @param {number} [renderedAt]
 */
async function send({ key, report, unsure }, renderedAt) {
  sending.add(key);
  update(key, { unsure: unsure || navigator.onLine });
  try {
    /** @type {Reply<'reportSpot', 201>} */
    const reply = await api('/api/spots', { method: 'POST', body: { ...report, rendered_at: renderedAt }, headers: { 'Idempotency-Key': key } });
    failures = 0;
    update(key, { state: reply.pending ? 'held' : 'sent', id: reply.spot.id, token: reply.withdraw_token });
    showNotice(reply.message ?? (reply.pending ? text.report.held : text.report.published));
    if (!reply.pending) announce({ spots: [reply.spot], removed: [] });
    return reply;
  } catch (error) {
    const failure = asApiError(error);
    if (failure.status === 429) update(key, { unsure, pause: { from: Date.now(), ms: failure.retryAfter * 1000 } });
    if (mayPassLater(failure)) flushIn(backOff(failure, ++failures));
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
 * A try during a 429 would lengthen it, so the pause outlasts the page. It ends if the clock is set back.
 * @param {Entry} entry
 */
const pauseLeft = ({ pause }) => (pause && Date.now() >= pause.from ? pause.from + pause.ms - Date.now() : 0);

/** Sends the waiting reports, oldest first. */
export async function flush() {
  const waiting = entries().filter(({ state }) => state === 'waiting');
  const pause = Math.max(0, ...waiting.map(pauseLeft));
  if (pause) return flushIn(pause);
  const entry = waiting.at(-1);
  if (!entry) return;
  if (sending.size) return flushIn(backOff(new ApiError(0), failures));
  try {
    await send(entry);
  } catch (error) {
    const failure = asApiError(error);
    if (mayPassLater(failure)) return;
    update(entry.key, { state: 'refused', problem: failure.message });
    showNotice(text.report.refused(failure.message), { tone: 'error', seconds: 0 });
  }
  return flushIn(0);
}
