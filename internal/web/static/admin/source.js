// Shows who voted on a spot or flagged it, and rejects all that one person or network has sent.

import { asApiError } from '../shared/api.js';
import { closeButton, el, field, fill, openDialog, select } from '../shared/dom.js';
import { moment } from '../shared/format.js';
import { showError } from '../shared/notice.js';
import { text } from '../shared/text.js';
import { openForm, sideBySide, submit, valuesOf } from './form.js';
import { address, loading, reload } from './page.js';
import { call } from './session.js';
import { offerUndo } from './undo.js';
import { words } from './words.js';
import { isConflict, totalRejected, write } from './write.js';

/** @typedef {Pick<Case, 'reporter' | 'network'>} Source */

/**
 * Enough of a label to see that two are the same.
 * @param {string | null} label
 */
export const shortLabel = (label) => label?.slice(0, 6) ?? '';

/** @param {Source} source */
export const sourceName = ({ reporter, network }) =>
  (reporter ? words.source.name({ person: shortLabel(reporter), network: shortLabel(network) }) : words.source.unknown);

/**
 * Says how much a rejection of sources takes back.
 * @param {{reports: number, verified: number, votes: number, flags: number}} counts
 */
export const describeCounts = ({ reports, verified, votes, flags }) => words.source.count({
  reports: verified ? words.source.reportsVerified({ count: reports, verified }) : words.source.reports({ count: reports }),
  votes: words.source.votes({ count: votes }),
  flags: words.spot.flags({ count: flags }),
});

/**
 * Lists a spot's flags and votes, with those of one network together.
 * @param {CardList} cards
 * @param {Case} spot
 */
export function openSources(cards, spot) {
  const acts = [
    ...spot.flags.map((flag) => ({ ...flag, what: words.source.flagged({ reason: text.flagReasons[flag.reason] }) })),
    ...spot.votes.map((vote) => ({ ...vote, what: vote.value > 0 ? words.source.confirmed : words.source.denied })),
  ].sort((a, b) => (a.network ?? '').localeCompare(b.network ?? ''));
  openDialog(words.source.list,
    el('ul', { class: 'rows' }, acts.map((act) => el('li', {},
      el('div', { class: 'about' },
        el('b', {}, act.what),
        el('p', { class: 'facts' }, act.network
          ? el('a', { href: address('all', { network: act.network }) }, sourceName(act))
          : sourceName(act)),
        el('p', { class: 'facts' }, moment(act.created_at))),
      act.reporter && closeButton(words.source.open, 'small reject', () => openRejectSource(cards, spot, { source: act }))))),
    closeButton(text.close));
}

/**
 * Counts what would be rejected, and then rejects it.
 * @param {CardList} cards
 * @param {Case} spot
 * @param {object} options
 * @param {Source} [options.source] someone who voted or flagged, in place of the spot's reporter
 * @param {string} [options.note]
 */
export function openRejectSource(cards, spot, { source, note }) {
  const path = `/spots/${spot.id}/reject-source`;
  /** @param {Values} values */
  const bodyFor = ({ scope, hours, hold_hours: hold }) =>
    ({ scope, hours: Number(hours), hold_hours: Number(hold), source: source?.[scope === 'network' ? 'network' : 'reporter'] });

  const preview = el('div', { class: 'preview', 'aria-live': 'polite' });
  const form = openForm(words.source.title, [
    field(words.source.scope, select('scope', words.source.scopes, 'reporter'), sourceName(source ?? spot)),
    sideBySide(
      field(words.source.hours, select('hours', words.source.periods, '24')),
      field(words.source.hold, select('hold_hours', { 0: words.source.noHold, ...words.source.periods }, '24'))),
    preview,
  ], submit(words.source.open, 'danger'), async (values) => {
    try {
      const reply = await write('POST', path, { ...bodyFor(values), note, version: spot.version },
        ({ action, after }) => action === 'reject_source' && totalRejected(after) > 0);
      offerUndo(words.doneTo({ action: words.done.reject_source, what: describeCounts(reply.entry?.after ?? reply) }), reply.log_id);
      reload();
    } catch (error) {
      if (!isConflict(error)) throw error;
      showError(error);
      await cards.showFailure(spot, asApiError(error));
    }
  });

  // Each count gets an element of its own, so that a late reply cannot overwrite a newer one.
  const count = () => {
    const values = valuesOf(form);
    fill(preview, loading(async () => {
      const counts = await call(`/api/admin${path}`, { method: 'POST', body: { ...bodyFor(values), dry_run: true } });
      return [
        el('p', { class: 'callout' }, words.source.preview({ what: describeCounts(counts) })),
        values.scope === 'network' && el('p', { class: 'callout warn' }, words.source.networkWarning),
      ];
    }));
  };
  form.addEventListener('change', count);
  count();
}
