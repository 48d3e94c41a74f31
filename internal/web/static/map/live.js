// Follows the map's changes while the page is in view.

import { ApiError, asApiError, backOff, request } from '../shared/api.js';
import { listen } from '../shared/dom.js';

/** The server writes at least every 25 seconds, so a longer silence is a dead link. */
const SILENCE_MS = 40_000;
const CONNECT_TIMEOUT_MS = 20_000;
/** An import sends megabytes of changes. Hanging up for a while spares the visitor's data bundle. */
const FLOOD = { characters: 30_000, pauseSeconds: 20 };

/** @typedef {Pick<Schemas['Changes'], 'spots' | 'removed'>} Changes */

const bus = new EventTarget();

/**
 * @param {(changes: Changes | null) => void} listener gets null when anything may have changed
 * @param {AbortSignal} [signal] ends the subscription
 */
export function onChanges(listener, signal) {
  listen(bus, 'changes', (event) => listener(event.detail), signal);
}

let live = true;

/** False from the moment that the stream of changes is known to have stopped, until it runs again. */
export const isLive = () => live;

/** @type {(listener: () => void, signal?: AbortSignal) => void} */
export const onLiveChange = (listener, signal) => listen(bus, 'live', listener, signal);

/** @param {boolean} now */
function setLive(now) {
  if (live === now) return;
  live = now;
  bus.dispatchEvent(new Event('live'));
}

/** @param {Changes | null} changes */
export function announce(changes) {
  bus.dispatchEvent(new CustomEvent('changes', { detail: changes }));
}

/**
 * Runs work soon after it is asked for, but no more often than every gap, however busy the map is.
 * @param {number} gapMs
 * @param {() => void} work
 */
export function throttle(gapMs, work) {
  let due = false;
  let last = -Infinity;
  return () => {
    if (due) return;
    due = true;
    setTimeout(() => {
      due = false;
      last = performance.now();
      work();
    }, Math.max(0, last + gapMs - performance.now()));
  };
}

export function followChanges() {
  let connection = new AbortController();
  let failures = 0;
  let timer = 0;

  async function connect() {
    clearTimeout(timer);
    connection.abort();
    if (document.hidden) return;
    const attempt = (connection = new AbortController());
    const expectMore = (withinMs = SILENCE_MS) => {
      clearTimeout(timer);
      timer = setTimeout(() => {
        setLive(false);
        connect();
      }, withinMs);
    };
    let failure = new ApiError(0);
    try {
      expectMore(CONNECT_TIMEOUT_MS);
      // EventSource could not send the device's id, and strangers on one carrier would share four streams.
      const response = await request('/api/events', { signal: attempt.signal });
      failures = 0;
      expectMore();
      setLive(true);
      announce(null); // Asking again for what is on screen costs less than replaying all that was missed.
      await readEvents(response, expectMore);
    } catch (error) {
      failure = asApiError(error);
    }
    if (attempt.signal.aborted) return;
    attempt.abort();
    setLive(false);
    clearTimeout(timer);
    timer = setTimeout(connect, backOff(failure, ++failures));
  }

  document.addEventListener('visibilitychange', connect);
  addEventListener('online', connect);
  connect();
}

/**
 * Returns when the stream ends.
 * @param {Response} response
 * @param {() => void} onData
 */
async function readEvents(response, onData) {
  const reader = /** @type {ReadableStream} */ (response.body).getReader();
  const decoder = new TextDecoder();
  for (let unread = ''; ;) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (value === undefined) return;
    onData();
    const lines = (unread + decoder.decode(value, { stream: true })).split('\n');
    if (lines.some((line) => line.length > FLOOD.characters)) throw new ApiError(0, {}, FLOOD.pauseSeconds);
    unread = lines.pop() ?? '';
    for (const line of lines.filter((each) => each.startsWith('data:'))) announce(JSON.parse(line.slice('data:'.length)));
  }
}
