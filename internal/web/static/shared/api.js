// The pages' client for the API.

import { language } from './i18n.js';
import { Failure, showThrottled } from './notice.js';
import { load, randomId, save } from './storage.js';
import { text } from './text.js';

const TIMEOUT_MS = 40_000;
/** A reply may be this late on a slow link, so a smaller difference says nothing about the clocks. */
const CLOCK_TOLERANCE_MS = 60_000;

const deviceId = load('device') ?? randomId();
save('device', deviceId);

/** How far the server's clock is ahead of this device's, in milliseconds. */
let clockOffset = load('clockOffset') ?? 0;

/** The server's time in Unix milliseconds, to within a minute. */
export const serverNow = () => Date.now() + clockOffset;

/** @param {number} now the server's time, in Unix milliseconds */
export const setServerTime = (now) => save('clockOffset', (clockOffset = now - Date.now()));

/** A failed call. Status 0 means that no answer came. */
export class ApiError extends Failure {
  /**
   * @param {number} status
   * @param {any} body
   * @param {number} retryAfter in seconds
   */
  constructor(status, body = {}, retryAfter = 0) {
    super(body.error ?? (status ? text.errors.server : text.errors.network));
    this.status = status;
    this.body = body;
    this.retryAfter = retryAfter;
  }
}

/**
 * @typedef {object} Call
 * @property {string} [method]
 * @property {Record<string, string | number | null | undefined>} [query] empty values are left out
 * @property {unknown} [body]
 * @property {Record<string, string>} [headers]
 * @property {AbortSignal} [signal] replaces the usual timeout
 */

/**
 * Returns a successful reply unread, or throws an ApiError. A 429 also shows its message with a countdown.
 * @param {string} path
 * @param {Call} call
 */
export async function request(path, { method, query = {}, body, headers, signal = timeout() } = {}) {
  const url = new URL(path, location.origin);
  for (const [name, value] of Object.entries(query)) {
    if (value || value === 0) url.searchParams.set(name, String(value));
  }
  const response = await fetch(url, {
    method,
    signal,
    cache: 'no-cache', // the browser must revalidate its cached copy, as the map is live
    body: JSON.stringify(body),
    headers: { 'Accept-Language': language, 'X-Device-Id': deviceId, ...(body ? { 'Content-Type': 'application/json' } : {}), ...headers },
  }).catch(noAnswer);
  const sentAt = Date.parse(response.headers.get('Date') ?? '');
  if (Math.abs(sentAt - serverNow()) > CLOCK_TOLERANCE_MS) setServerTime(sentAt);
  if (response.ok) return response;

  // A proxy's error page is not JSON.
  const error = new ApiError(response.status, await response.json().catch(() => ({})), Number(response.headers.get('Retry-After')));
  if (error.status === 429) showThrottled(error.message, error.retryAfter);
  throw error;
}

/**
 * Like request, and returns the reply's JSON, or null if it has none.
 * @param {string} path
 * @param {Call} [call]
 * @returns {Promise<any>}
 */
export async function api(path, call) {
  const response = await request(path, call);
  return response.status === 204 ? null : response.json().catch(noAnswer);
}

/**
 * Lets callers treat a failed call as one, without hiding their own bugs.
 * @param {unknown} error
 */
export function asApiError(error) {
  if (error instanceof ApiError) return error;
  throw error;
}

/**
 * For a call that the page can do without: gives null if it failed.
 * @param {unknown} error
 */
export const orNull = (error) => asApiError(error) && null;

/**
 * How long to wait before trying a failed call again, in milliseconds. Random jitter spreads out the phones that lost
 * the server together.
 * @param {ApiError} error
 * @param {number} failures in a row
 */
export function backOff(error, failures) {
  return (Math.max(error.retryAfter, Math.min(2 ** failures, 60)) + Math.random()) * 1000;
}

/** @returns {never} */
export function noAnswer() {
  throw new ApiError(0);
}

// Older phones lack AbortSignal.timeout.
function timeout() {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), TIMEOUT_MS);
  return controller.signal;
}
