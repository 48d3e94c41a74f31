// Reporting a danger: where it is, whether it is known already, then the form.

import { api, asApiError } from '../shared/api.js';
import { button, el, field, fill, oneAtATime } from '../shared/dom.js';
import { distance } from '../shared/format.js';
import { showNotice } from '../shared/notice.js';
import { severityBadge } from '../shared/spot.js';
import { text } from '../shared/text.js';
import { choices } from './choices.js';
import { showSpot, spotRow } from './details.js';
import { map, ornament } from './map.js';
import { forget, submit } from './outbox.js';
import { pinView } from './pin.js';
import { close, open, push } from './sheet.js';

const SIMILAR_METERS = 150;
const SIMILAR_PATIENCE_MS = 5000;

/** What has been typed outlasts a slip of the thumb, until it is sent. */
let form = newForm();
/** @type {Point} */
let place;
/** @type {number | undefined} */
let renderedAt;
/** @type {string | undefined} the refused report that this one corrects */
let corrected;

export function reportView() {
  // The server's own time: a phone's clock may be days out. With no signal the report goes without.
  renderedAt = corrected = undefined;
  api('/api/region').then(({ now }) => { renderedAt = now; }, asApiError);

  const view = pinView(text.report.where, async (point) => {
    const similar = await findSimilar(point);
    if (!view.body.isConnected) return;
    place = point;
    push(similar.length ? similarView(similar) : formView());
  });
  return { ...view, tab: 'report' };
}

/** @param {import('./outbox.js').Entry} refused */
export function correctReport({ key, report }) {
  form = newForm();
  for (const [name, value] of Object.entries(report)) {
    const control = /** @type {HTMLInputElement | null} */ (form.elements.namedItem(name));
    if (control) control.value = String(value);
  }
  map.setView(report, 17, { animate: false });
  open(reportView());
  corrected = key;
}

/**
 * Gives none if the answer is slow: a report must not wait for it.
 * @param {Point} point
 * @returns {Promise<Spot[]>}
 */
function findSimilar({ lat, lng }) {
  return Promise.race([
    api('/api/spots', { query: { near: `${lat},${lng}`, radius: SIMILAR_METERS, limit: 5 } }).then(({ spots }) => spots, () => []),
    new Promise((resolve) => setTimeout(resolve, SIMILAR_PATIENCE_MS, [])),
  ]);
}

/**
 * @param {Spot[]} spots
 * @returns {import('./sheet.js').View}
 */
function similarView(spots) {
  const marker = ornament(place, 'end', '+').addTo(map);
  return {
    title: text.report.similar,
    body: el('div', { class: 'stack' },
      el('p', { class: 'muted' }, text.report.similarAdvice),
      el('ul', { class: 'rows' }, spots.map((spot) => spotRow(spot, () => showSpot(spot.id), distance(map.distance(place, spot))))),
      button(text.report.different, () => push(formView()), 'primary sticky')),
    onClose: () => marker.remove(),
  };
}

/** @returns {import('./sheet.js').View} */
const formView = () => ({ title: text.report.form, body: form, size: 'tall' });

/** @returns {HTMLFormElement} */
function newForm() {
  const words = text.report;
  const severities = Object.entries(text.severities).map(([severity, label]) => [severity, [severityBadge(Number(severity)), label]]);
  return el('form', { class: 'stack', autocomplete: 'off', onsubmit: oneAtATime(send) },
    el('p', { class: 'callout' }, words.advice),
    field(words.title, el('input', { name: 'title', required: true, minlength: 3, maxlength: 80, placeholder: words.titleExample })),
    choices('category', words.category, text.categories),
    choices('severity', words.severity, Object.fromEntries(severities)),
    choices('time_of_day', words.time, text.times),
    el('details', {}, el('summary', {}, words.extra), el('div', { class: 'stack' },
      field(words.description, el('textarea', { name: 'description', rows: 3, maxlength: 600 })),
      field(words.area, el('input', { name: 'area', maxlength: 80 })),
      field(words.date, el('input', { name: 'incident_date', type: 'date' })),
      field(words.source, el('input', { name: 'source_url', inputmode: 'url', maxlength: 300 })))),
    el('input', { name: 'website', class: 'unseen', tabindex: -1, 'aria-hidden': 'true', 'aria-label': words.honeypot }),
    el('div', { class: 'callout bad', role: 'alert' }),
    el('button', { class: 'button primary sticky' }, words.send));
}

async function send() {
  const sending = form;
  const fields = /** @type {any} */ (Object.fromEntries(new FormData(form)));
  try {
    const reply = await submit({ ...fields, ...place, severity: Number(fields.severity) }, renderedAt);
    if (corrected) forget(corrected);
    form = newForm();
    if (!sending.isConnected) return;
    if (reply && !reply.pending) showSpot(reply.spot.id, open);
    else close();
  } catch (error) {
    showIssues(asApiError(error));
  }
}

/** @param {import('../shared/api.js').ApiError} error */
function showIssues({ message, body }) {
  if (!form.isConnected) return showNotice(message, { tone: 'error', seconds: 0 });
  /** @type {NonNullable<Schemas['Error']['issues']>} */
  const issues = body.issues ?? [];
  const controls = [...form.querySelectorAll('input, textarea')];
  const named = (/** @type {string} */ name) => controls.find((control) => control.getAttribute('name') === name);
  for (const control of controls) control.removeAttribute('aria-invalid');
  const lines = issues.map(({ path: [name], message: problem }) => {
    const control = named(name);
    control?.setAttribute('aria-invalid', 'true');
    control?.closest('details')?.setAttribute('open', '');
    return el('p', {}, text.report.issue(control?.closest('.field')?.firstChild?.textContent ?? name, problem.replace(`${name} `, '')));
  });
  const alert = /** @type {HTMLElement} */ (form.querySelector('[role=alert]'));
  fill(alert, lines.length ? lines : message);
  return alert.scrollIntoView({ block: 'center' });
}
