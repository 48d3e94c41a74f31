// The list of this device's reports, with what has become of each.

import { asApiError } from '../shared/api.js';
import { button, el, fill } from '../shared/dom.js';
import { text } from '../shared/text.js';
import { showSpot } from './details.js';
import { onChanges } from './live.js';
import { setChip } from './map.js';
import { checkReport, discard, entries, flush, forget, outbox } from './outbox.js';
import { correctReport } from './report.js';
import { push } from './sheet.js';
import { confirmFirst, withdrawButton } from './withdraw.js';

/** @typedef {import('./outbox.js').Entry} Entry */

const words = text.mine;
/** @type {Partial<Record<Entry['state'], string>>} */
const TONES = { waiting: 'warn', discarded: 'warn', refused: 'bad', rejected: 'bad', withdrawing: 'warn', sent: 'good' };

const staleWarning = el('p', { class: 'callout warn', role: 'status' });
const cards = el('div', { class: 'stack' });

/** @type {View} */
const mineView = {
  title: words.title,
  body: el('div', { class: 'stack' }, staleWarning, cards),
  onShow(hidden) {
    const sentIds = () => entries().flatMap(({ id, state }) => (id && state !== 'erased' ? [id] : []));
    onChanges((changes) => {
      refresh(sentIds().filter((id) => !changes || changes.removed.includes(id) || changes.spots.some((spot) => spot.id === id)), hidden);
    }, hidden);
    refresh(sentIds(), hidden);
  },
};

export const mineButton = () => entries().length > 0 && button(words.title, () => push(mineView), 'small');

export function watchOutbox() {
  outbox.addEventListener('change', draw);
  addEventListener('storage', (event) => event.key?.endsWith('reports') && draw()); // Another tab changed the list.
  addEventListener('online', flush);
  draw();
  flush();
}

/**
 * Asks the server about these reports, one at a time to spare a slow link.
 * @param {number[]} ids
 * @param {AbortSignal} hidden
 */
async function refresh(ids, hidden) {
  for (const id of ids) {
    if (hidden.aborted) return;
    const failed = await checkReport(id).then(() => false, (error) => asApiError(error).status !== 404);
    staleWarning.textContent = failed ? words.stale : '';
    if (failed) return;
  }
}

function draw() {
  const all = entries();
  const [waiting, discarded, refused] = ['waiting', 'discarded', 'refused'].map((state) => all.filter((entry) => entry.state === state).length);
  setChip('waiting', waiting > 0 && words.waiting({ count: waiting }), () => push(mineView));
  setChip('discarded', discarded > 0 && words.states.discarded, () => push(mineView));
  setChip('refused', refused > 0 && words.refused({ count: refused }), () => push(mineView));
  fill(cards, el('p', { class: 'muted' }, all.length ? words.advice : words.empty), all.map(card));
}

/** @param {Entry} entry */
function card(entry) {
  const { report, state, problem } = entry;
  return el('article', { class: 'card stack' },
    el('div', {}, el('h3', { dir: 'auto' }, report.title), el('span', { class: `tag ${TONES[state] ?? ''}` }, words.states[state])),
    problem && el('p', { class: 'muted' }, problem),
    el('div', { class: 'row' }, actions(entry)));
}

/** @param {Entry} entry */
function actions(entry) {
  const { key, state, unsure, id, mergedInto } = entry;
  if (state === 'discarded') return [];
  if (!id) {
    const advice = unsure && state === 'waiting' ? words.discardUnsure : words.discardAdvice;
    return [
      state === 'refused' && button(words.edit, () => correctReport(entry), 'small'),
      button(words.discard, () => confirmFirst(words.discardTitle, advice, words.discard, () => discard(key)), 'small'),
    ];
  }
  if (state === 'erased') return [button(words.forget, () => forget(key), 'small')];
  return [
    button(words.view, () => showSpot(mergedInto ?? id), 'small'),
    state !== 'withdrawing' && withdrawButton(id),
    button(words.forget, () => confirmFirst(words.forgetTitle, words.forgetAdvice, words.forget, () => forget(key)), 'small'),
  ];
}
