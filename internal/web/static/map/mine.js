// The list of this device's reports, from which their author can withdraw them.

import { api, asApiError } from '../shared/api.js';
import { button, el, fill, openDialog } from '../shared/dom.js';
import { showError, showNotice } from '../shared/notice.js';
import { text } from '../shared/text.js';
import { showSpot } from './details.js';
import { announce } from './live.js';
import { setChip } from './map.js';
import { entries, flush, forget, outbox } from './outbox.js';
import { correctReport } from './report.js';
import { push } from './sheet.js';

/** @typedef {import('./outbox.js').Entry} Entry */

const words = text.mine;
const body = el('div', { class: 'stack' });
/** @type {import('./sheet.js').View} */
const mineView = { title: words.title, body };

export const mineButton = () => entries().length > 0 && button(words.title, () => push(mineView), 'small');

export function watchOutbox() {
  outbox.addEventListener('change', draw);
  addEventListener('storage', (event) => event.key?.endsWith('reports') && draw()); // from another tab
  addEventListener('online', flush);
  draw();
  flush();
}

function draw() {
  const all = entries();
  const unsent = (/** @type {Entry['state']} */ state) => all.filter((entry) => entry.state === state).length;
  setChip('waiting', unsent('waiting') > 0 && words.waiting(unsent('waiting')), () => push(mineView));
  setChip('refused', unsent('refused') > 0 && words.refused(unsent('refused')), () => push(mineView));
  fill(body, el('p', { class: 'muted' }, all.length ? words.advice : words.empty), all.map(card));
}

/** @param {Entry} entry */
function card(entry) {
  const { key, report, state, problem, unsure, id } = entry;
  const tone = { waiting: 'warn', refused: 'bad', held: '', sent: 'good' }[state];
  return el('article', { class: 'card stack' },
    el('div', {}, el('h3', { dir: 'auto' }, report.title), el('span', { class: `tag ${tone}` }, words.states[state])),
    problem && el('p', { class: 'muted' }, problem),
    el('div', { class: 'row' }, id ? [
      button(words.view, () => showSpot(id), 'small'),
      withdrawButton(id),
      careful(words.forget, words.forgetTitle, words.forgetAdvice, () => forget(key)),
    ] : [
      state === 'refused' && button(words.edit, () => correctReport(entry), 'small'),
      careful(words.discard, words.discardTitle, unsure && state === 'waiting' ? words.discardUnsure : words.discardAdvice, () => forget(key)),
    ]));
}

/**
 * A button for something that cannot be undone.
 * @type {(label: string, question: string, advice: string, act: () => void) => HTMLElement}
 */
function careful(label, question, advice, act) {
  return button(label, () => {
    const dialog = openDialog(question, el('p', {}, advice), el('div', { class: 'row' },
      button(text.cancel, () => dialog.close(), 'wide'),
      button(label, () => {
        dialog.close();
        act();
      }, 'danger wide')));
  }, 'small');
}

/**
 * Gives no button for a spot that this device did not report.
 * @param {number} id
 */
export function withdrawButton(id) {
  const entry = entries().find((each) => each.id === id);
  return entry && careful(words.withdraw, words.withdrawTitle, words.withdrawAdvice, async () => {
    try {
      const contested = await api(`/api/spots/${id}`, { method: 'DELETE', headers: { Authorization: `Bearer ${entry.token}` } });
      if (contested) return showNotice(words.contested, { seconds: 12 });
    } catch (error) {
      if (asApiError(error).status !== 404) return showError(asApiError(error)); // 404: it has gone already
    }
    forget(entry.key);
    announce({ spots: [], removed: [id] });
    return showNotice(words.withdrawn);
  });
}
