// Taking back a report of this device, after a dialog that says what will happen.

import { closeButton, el, openDialog } from '../shared/dom.js';
import { actionButton } from '../shared/notice.js';
import { text } from '../shared/text.js';
import { checkReport, entryOf, withdraw } from './outbox.js';

const words = text.mine;

/**
 * Asks before something that cannot be undone.
 * @type {(question: string, advice: string, label: string, act: () => unknown) => void}
 */
export function confirmFirst(question, advice, label, act) {
  openDialog(question, el('p', {}, advice), el('div', { class: 'row' }, closeButton(text.cancel, 'wide'), closeButton(label, 'danger wide', act)));
}

/**
 * Gives no button for a spot that this device did not report.
 * @param {number} id
 */
export function withdrawButton(id) {
  return entryOf(id) && actionButton(words.withdraw, async () => {
    // Whether a moderator must decide depends on the votes, which may have changed since the spot was drawn.
    const { withdrawable } = await checkReport(id);
    if (withdrawable) confirmFirst(words.withdrawTitle, words.withdrawAdvice, words.withdraw, () => withdraw(entryOf(id)));
    else confirmFirst(words.requestTitle, words.requestAdvice, words.request, () => withdraw(entryOf(id)));
  }, 'small');
}
