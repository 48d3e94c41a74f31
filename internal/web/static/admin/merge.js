// Merges a duplicate into another spot, after showing both.

import { ApiError, asApiError } from '../shared/api.js';
import { categoryLabel } from '../shared/categories.js';
import { button, el, fill } from '../shared/dom.js';
import { distance } from '../shared/format.js';
import { severityBadge, statusTag } from '../shared/spot.js';
import { input, openForm, submit } from './form.js';
import { dotted, numbered, voteTotals } from './page.js';
import { readCase } from './session.js';
import { offerUndo } from './undo.js';
import { words } from './words.js';
import { actionOn, write } from './write.js';

/** Two reports of one danger are seldom farther apart than this. */
const FAR_METERS = 300;

/**
 * Asks for the number of the spot that stays.
 * @param {CardList} cards
 * @param {Case} spot
 */
export function askMergeTarget(cards, spot, note = '') {
  openForm(words.merge.choose, [
    input(words.merge.into, 'into', { type: 'number', min: 1, required: true }, words.merge.intoHint),
  ], submit(words.next), async ({ into }) => {
    if (Number(into) === spot.id) throw new ApiError(400, { error: words.merge.same });
    await openMerge(cards, spot, Number(into), note);
  });
}

/**
 * @param {CardList} cards
 * @param {Case} duplicate
 * @param {number} targetId the spot that stays
 */
export async function openMerge(cards, duplicate, targetId, note = '') {
  let target = await readCase(targetId);
  const both = el('div', { class: 'stack' });
  const swap = () => {
    [duplicate, target] = [target, duplicate];
    draw();
  };
  function draw() {
    const meters = L.latLng(duplicate).distanceTo(target);
    const far = meters > FAR_METERS;
    fill(both,
      el('p', { class: `callout ${far ? 'bad' : ''}` }, (far ? words.merge.farApart : words.merge.apart)({ distance: distance(meters) })),
      summary(words.merge.goes, duplicate),
      summary(words.merge.stays, target),
      button(words.merge.swap, swap, 'small'),
      el('p', { class: 'muted' }, words.merge.advice));
  }
  draw();

  openForm(words.merge.title, [both], submit(words.merge.open), async () => {
    const [{ id, version }, into] = [duplicate, target];
    try {
      const reply = await write('POST', `/spots/${id}/merge`, { into: into.id, version, into_version: into.version, note }, actionOn('merge', id));
      cards.forget(id);
      if (cards.known.has(into.id)) await cards.refresh(into.id, reply.spot);
      offerUndo(words.spot.mergedInto({ id: into.id }), reply.log_id);
    } catch (error) {
      if (asApiError(error).status !== 409) throw error;
      [duplicate, target] = await Promise.all([readCase(id), readCase(into.id)]);
      draw();
      cards.update([duplicate, target].filter((spot) => cards.shown.has(spot.id)));
      const edited = (duplicate.version !== version || target.version !== into.version) && !duplicate.merged_into && !target.merged_into;
      throw edited ? new ApiError(409, { error: words.merge.changed }) : error;
    }
  });
}

/**
 * @param {string} role
 * @param {Case} spot
 */
function summary(role, spot) {
  return el('section', { class: 'card merged', 'aria-label': role },
    el('h3', { class: 'facts' }, role),
    severityBadge(spot.severity),
    el('div', { class: 'about' },
      el('b', { dir: 'auto' }, numbered(spot.id, spot.title)),
      el('p', { class: 'muted' }, dotted(categoryLabel(spot.category), spot.area, voteTotals(spot))),
      el('p', { class: 'muted clamped', dir: 'auto' }, spot.description),
      el('p', { class: 'row' }, el('span', { class: 'tag' }, words.spot.states[spot.moderation]), statusTag(spot))));
}
