// The fields of a report, under a small map of its place.

import { createMap } from '../shared/basemap.js';
import { category, categoryIcon, categoryLabels, severityLabels } from '../shared/categories.js';
import { button, el, field, fill, oneAtATime } from '../shared/dom.js';
import { icon } from '../shared/icons.js';
import { severityBadge } from '../shared/spot.js';
import { text } from '../shared/text.js';
import { choices } from './choices.js';
import { placeMarker, roughCircle } from './map.js';
import { region } from './region.js';
import { completeLink, findProblems, today } from './report-check.js';

const words = text.report;
const labels = words.fields;

/**
 * A report that has not been sent yet.
 * @typedef {object} Draft
 * @property {Point} place
 * @property {boolean} rough the author's choice, which the category may overrule
 * @property {Record<string, string>} fields
 * @property {string} [suggestedArea] what the page put into the area field
 */

/**
 * The form edits the draft in place.
 * @param {Draft} draft
 * @param {object} on
 * @param {() => void} on.edit
 * @param {() => void} on.changePlace
 * @param {() => void} on.discard
 * @param {(report: import('./outbox.js').Entry['report']) => Promise<unknown>} on.send gets a report that has passed the checks
 */
export function reportForm(draft, on) {
  const minimap = el('div', { class: 'minimap' });
  const placeAdvice = el('p', { class: 'muted' });
  const rough = el('input', { type: 'checkbox', onchange: () => { draft.rough = rough.checked; edited(); } });
  const date = el('input', { name: 'incident_date', type: 'date', min: region.report_bounds.earliest_incident, max: today() });
  const area = el('input', { name: 'area' });
  const areaField = field(labels.area, area, text.optional);
  const categories = Object.entries(categoryLabels()).map(([id, label]) => [id, [icon(categoryIcon(id)), label]]);
  const severities = Object.keys(severityLabels()).map((severity) => [severity, [severityBadge(Number(severity)), el('span', { 'data-severity': severity })]]);
  const extras = el('details', {}, el('summary', {}, words.extra), el('div', { class: 'stack' },
    field(labels.description, el('textarea', { name: 'description', rows: 3 })),
    field(labels.incident_date, date),
    field(labels.source_url, el('input', { name: 'source_url', inputmode: 'url', autocapitalize: 'off' }))));
  const alert = el('p', { class: 'callout bad', role: 'alert' });
  const marker = placeMarker(draft.place);
  const circle = roughCircle(draft.place);
  const preview = L.layerGroup();

  const element = el('form', { class: 'stack', autocomplete: 'off', novalidate: true, oninput: typed, onsubmit: oneAtATime(submit) },
    el('div', { class: 'place' }, minimap, button(words.changePlace, on.changePlace, 'small')),
    el('div', {}, el('label', { class: 'check' }, rough, words.rough), placeAdvice),
    field(labels.title, el('input', { name: 'title', required: true, placeholder: words.titleExample }), words.advice),
    choices('category', labels.category, Object.fromEntries(categories)),
    choices('severity', labels.severity, Object.fromEntries(severities)),
    choices('time_of_day', labels.time_of_day, text.times),
    areaField,
    extras,
    el('input', { name: 'website', class: 'unseen', tabindex: -1, 'aria-hidden': 'true', 'aria-label': words.honeypot }),
    alert,
    el('button', { class: 'button primary sticky' }, words.send),
    button(words.discard, on.discard, 'quiet'));

  /** @type {() => HTMLInputElement[]} */
  const controls = () => Array.from(element.querySelectorAll('[name]'));
  const readFields = () => /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(element)));

  /** @param {{target: HTMLInputElement}} event */
  function typed({ target }) {
    if (target === rough) return;
    markField(target.name, false);
    edited();
  }

  function edited() {
    draft.fields = readFields();
    draw();
    on.edit();
  }

  /** Draws what depends on the category and on the choice of a rough place. */
  function draw() {
    const chosen = readFields().category;
    const severityWords = severityLabels(chosen);
    element.querySelectorAll('[data-severity]').forEach((label, i) => fill(label, severityWords[i + 1]));
    rough.disabled = category(chosen)?.rough ?? false;
    rough.checked = rough.disabled || draft.rough;
    placeAdvice.textContent = words.placeAdvice[rough.disabled ? 'alwaysRough' : rough.checked ? 'rough' : 'exact'];
    preview.clearLayers().addLayer(rough.checked ? circle : marker);
  }

  /** @type {(name: string, problem: string | false | undefined) => void} */
  function markField(name, problem) {
    const id = `${name}-problem`;
    const named = controls().filter((control) => control.name === name);
    element.querySelector(`#${id}`)?.remove();
    for (const control of named) {
      control.setAttribute('aria-invalid', String(Boolean(problem)));
      control.setAttribute('aria-describedby', id);
    }
    if (!problem) return;
    const message = el('p', { id, class: 'problem' }, problem);
    (named[0].closest('fieldset')?.firstElementChild ?? named[0].closest('.field'))?.after(message);
    if (extras.contains(message)) extras.open = true;
  }

  /**
   * Marks each field that has a problem, and moves to the first. Other problems go above the Send button.
   * @param {Record<string, string | false>} problems
   */
  function showProblems(problems) {
    const names = new Set(controls().map((control) => control.name));
    for (const name of names) markField(name, problems[name]);
    alert.textContent = Object.entries(problems).flatMap(([name, problem]) => (names.has(name) ? [] : problem)).join(' ');
    const first = controls().find((control) => problems[control.name]);
    first?.focus({ preventScroll: true });
    (first ?? alert).scrollIntoView({ block: 'center' });
  }

  /** @returns {Promise<unknown>} */
  async function submit() {
    const fields = readFields();
    fields.source_url = completeLink(fields.source_url);
    const problems = findProblems(fields);
    if (date.validity.badInput) problems.incident_date = words.problems.date;
    if (Object.values(problems).some(Boolean)) return showProblems(problems);
    alert.textContent = '';
    return on.send(/** @type {any} */ ({ ...fields, ...draft.place, severity: Number(fields.severity), rough: rough.checked }));
  }

  /** @param {Reply<'placeAt'>} place */
  function suggestArea({ area: name, attribution = '' }) {
    if (!name || area.value || area === document.activeElement) return;
    draft.fields.area = draft.suggestedArea = area.value = name;
    areaField.lastChild?.replaceWith(el('small', {}, words.areaSuggested({ credit: attribution })));
  }

  /**
   * Leaflet needs its container to be in the page, so the small map lasts only while the form is on show.
   * @param {AbortSignal} hidden
   */
  function onShow(hidden) {
    const still = { zoomControl: false, dragging: false, keyboard: false, touchZoom: false, scrollWheelZoom: false, doubleClickZoom: false, boxZoom: false };
    const { map } = createMap(minimap, region, still, (blank) => blank.setView(draft.place, 16));
    preview.addTo(map);
    hidden.addEventListener('abort', () => map.remove());
  }

  for (const control of controls()) {
    const value = draft.fields[control.name] ?? '';
    if (control.type === 'radio') control.checked = control.value === value;
    else control.value = value;
    if (value && extras.contains(control)) extras.open = true;
  }
  draw();
  return { element, onShow, showProblems, suggestArea };
}
