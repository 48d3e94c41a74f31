// One spot: what is known of it, and voting, flagging and sharing.

import { api, asApiError } from '../shared/api.js';
import { button, el, field, fill, oneAtATime, openDialog, outsideLink } from '../shared/dom.js';
import { count, day } from '../shared/format.js';
import { icon } from '../shared/icons.js';
import { showError, showNotice } from '../shared/notice.js';
import { severityBadge, statusTag } from '../shared/spot.js';
import { text } from '../shared/text.js';
import { choices } from './choices.js';
import { announce, onChanges } from './live.js';
import { goTo, map, ornament } from './map.js';
import { withdrawButton } from './mine.js';
import { tokenFor } from './outbox.js';
import { back, close, loadInto, push } from './sheet.js';
import { kindAndArea } from './spot-row.js';

export { spotRow } from './spot-row.js';

/**
 * @param {number} id
 * @param {(view: import('./sheet.js').View) => void} show
 */
export function showSpot(id, show = push) {
  const body = el('div', { class: 'stack' });
  /** @type {L.Marker | undefined} drawn apart from the tiles, in which the spot may be one of a cluster */
  let chosen;
  const facts = el('div', { class: 'stack' });
  const extras = el('div', { class: 'stack' });
  const poll = ballot(id);
  let inView = false;

  /** @param {Spot} spot */
  function draw(spot) {
    const state = spot.moderation && spot.moderation !== 'approved' && text.spot.states[spot.moderation];
    fill(facts, headline(spot), state && el('p', { class: 'callout warn' }, state));
    fill(extras, spot.description && el('p', { class: 'story', dir: 'auto' }, spot.description), factList(spot));
    poll.draw(spot);
    if (!facts.parentNode || !state !== body.contains(poll.element)) {
      fill(body, facts, !state && poll.element, extras, !state && el('div', { class: 'row' },
        button([icon('share'), text.spot.share], () => share(spot), 'wide'),
        button([icon('flag'), text.spot.flag], () => push(flagView(id)), 'wide')), withdrawButton(id));
    }
    if (!inView) return;
    if (!chosen) goTo(spot, 17);
    chosen?.remove();
    chosen = ornament(spot, `single chosen severity-${spot.severity}`, String(spot.severity)).addTo(map);
  }

  const load = () => loadInto(body, async () => {
    const token = tokenFor(id);
    try {
      draw((await api(`/api/spots/${id}`, { headers: token ? { Authorization: `Bearer ${token}` } : {} })).spot);
    } catch (error) {
      const { status, body: { merged_into: survivor } } = asApiError(error);
      if (status !== 404) throw error;
      chosen?.remove();
      fill(body, el('p', { class: 'callout', role: 'status' }, text.spot.gone));
      if (survivor && inView) {
        back();
        showSpot(survivor);
      }
    }
  });

  show({
    title: text.spot.title,
    body,
    size: 'half',
    onShow(hidden) {
      inView = true;
      hidden.addEventListener('abort', () => { inView = false; });
      onChanges((changes) => {
        const changed = changes?.spots.find((spot) => spot.id === id);
        if (changed) draw(changed);
        else if (!changes || changes.removed.includes(id)) load();
      }, hidden);
      load();
    },
    onClose: () => chosen?.remove(),
  });
}

/** @param {Spot} spot */
function headline(spot) {
  return el('div', { class: 'headline' },
    severityBadge(spot.severity),
    el('div', {}, el('h3', { dir: 'auto' }, spot.title), el('p', { class: 'muted' }, kindAndArea(spot))),
    el('p', { class: 'row' }, statusTag(spot), el('span', { class: 'tag' }, text.severities[spot.severity]), el('span', { class: 'tag' }, text.times[spot.time_of_day])));
}

/** @param {Spot} spot */
function factList({ incident_date: happened, created_at: created, last_confirmed_at: confirmed, source_url: source, seeded }) {
  const facts = [
    [text.spot.happened, happened && day(happened)],
    [seeded ? text.spot.imported : text.spot.reported, day(created)],
    [text.spot.lastConfirmed, confirmed && day(confirmed)],
    [text.spot.source, source && outsideLink(source, el('a', { href: source }).hostname || source)],
  ];
  return el('dl', { class: 'facts' }, facts.flatMap(([name, value]) => (value ? [el('dt', {}, name), el('dd', {}, value)] : [])));
}

/** @param {number} id */
function ballot(id) {
  const sides = [{ value: 1, label: text.spot.confirm }, { value: -1, label: text.spot.deny }].map(({ value, label }) => {
    const tally = el('span', { class: 'tally' });
    return { value, tally, control: button([label, ' ', tally], oneAtATime(() => vote(value)), 'wide') };
  });
  let voted = false;

  /** @param {number | undefined} mine */
  function press(mine) {
    for (const { value, control } of sides) control.setAttribute('aria-pressed', String(value === mine));
  }

  /** @param {number} value */
  async function vote(value) {
    try {
      const { spot } = await api(`/api/spots/${id}/vote`, { method: 'POST', body: { value } });
      announce({ spots: [spot], removed: [] });
    } catch (error) {
      if (asApiError(error).status !== 409) return showError(asApiError(error)); // 409: that is the vote already
    }
    voted = true;
    press(value);
    showNotice(text.spot.voted);
  }

  press(undefined);
  api('/api/me').then(({ votes }) => voted || press(votes[id]), asApiError);
  return {
    element: el('div', { class: 'ballot', role: 'group', 'aria-label': text.spot.question }, el('p', {}, text.spot.question), sides.map((side) => side.control)),
    draw(/** @type {Spot} */ spot) {
      for (const { value, tally } of sides) tally.textContent = count(value > 0 ? spot.confirmations : spot.denials);
    },
  };
}

/** @param {Spot} spot */
async function share({ id }) {
  const url = `${location.origin}/?spot=${id}`;
  if (navigator.share) return navigator.share({ url }).catch(() => {}); // it fails when the person changes their mind
  try {
    await navigator.clipboard.writeText(url);
    showNotice(text.spot.copied);
  } catch {
    const link = el('input', { value: url, readonly: true, 'aria-label': text.spot.copyThis });
    const dialog = openDialog(text.spot.copyThis, link, button(text.close, () => dialog.close()));
    link.select();
  }
}

/**
 * @param {number} id
 * @returns {import('./sheet.js').View}
 */
function flagView(id) {
  const form = el('form', { class: 'stack', onsubmit: oneAtATime(send) },
    choices('reason', text.flag.reason, text.flagReasons),
    field(text.flag.note, el('textarea', { name: 'note', rows: 2, maxlength: 300 }), text.optional),
    el('button', { class: 'button primary' }, text.flag.send));

  /** @returns {Promise<void>} */
  async function send() {
    try {
      /** @type {Reply<'flag'>} */
      const { result } = await api(`/api/spots/${id}/flag`, { method: 'POST', body: Object.fromEntries(new FormData(form)) });
      if (form.isConnected) (result === 'hidden' ? close : back)();
      showNotice(text.flag[result]);
    } catch (error) {
      showError(asApiError(error));
    }
  }
  return { title: text.flag.title, body: form, size: 'tall' };
}
