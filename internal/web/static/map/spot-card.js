// What is known of one spot, with its votes and its buttons. This module is loaded on demand.

import { api, asApiError } from '../shared/api.js';
import { severityLabels } from '../shared/categories.js';
import { button, closeButton, el, fill, openDialog, outsideLink } from '../shared/dom.js';
import { count, day } from '../shared/format.js';
import { messages } from '../shared/i18n.js';
import { icon } from '../shared/icons.js';
import { actionButton, showError, showNotice } from '../shared/notice.js';
import { spotPin, statusTag, supportNow, supportSentence } from '../shared/spot.js';
import { text } from '../shared/text.js';
import { isEmbedded } from './address.js';
import { announce } from './live.js';
import { importOnDemand } from './on-demand.js';
import { push } from './sheet.js';
import { kindAndArea, titleOf } from './spot-row.js';
import { withdrawButton } from './withdraw.js';

/** @type {Words<typeof import('../../../../locales/en/spot.json')>} */
const words = messages('spot');

/**
 * The vote buttons are made once and never redrawn, so that they keep the keyboard's focus while the spot changes.
 * @param {number} id
 */
export function spotCard(id) {
  const [top, facts] = [el('div', { class: 'stack' }), el('div', { class: 'stack' })];
  const votes = isEmbedded ? undefined : voteButtons(id);
  const actions = el('div', { class: 'row' },
    button([icon('share'), words.share], () => share(id), 'wide'),
    actionButton([icon('flag'), words.flag], openFlagForm, 'wide'));
  const element = el('div', { class: 'stack' }, top, votes?.element, facts, !isEmbedded && [actions, withdrawButton(id)]);

  async function openFlagForm() {
    const { flagView } = await importOnDemand('flag.js');
    if (element.isConnected) push(flagView(id));
  }

  /** @param {Spot} spot */
  function draw(spot) {
    const notPublic = spot.moderation && spot.moderation !== 'approved' && words.states[spot.moderation];
    const caution = notPublic || (spot.withheld && words.withheld);
    fill(top, headline(spot), caution && el('p', { class: 'callout warn' }, caution));
    fill(facts,
      !notPublic && supportMeter(spot),
      spot.description && el('p', { class: 'story', dir: 'auto' }, spot.description),
      factList(spot));
    if (!votes) return;
    votes.draw(spot);
    votes.element.hidden = actions.hidden = Boolean(notPublic);
  }
  return { element, draw };
}

/** @param {Spot} spot */
function headline(spot) {
  return el('div', { class: 'headline' },
    spotPin(spot),
    el('div', {}, el('h3', { dir: 'auto' }, titleOf(spot)), el('p', { class: 'muted' }, kindAndArea(spot))),
    el('p', { class: 'row' }, statusTag(spot),
      [severityLabels(spot.category)[spot.severity], text.times[spot.time_of_day]].map((label) => el('span', { class: 'tag' }, label))));
}

/** @param {Spot} spot */
function supportMeter(spot) {
  const meter = el('p', { class: 'support' }, supportSentence(spot));
  meter.style.setProperty('--support', `${Math.round(100 * supportNow(spot))}%`);
  return meter;
}

/** @param {Spot} spot */
function factList({ incident_date: happened, created_at: created, last_confirmed_at: confirmed, source_url: source, seeded, rough, confirmations, denials }) {
  const facts = [
    [words.happened, happened && day(happened)],
    [seeded ? words.imported : words.reported, day(created)],
    [words.lastConfirmed, confirmed && day(confirmed)],
    [words.question, isEmbedded && words.voteTotals({ yes: count(confirmations), no: count(denials) })],
    [words.position, rough && words.rough],
    [words.source, source && outsideLink(source, el('a', { href: source }).hostname || source)],
  ];
  return el('dl', { class: 'facts' }, facts.flatMap(([name, value]) => (value ? [el('dt', {}, name), el('dd', {}, value)] : [])));
}

/** @param {number} id */
function voteButtons(id) {
  const sides = [{ value: 1, label: words.confirm }, { value: -1, label: words.deny }].map(({ value, label }) => {
    const total = el('span', { class: 'total' });
    return { value, total, control: button([label, ' ', total], () => choose(value)) };
  });
  const element = el('div', { class: 'votes', role: 'group', 'aria-label': words.question }, el('p', {}, words.question), sides.map((side) => side.control));
  /** @type {number | undefined} The last answer tapped, while a vote is being sent. */
  let wanted;
  let voted = false;

  /** @param {number | undefined} own */
  function press(own) {
    for (const { value, control } of sides) control.setAttribute('aria-pressed', String(value === own));
  }

  /**
   * Sends one vote at a time, because two requests on a slow link could arrive in either order.
   * @param {number} value
   */
  async function choose(value) {
    const sending = wanted !== undefined;
    wanted = value;
    if (sending) return;
    element.setAttribute('aria-busy', 'true');
    for (let sent; sent !== wanted;) await send((sent = wanted));
    wanted = undefined;
    element.removeAttribute('aria-busy');
  }

  /** @param {number} value */
  async function send(value) {
    try {
      /** @type {Reply<'vote'>} */
      const { spot, counted } = await api(`/api/spots/${id}/vote`, { method: 'POST', body: { value } });
      announce({ spots: [spot], removed: [] });
      if (counted) showNotice(value > 0 && spot.resolved_at ? words.reopened : words.voted);
      else showNotice(words.notCounted, { seconds: 12 });
    } catch (error) {
      if (asApiError(error).status !== 409) return showError(error);
      showNotice(value > 0 ? words.confirmedAlready : words.deniedAlready);
    }
    voted = true;
    return press(value);
  }

  press(undefined);
  api('/api/me').then(({ votes }) => voted || press(votes[id]), asApiError);
  return {
    element,
    draw(/** @type {Spot} */ spot) {
      for (const { value, total } of sides) total.textContent = count(value > 0 ? spot.confirmations : spot.denials);
    },
  };
}

/** @param {number} id */
async function share(id) {
  const url = `${location.origin}/?spot=${id}`;
  if (navigator.share) return navigator.share({ url }).catch(() => {}); // It fails when the person changes their mind.
  try {
    await navigator.clipboard.writeText(url);
    showNotice(words.copied);
  } catch {
    const link = el('input', { value: url, readonly: true, 'aria-label': words.copyThis });
    openDialog(words.copyThis, link, closeButton(text.close));
    link.select();
  }
}
