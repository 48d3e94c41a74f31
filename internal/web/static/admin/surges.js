// Bursts of reports, votes or flags, with the networks that sent them.

import { el, listen } from '../shared/dom.js';
import { moment } from '../shared/format.js';
import { actionButton, showNotice } from '../shared/notice.js';
import { checkbox, form, submit, valuesOf } from './form.js';
import { address, allClear, dotted, heading, loading, reload, spotAddress } from './page.js';
import { call, session } from './session.js';
import { describeCounts, shortLabel } from './source.js';
import { offerUndo } from './undo.js';
import { words } from './words.js';
import { totalRejected, write } from './write.js';

/** @typedef {Schemas['Surge']} Surge */

const HOLD_HOURS = 24;
const SPOTS_SHOWN = 3;

/** @param {Page} page */
export function surgesPage({ name, signal }) {
  return [heading(name), loading(async () => {
    /** @type {Reply<'listSurges'>} */
    const { surges } = await call('/api/admin/surges');
    if (!surges.length) listen(session, 'count', ({ detail }) => detail.surges && reload(), signal);
    return surges.length ? surges.map(surgeCard) : allClear(words.surges.empty);
  })];
}

/**
 * The networks that the server suspects are ticked already, so that one tap rejects them.
 * @param {Surge} surge
 */
function surgeCard(surge) {
  const [suspects, others] = [true, false].map((suspect) => surge.sources.filter((source) => source.suspect === suspect));
  /** @param {Values} values */
  const ticked = (values) => surge.sources.map(({ network }) => network).filter((network) => values[network]);
  const rejectButton = submit('', 'danger');
  const element = form([
    el('div', { class: 'about' },
      el('h2', {}, words.surges.titles[surge.kind]({ count: surge.count })),
      el('p', { class: 'facts' }, words.surges.since({ time: moment(surge.started_at), count: surge.sources.length }))),
    el('p', {}, suspects.length ? words.surges.advice({ count: suspects.length }) : words.surges.noSuspects),
    sourceList(suspects),
    others.length > 0 && el('details', { open: !suspects.length }, el('summary', {}, words.surges.others({ count: others.length })), sourceList(others)),
    checkbox(words.surges.hold, 'hold', false, words.source.networkWarning),
  ], [
    actionButton(words.surges.dismiss, () => dismiss(surge), 'wide'),
    rejectButton,
  ], (values) => reject(surge, ticked(values), values.hold ? HOLD_HOURS : 0));

  const showCount = () => {
    const { length } = ticked(valuesOf(element));
    rejectButton.textContent = words.surges.reject({ count: length });
    rejectButton.disabled = !length;
  };
  element.addEventListener('change', showCount);
  showCount();
  return el('article', { class: 'card surge' }, element);
}

/** @param {Surge['sources']} sources */
function sourceList(sources) {
  return el('ul', { class: 'rows' }, sources.map(({ network, suspect, reports, held, votes, flags, spots }) => el('li', {},
    el('div', { class: 'about' },
      checkbox(words.surges.network({ label: shortLabel(network) }), network, suspect,
        dotted(reports && words.source.reports({ count: reports }), held && words.surges.held({ count: held }),
          votes && words.source.votes({ count: votes }), flags && words.spot.flags({ count: flags }))),
      el('ul', { class: 'samples' },
        spots.slice(0, SPOTS_SHOWN).map(({ id, title }) => el('li', {}, el('a', { href: spotAddress(id), dir: 'auto' }, title))),
        reports > SPOTS_SHOWN && el('li', {}, el('a', { href: address('all', { network }) }, words.surges.allReports)))))));
}

/**
 * @param {Surge} surge
 * @param {string[]} networks
 * @param {number} holdHours
 */
async function reject({ id }, networks, holdHours) {
  const reply = await write('POST', `/surges/${id}/reject`, { networks, hold_hours: holdHours },
    ({ action, after }) => action === 'reject_surge' && after?.surge_id === id && totalRejected(after) > 0);
  offerUndo(words.doneTo({ action: words.done.reject_surge, what: describeCounts(reply.entry?.after ?? reply) }), reply.log_id);
  reload();
}

/** @param {Surge} surge */
async function dismiss({ id, sources }) {
  await write('POST', `/surges/${id}/dismiss`, undefined, ({ action, after }) => action === 'dismiss_surge' && after?.surge_id === id);
  showNotice(sources.some(({ held }) => held) ? words.surges.dismissedWithHeld : words.surges.dismissed);
  reload();
}
