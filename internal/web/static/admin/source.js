// Rejects all that one reporter or network has sent, after showing how much that is.

import { asApiError } from '../shared/api.js';
import { el, field, fill, select } from '../shared/dom.js';
import { openForm, sideBySide, submit, valuesOf } from './form.js';
import { loadInto, reload } from './page.js';
import { call } from './session.js';
import { offerUndo } from './undo.js';
import { words } from './words.js';
import { write } from './write.js';

/**
 * @param {import('./card-list.js').CardList} cards
 * @param {import('./card-list.js').Case} spot
 */
export function openRejectSource(cards, spot, note = '') {
  const path = `/spots/${spot.id}/reject-source`;
  /** @param {import('./form.js').Values} values */
  const bodyFor = ({ scope, hours, hold_hours: hold }) => ({ scope, hours: Number(hours), hold_hours: Number(hold) });

  const preview = el('div', { class: 'preview', 'aria-live': 'polite' });
  const form = openForm(words.source.title, [
    field(words.source.scope, select('scope', words.source.scopes)),
    sideBySide(
      field(words.source.hours, select('hours', words.source.periods, '24')),
      field(words.source.hold, select('hold_hours', { 0: words.source.noHold, ...words.source.periods }, '24'))),
    preview,
  ], submit(words.source.open, 'danger'), async (values) => {
    try {
      const reply = await write('POST', path, { ...bodyFor(values), note, version: spot.version }, ({ action }) => action === 'reject_source');
      offerUndo(words.doneTo(words.done.reject_source, words.source.count(reply.entry?.after ?? reply)), reply.log_id);
      reload();
    } catch (error) {
      if (![404, 409].includes(asApiError(error).status)) throw error;
      await cards.showFailure(spot, asApiError(error));
    }
  });

  // Each count gets an element of its own, so that a late reply cannot overwrite a newer one.
  const count = () => {
    const [values, place] = [valuesOf(form), el('div', { class: 'stack' })];
    fill(preview, place);
    loadInto(place, async () => [
      el('p', { class: 'callout' }, words.source.preview(words.source.count(
        await call(`/api/admin${path}`, { method: 'POST', body: { ...bodyFor(values), dry_run: true } })))),
      values.scope === 'network' && el('p', { class: 'callout warn' }, words.source.networkWarning),
    ]);
  };
  form.addEventListener('change', count);
  count();
}
