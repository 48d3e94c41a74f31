// The rarer things to do to a spot.

import { asApiError } from '../shared/api.js';
import { closeButton, el, field, openDialog } from '../shared/dom.js';
import { showNotice } from '../shared/notice.js';
import { text } from '../shared/text.js';
import { moderate } from './actions.js';
import { openConfirmation } from './form.js';
import { askMergeTarget } from './merge.js';
import { address } from './page.js';
import { openRejectSource, openSources } from './source.js';
import { words } from './words.js';
import { actionOn, isConflict, write } from './write.js';

/**
 * @param {Case} spot
 * @returns {Action[]}
 */
function actionsFor(spot) {
  /** @type {[Action, unknown][]} */
  const offers = [
    ['approve', spot.moderation !== 'approved' || spot.queues.length || spot.resolved_at],
    ['reject', spot.moderation !== 'rejected'],
    [spot.moderator_verified ? 'unverify' : 'verify', true],
    ['resolve', spot.moderation !== 'rejected' && !spot.resolved_at],
    ['clear_denials', spot.denials],
  ];
  return offers.filter(([, applies]) => applies).map(([action]) => action);
}

/**
 * @param {CardList} cards
 * @param {Case} spot
 */
export function openMenu(cards, spot) {
  const note = el('input', { maxlength: cards.region.report_bounds.max_note, placeholder: text.optional });
  /** @type {(label: string, href: string) => HTMLElement} */
  const link = (label, href) => el('a', { class: 'button quiet small', href, onclick: () => dialog.close() }, label);

  /** @param {Action} action */
  const labelOf = (action) => (action === 'approve' && spot.resolved_at ? words.actions.reopen : words.actions[action]);

  const open = !spot.merged_into;
  const dialog = openDialog(spot.title,
    el('div', { class: 'row links' },
      link(words.spot.history, address('log', { spot_id: spot.id })),
      spot.reporter && link(words.spot.sameReporter, address('all', { reporter: spot.reporter })),
      spot.network && link(words.spot.sameNetwork, address('all', { network: spot.network })),
      spot.flags.length + spot.votes.length > 0 && closeButton(words.source.list, 'quiet small', () => openSources(cards, spot))),
    open && field(words.note, note),
    open && el('div', { class: 'pair' }, actionsFor(spot).map((action) => closeButton(labelOf(action), '', () => moderate(cards, spot, action, note.value)))),
    el('hr'),
    el('div', { class: 'pair' },
      open && closeButton(words.merge.open, '', () => askMergeTarget(cards, spot, note.value)),
      spot.reporter && closeButton(words.source.open, 'reject', () => openRejectSource(cards, spot, { note: note.value })),
      closeButton(words.erase.open, 'reject', () => openErase(cards, spot)),
      closeButton(text.close)));
}

/**
 * @param {CardList} cards
 * @param {Case} spot
 */
function openErase(cards, spot) {
  openConfirmation(words.erase.title, words.erase.advice({ title: spot.title }), words.erase.open, async () => {
    try {
      await write('DELETE', `/spots/${spot.id}?version=${spot.version}`, undefined, actionOn('erase', spot.id));
    } catch (error) {
      if (!isConflict(error)) throw error;
      return cards.showFailure(spot, asApiError(error));
    }
    cards.forget(spot.id);
    showNotice(words.erase.done);
  });
}
