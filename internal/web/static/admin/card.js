// One spot with all that is needed to judge it: its text, flags, place and near duplicates.

import { button, el, outsideLink } from '../shared/dom.js';
import { day, distance, moment } from '../shared/format.js';
import { severityBadge, statusTag } from '../shared/spot.js';
import { text } from '../shared/text.js';
import { openEditor } from './edit.js';
import { openMenu, openMerge } from './menu.js';
import { letterBadge, miniMap } from './minimap.js';
import { spotAddress } from './page.js';
import { rule } from './rulings.js';
import { words } from './words.js';

/** @typedef {import('./board.js').Board} Board */
/** @typedef {import('./board.js').Case} Case */
/** @typedef {import('./board.js').Neighbour} Neighbour */

const FLAGS_SHOWN = 3;

/** @param {import('../shared/dom.js').Child[]} parts */
const dotted = (...parts) => parts.filter(Boolean).join(' · ');

/**
 * @param {Board} board
 * @param {Case} spot
 * @param {Neighbour[]} duplicates
 */
export function cardContent(board, spot, duplicates) {
  return [
    el('header', {},
      severityBadge(spot.severity),
      el('div', {},
        el('h2', { dir: 'auto' }, spot.title),
        el('p', { class: 'muted' }, dotted(text.categories[spot.category], spot.area, text.times[spot.time_of_day]))),
      el('label', { class: 'pick' }, el('input', {
        type: 'checkbox',
        'aria-label': words.spot.select(spot.title),
        checked: board.selected.has(spot.id),
        onchange: () => board.select([spot.id], !board.selected.has(spot.id)),
      }))),
    el('div', { class: 'story stack' },
      tags(spot),
      Boolean(spot.description) && el('p', { class: 'description', dir: 'auto' }, spot.description),
      spot.source_url && el('p', { class: 'muted' }, outsideLink(spot.source_url, spot.source_url)),
      spot.flags.length > 0 && flags(spot.flags),
      el('p', { class: 'facts' }, dotted(
        `#${spot.id}`, moment(spot.created_at), words.spot.votes(spot.confirmations, spot.denials),
        spot.incident_date && words.spot.happened(day(spot.incident_date)), spot.seeded && words.spot.imported))),
    el('div', { class: 'place stack' },
      miniMap(board.region, spot, { others: duplicates.map((other) => other.spot) }),
      duplicates.length > 0 && el('ul', { class: 'duplicates', 'aria-label': words.spot.duplicates },
        duplicates.map((other, index) => duplicate(board, spot, other, index)))),
    el('footer', {},
      button(words.spot.more, () => openMenu(board, spot), 'quiet'),
      spot.merged_into
        ? el('a', { class: 'button wide', href: spotAddress(spot.merged_into) }, words.spot.mergedInto(spot.merged_into))
        : [button(words.spot.edit, () => openEditor(board, spot), 'quiet'), ...verdicts(board, spot)]),
  ];
}

/** @param {Case} spot */
function tags(spot) {
  const reasons = spot.queued_for.filter((reason) => words.spot.reasons[reason]);
  return el('p', { class: 'row' },
    spot.moderation !== 'pending' && el('span', { class: `tag ${spot.moderation === 'rejected' ? 'bad' : 'good'}` }, words.spot.states[spot.moderation]),
    reasons.map((reason) => el('span', { class: `tag ${reason === 'approval_required' ? '' : 'warn'}` }, words.spot.reasons[reason])),
    (spot.moderator_verified || spot.status !== 'unverified') && statusTag(spot));
}

/** @param {Case['flags']} all */
function flags(all) {
  /** @param {Case['flags']} some */
  const list = (some) => el('ul', {}, some.map(({ reason, note }) => el('li', {}, el('b', {}, text.flagReasons[reason]), note && `: ${note}`)));
  const rest = all.slice(FLAGS_SHOWN);
  return el('div', { class: 'callout warn flags' },
    el('h3', {}, words.spot.flags(all.length)),
    list(all.slice(0, FLAGS_SHOWN)),
    rest.length > 0 && el('details', {}, el('summary', {}, words.spot.moreFlags(rest.length)), list(rest)));
}

/**
 * @param {Board} board
 * @param {Case} spot
 * @param {Neighbour} other
 * @param {number} index
 */
function duplicate(board, spot, { spot: other, meters, hidden }, index) {
  return el('li', {},
    letterBadge(index),
    el('p', {},
      el('a', { href: spotAddress(other.id) }, other.title),
      el('small', {}, dotted(words.spot.duplicateAt(distance(meters)), hidden && words.spot.alsoHidden))),
    button(words.merge.open, () => openMerge(board, spot, other), 'small'));
}

/**
 * The likely answers, each one tap.
 * @param {Board} board
 * @param {Case} spot
 */
function verdicts(board, spot) {
  /** @type {(action: Schemas['Action'], look: string, label?: string) => HTMLElement} */
  const verdict = (action, look, label = words.actions[action]) => button(label, () => rule(board, spot, action), `wide ${look}`);
  if (spot.moderation === 'rejected') return [verdict('approve', '', words.actions.restore)];
  const reject = verdict('reject', 'reject');
  if (spot.moderation === 'pending') return [reject, verdict('approve', 'primary')];
  if (spot.queued_for.length) return [reject, verdict(spot.flags.length ? 'dismiss_flags' : 'approve', 'primary', words.actions.keep)];
  return [reject, verdict(spot.moderator_verified ? 'unverify' : 'verify', '')];
}
