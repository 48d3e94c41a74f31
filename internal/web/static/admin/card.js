// One spot with all that is needed to judge it: its text, flags, place and near duplicates.

import { categoryLabel } from '../shared/categories.js';
import { button, el, outsideLink } from '../shared/dom.js';
import { day, distance, moment } from '../shared/format.js';
import { actionButton } from '../shared/notice.js';
import { severityBadge, statusTag, supportNow, supportSentence } from '../shared/spot.js';
import { text } from '../shared/text.js';
import { isDeniedOffRoutes, keepAction, moderate } from './actions.js';
import { openEditor } from './edit.js';
import { openMenu } from './menu.js';
import { openMerge } from './merge.js';
import { letterBadge, miniMap } from './minimap.js';
import { address, dotted, spotAddress, voteTotals } from './page.js';
import { openSources, sourceName } from './source.js';
import { words } from './words.js';

/** @typedef {import('./card-list.js').Duplicate} Duplicate */

const FLAGS_SHOWN = 3;

/**
 * @param {CardList} cards
 * @param {Case} spot
 * @param {Duplicate[]} duplicates
 */
export function cardContent(cards, spot, duplicates) {
  return [
    el('header', {},
      severityBadge(spot.severity),
      el('div', {},
        el('h2', { dir: 'auto' }, spot.title),
        el('p', { class: 'muted' }, dotted(categoryLabel(spot.category), spot.area, text.times[spot.time_of_day]))),
      el('label', { class: 'pick' }, el('input', {
        type: 'checkbox',
        'aria-label': words.spot.select({ title: spot.title }),
        checked: cards.selected.has(spot.id),
        onchange: () => cards.select([spot.id], !cards.selected.has(spot.id)),
      }))),
    el('div', { class: 'story stack' },
      tags(spot),
      Boolean(spot.description) && el('p', { class: 'description', dir: 'auto' }, spot.description),
      spot.source_url && el('p', { class: 'muted' }, outsideLink(spot.source_url, spot.source_url)),
      spot.withheld && el('p', { class: 'callout warn' }, words.spot.withheld),
      spot.moderation === 'approved' && support(spot),
      spot.flags.length > 0 && flags(cards, spot),
      el('p', { class: 'facts' }, dotted(
        `#${spot.id}`, moment(spot.created_at), voteTotals(spot),
        spot.incident_date && words.spot.happened({ day: day(spot.incident_date) })),
      spot.seeded && [' · ', importSource(spot)])),
    el('div', { class: 'place stack' },
      miniMap(cards.region, spot, { others: duplicates.map((other) => other.spot) }).element,
      duplicates.length > 0 && el('ul', { class: 'duplicates', 'aria-label': words.spot.duplicates },
        duplicates.map((other, index) => duplicate(cards, spot, other, index)))),
    el('footer', {},
      el('div', { class: 'row secondary' },
        button(words.spot.more, () => openMenu(cards, spot), 'quiet'),
        !spot.merged_into && button(words.spot.edit, () => openEditor(cards, spot), 'quiet')),
      el('div', { class: 'row' }, spot.merged_into
        ? el('a', { class: 'button wide', href: spotAddress(spot.merged_into) }, words.spot.mergedInto({ id: spot.merged_into }))
        : mainActions(cards, spot))),
  ];
}

/** @param {Case} spot */
function tags(spot) {
  const reasons = spot.queued_for.filter((reason) => words.spot.reasons[reason]);
  return el('p', { class: 'row' },
    spot.moderation !== 'pending' && el('span', { class: `tag ${spot.moderation === 'rejected' ? 'bad' : 'good'}` }, words.spot.states[spot.moderation]),
    reasons.map((reason) => el('span', { class: `tag ${reason === 'approval_required' ? '' : 'warn'}` }, words.spot.reasons[reason])),
    (spot.moderator_verified || spot.status !== 'unverified') && statusTag(spot),
    spot.rough && el('span', { class: 'tag' }, words.spot.rough));
}

/** @param {Case} spot */
function support(spot) {
  if (isDeniedOffRoutes(spot)) return el('p', { class: 'callout warn' }, words.spot.offRoutes);
  if (!spot.active) return el('p', { class: 'callout' }, supportSentence(spot));
  const percent = Math.round(supportNow(spot) * 100);
  return el('p', { class: 'muted' }, spot.fades_at ? words.spot.support({ percent, day: day(spot.fades_at) }) : words.spot.lastingSupport({ percent }));
}

/** @param {Case} spot */
const importSource = ({ import_source: source }) =>
  (source ? el('a', { href: address('all', { source }) }, words.spot.importedFrom({ source })) : words.spot.imported);

/**
 * @param {CardList} cards
 * @param {Case} spot
 */
function flags(cards, spot) {
  const all = spot.flags;
  /** @param {Case['flags']} some */
  const list = (some) => el('ul', {}, some.map((flag) =>
    el('li', {}, el('b', {}, text.flagReasons[flag.reason]), flag.note && `: ${flag.note}`, el('small', {}, sourceName(flag)))));
  const rest = all.slice(FLAGS_SHOWN);
  return el('div', { class: 'callout warn flags' },
    el('h3', {}, words.spot.flags({ count: all.length })),
    list(all.slice(0, FLAGS_SHOWN)),
    rest.length > 0 && el('details', {}, el('summary', {}, words.spot.moreFlags({ count: rest.length })), list(rest)),
    button(words.source.list, () => openSources(cards, spot), 'quiet small'));
}

/**
 * @param {CardList} cards
 * @param {Case} spot
 * @param {Duplicate} other
 * @param {number} index
 */
function duplicate(cards, spot, { spot: other, meters, hidden }, index) {
  return el('li', {},
    letterBadge(index),
    el('p', {},
      el('a', { href: spotAddress(other.id) }, other.title),
      el('small', {}, dotted(words.spot.duplicateAt({ distance: distance(meters) }), hidden && words.spot.alsoHidden))),
    actionButton(words.merge.open, () => openMerge(cards, spot, other.id), 'small'));
}

/**
 * The buttons for the most likely decisions.
 * @param {CardList} cards
 * @param {Case} spot
 */
function mainActions(cards, spot) {
  /** @type {(action: Action, look: string, label?: string) => HTMLElement} */
  const choice = (action, look, label = words.actions[action]) => button(label, () => moderate(cards, spot, action), `wide ${look}`);
  const [reject, keep] = [choice('reject', 'reject'), choice(keepAction(spot), 'primary', words.actions.keep)];
  if (spot.moderation === 'rejected') return [choice('approve', '', words.actions.restore)];
  if (spot.moderation === 'pending') return [reject, choice('approve', 'primary')];
  if (spot.queued_for.includes('confirmed_after_resolve')) return [choice('resolve', '', words.actions.stillOver), choice('approve', 'primary', words.actions.reopen)];
  if (cards.queue === 'stale') return [choice('resolve', ''), choice('verify', 'primary', words.actions.stillDangerous)];
  if (spot.flags.some(({ reason }) => reason === 'resolved') && !spot.resolved_at) return [reject, choice('resolve', ''), keep];
  if (spot.queued_for.length || cards.queue === 'new') return [reject, keep];
  if (spot.resolved_at) return [reject, choice('approve', '', words.actions.reopen)];
  return [reject, choice(spot.moderator_verified ? 'unverify' : 'verify', '')];
}
