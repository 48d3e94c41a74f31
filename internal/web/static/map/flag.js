// The form that flags a spot for the moderators. This module is loaded on demand.

import { api, asApiError } from '../shared/api.js';
import { el, field, oneAtATime } from '../shared/dom.js';
import { messages } from '../shared/i18n.js';
import { showError, showNotice } from '../shared/notice.js';
import { text } from '../shared/text.js';
import { choices } from './choices.js';
import { region } from './region.js';
import { back, close } from './sheet.js';

/** @type {Words<typeof import('../../../../locales/en/flag.json')>} */
const words = messages('flag');

const REASONS = ['inaccurate', 'resolved', 'duplicate', 'names_person', 'abusive', 'other'];

/**
 * @param {number} id
 * @returns {View}
 */
export function flagView(id) {
  const form = el('form', { class: 'stack', onsubmit: oneAtATime(send) },
    choices('reason', words.reason, Object.fromEntries(REASONS.map((reason) => [reason, text.flagReasons[reason]]))),
    field(words.note, el('textarea', { name: 'note', rows: 2, maxlength: region.report_bounds.max_note }), text.optional),
    el('button', { class: 'button primary sticky' }, words.send));

  /** @returns {Promise<void>} */
  async function send() {
    /** @type {Reply<'flag'>['result'] | 'repeated'} */
    let result = 'repeated';
    try {
      ({ result } = await api(`/api/spots/${id}/flag`, { method: 'POST', body: Object.fromEntries(new FormData(form)) }));
    } catch (error) {
      if (asApiError(error).status !== 409) return showError(error);
    }
    if (form.isConnected) (result === 'hidden' ? close : back)();
    showNotice(words[result]);
  }
  return { title: words.title, body: form, size: 'tall' };
}
