// Short messages over the page, which screen readers announce.

import { button, el, oneAtATime } from './dom.js';
import { iconButton } from './icons.js';
import { text } from './text.js';

/** The page may move this to where it suits. */
export const noticeBoard = el('div', { class: 'notices', 'aria-live': 'polite' });
document.body.append(noticeBoard);

/**
 * @param {Child | Child[]} message
 * @param {object} options
 * @param {string} [options.topic] a notice replaces the last one on its topic
 * @param {'plain' | 'error'} [options.tone]
 * @param {number} [options.seconds] 0 keeps it until it is dismissed
 */
export function showNotice(message, { topic = 'result', tone = 'plain', seconds = 6 } = {}) {
  const notice = el('div', { class: `notice ${tone}`, 'data-topic': topic, role: tone === 'plain' ? null : 'alert' },
    el('p', {}, message),
    iconButton('close', text.dismiss, () => clearNotice(topic)));
  clearNotice(topic);
  noticeBoard.append(notice);
  if (seconds) setTimeout(() => notice.remove(), seconds * 1000);
  return notice;
}

/** @param {string} topic */
export function clearNotice(topic) {
  noticeBoard.querySelector(`[data-topic="${topic}"]`)?.remove();
}

/** An error whose message is fit to show. Any other is a bug. */
export class Failure extends Error {}

/**
 * Tells of a failure, and throws a bug on. A 429 is on show already.
 * @param {unknown} error
 */
export function showError(error) {
  if (!(error instanceof Failure)) throw error;
  if ('status' in error && error.status === 429) clearNotice('result');
  else showNotice(error.message, { tone: 'error', seconds: 10 });
}

/**
 * A button for work that takes time and may fail.
 * @type {(label: Child | Child[], work: () => Promise<unknown>, look?: string) => HTMLButtonElement}
 */
export const actionButton = (label, work, look) => button(label, oneAtATime(() => work().catch(showError)), look);

/**
 * @param {string} message
 * @param {number} seconds until the call may be made again
 */
export function showThrottled(message, seconds) {
  const end = performance.now() + Math.max(seconds, 1) * 1000;
  const countdown = el('strong', { role: 'timer', 'aria-live': 'off' });
  const notice = showNotice([message, ' ', countdown], { topic: 'throttled', tone: 'error', seconds: 0 });
  const tick = () => {
    const left = Math.ceil((end - performance.now()) / 1000);
    if (left <= 0 || !notice.isConnected) return notice.remove();
    countdown.textContent = text.retryIn({ time: `${Math.floor(left / 60)}:${String(left % 60).padStart(2, '0')}` });
    setTimeout(tick, 250);
  };
  tick();
}
