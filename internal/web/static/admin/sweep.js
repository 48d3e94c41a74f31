// Rejects all that one reporter or network has sent, after showing how much that is.

import { el, field, select } from '../shared/dom.js';
import { ask, sideBySide, submit, valuesOf } from './form.js';
import { loadInto, reload } from './page.js';
import { offerUndo } from './rulings.js';
import { write } from './session.js';
import { words } from './words.js';

/**
 * @param {import('./board.js').Board} board
 * @param {import('./board.js').Case} spot
 */
export function openSweep(board, spot) {
  /** @type {(values: import('./form.js').Values, dryRun: boolean) => Promise<Reply<'rejectSource'>>} */
  const send = ({ scope, hours, hold_hours: hold }, dryRun) =>
    write('POST', `/spots/${spot.id}/reject-source`, { scope, hours: Number(hours), hold_hours: Number(hold), dry_run: dryRun });

  const preview = el('div', { class: 'preview', 'aria-live': 'polite' });
  const form = ask(words.sweep.title, [
    field(words.sweep.scope, select('scope', words.sweep.scopes)),
    sideBySide(
      field(words.sweep.hours, select('hours', words.sweep.periods, '24')),
      field(words.sweep.hold, select('hold_hours', { 0: words.sweep.noHold, ...words.sweep.periods }, '24'))),
    preview,
  ], submit(words.sweep.open, 'danger'), async (values) => {
    const swept = await send(values, false);
    offerUndo(board, `${words.done.reject_source}: ${words.sweep.count(swept)}.`, Number(swept.log_id));
    reload();
  });

  // Each count has a place of its own, so a late answer cannot overwrite a newer one.
  const count = () => {
    const [values, place] = [valuesOf(form), el('div', { class: 'stack' })];
    preview.replaceChildren(place);
    loadInto(place, async () => [
      el('p', { class: 'callout' }, words.sweep.preview(words.sweep.count(await send(values, true)))),
      values.scope === 'network' && el('p', { class: 'callout warn' }, words.sweep.networkWarning),
    ]);
  };
  form.addEventListener('change', count);
  count();
}
