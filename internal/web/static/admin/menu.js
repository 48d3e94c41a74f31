// The rarer things to do to a spot.

import { asApiError } from '../shared/api.js';
import { button, el, field, openDialog } from '../shared/dom.js';
import { showNotice } from '../shared/notice.js';
import { text } from '../shared/text.js';
import { ask, input, submit } from './form.js';
import { address } from './page.js';
import { recover, rule } from './rulings.js';
import { write } from './session.js';
import { openSweep } from './sweep.js';
import { words } from './words.js';

/** @typedef {import('./board.js').Board} Board */
/** @typedef {import('./board.js').Case} Case */

/**
 * @param {Case} spot
 * @returns {Schemas['Action'][]}
 */
function actionsFor(spot) {
  /** @type {[Schemas['Action'], unknown][]} */
  const offers = [
    ['approve', spot.moderation !== 'approved' || spot.queued_for.length],
    ['reject', spot.moderation !== 'rejected'],
    [spot.moderator_verified ? 'unverify' : 'verify', true],
    ['clear_denials', spot.denials],
  ];
  return offers.filter(([, applies]) => applies).map(([action]) => action);
}

/**
 * @param {Board} board
 * @param {Case} spot
 */
export function openMenu(board, spot) {
  const note = el('input', { maxlength: 300, placeholder: text.optional });
  /** @type {(label: string, work: () => unknown, look?: string) => HTMLElement} */
  const choice = (label, work, look) => button(label, () => {
    dialog.close();
    work();
  }, look);
  /** @type {(label: string, href: string) => HTMLElement} */
  const link = (label, href) => el('a', { class: 'button quiet small', href }, label);

  const open = !spot.merged_into;
  const dialog = openDialog(spot.title,
    el('div', { class: 'row links' },
      link(words.spot.history, address('log', { spot_id: spot.id })),
      spot.reporter && link(words.spot.sameReporter, address('all', { reporter: spot.reporter })),
      spot.network && link(words.spot.sameNetwork, address('all', { network: spot.network }))),
    open && field(words.note, note),
    open && el('div', { class: 'pair' }, actionsFor(spot).map((action) => choice(words.actions[action], () => rule(board, spot, action, note.value)))),
    el('hr'),
    el('div', { class: 'pair' },
      open && choice(words.merge.open, () => openMerge(board, spot)),
      spot.reporter && choice(words.sweep.open, () => openSweep(board, spot), 'reject'),
      choice(words.erase.open, () => openErase(board, spot), 'reject'),
      choice(text.close, () => {})));
}

/**
 * Sends a change that cannot be undone. A conflict stays in its dialog, and the card behind is brought up to date.
 * @param {Board} board
 * @param {Case} spot
 * @param {Parameters<typeof write>} request
 */
async function retire(board, spot, ...request) {
  try {
    return await write(...request);
  } catch (error) {
    if (asApiError(error).status === 409) await recover(board, spot, asApiError(error));
    throw error;
  }
}

/**
 * @param {Board} board
 * @param {Case} spot
 * @param {Summary} [target] asked for if not given
 */
export function openMerge(board, spot, target) {
  ask(target ? words.merge.titleFor(target.title) : words.merge.title, [
    el('p', {}, words.merge.advice(spot.title)),
    !target && input(words.merge.into, 'into', { type: 'number', min: 1, required: true }),
  ], submit(words.merge.open), async ({ into }) => {
    const reply = await retire(board, spot, 'POST', `/spots/${spot.id}/merge`, { into: target?.id ?? Number(into), version: spot.version });
    board.forget(spot.id);
    if (board.known.has(reply.spot.id)) board.update([reply.spot]);
    showNotice(words.spot.mergedInto(reply.spot.id));
  });
}

/**
 * @param {Board} board
 * @param {Case} spot
 */
function openErase(board, spot) {
  ask(words.erase.title, [el('p', {}, words.erase.advice(spot.title))], submit(words.erase.open, 'danger'), async () => {
    await retire(board, spot, 'DELETE', `/spots/${spot.id}?version=${spot.version}`);
    board.forget(spot.id);
    showNotice(words.done.erase);
  });
}
