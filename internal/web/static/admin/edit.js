// Edits what was reported.

import { ApiError, asApiError } from '../shared/api.js';
import { categoryLabel, categoryLabels, severityLabels } from '../shared/categories.js';
import { el, field, select } from '../shared/dom.js';
import { text } from '../shared/text.js';
import { mergeIntoForm } from './conflict.js';
import { controlOf, input, openForm, setValue, sideBySide, submit, valuesOf } from './form.js';
import { miniMap } from './minimap.js';
import { reload } from './page.js';
import { readCase } from './session.js';
import { offerUndo } from './undo.js';
import { words } from './words.js';
import { actionOn, hasValues, write } from './write.js';

const TEXTS = /** @type {const} */ (['title', 'description', 'area', 'category', 'time_of_day', 'incident_date', 'source_url']);
const NUMBERS = /** @type {const} */ (['lat', 'lng', 'severity']);
const { fields } = words;

/** @param {Case} spot */
const valuesFrom = (spot) => Object.fromEntries([...TEXTS, ...NUMBERS].map((name) => [name, String(spot[name] ?? '')]));

/** @param {string} category */
const severityChoices = (category) =>
  Object.fromEntries(Object.entries(severityLabels(category)).map(([severity, label]) => [severity, `${severity}: ${label}`]));

/**
 * @param {CardList} cards
 * @param {Case} spot
 */
export function openEditor(cards, spot) {
  const [saved, bounds] = [valuesFrom(spot), cards.region.report_bounds];
  /** @type {(name: string, attributes: Parameters<typeof input>[2]) => HTMLElement} */
  const savedInput = (name, attributes) => input(fields[name], name, { value: saved[name], ...attributes });
  /** @type {(name: string, labels: Record<string, string>) => HTMLElement} */
  const savedSelect = (name, labels) => field(fields[name], select(name, labels, saved[name]));
  /** @param {Point} point */
  const onPick = ({ lat, lng }) => {
    setValue(form, 'lat', lat.toFixed(5));
    setValue(form, 'lng', lng.toFixed(5));
  };
  const map = miniMap(cards.region, spot, { onPick });

  const form = openForm(words.edit.title, [
    savedInput('title', { required: true, dir: 'auto' }),
    field(fields.description, el('textarea', { name: 'description', rows: 4, dir: 'auto' }, saved.description)),
    savedInput('area', { dir: 'auto' }),
    sideBySide(
      savedSelect('category', { ...categoryLabels(), [spot.category]: categoryLabel(spot.category) }),
      savedSelect('time_of_day', text.times)),
    savedSelect('severity', severityChoices(spot.category)),
    el('div', { class: 'field' }, map.element, el('small', {}, words.edit.movePin)),
    sideBySide(...['lat', 'lng'].map((name) => savedInput(name, { type: 'number', step: 'any', required: true }))),
    savedInput('incident_date', { type: 'date', min: bounds.earliest_incident }),
    savedInput('source_url', { inputmode: 'url' }),
    input(words.note, 'note', { maxlength: bounds.max_note, placeholder: text.optional }),
  ], submit(words.save), async ({ note, ...values }) => {
    const base = valuesFrom(spot);
    const changes = Object.fromEntries(Object.entries(values)
      .filter(([name, value]) => value !== base[name])
      .map(([name, value]) => [name, NUMBERS.some((each) => each === name) ? Number(value) : value.trim()]));
    if (!Object.keys(changes).length) return;
    try {
      const reply = await write('PATCH', `/spots/${spot.id}`, { ...changes, note, version: spot.version },
        (entry) => actionOn('edit', spot.id)(entry) && hasValues(entry.after, changes));
      const edited = await cards.refresh(spot.id, reply.spot);
      if (cards.signal.aborted) reload(); // The form has outlasted the page that it was opened on.
      offerUndo(words.doneTo({ action: words.done.edit, what: edited?.title ?? values.title }), reply.log_id, () => cards.reveal(spot.id));
    } catch (error) {
      if (asApiError(error).status !== 409) throw error;
      spot = await readCase(spot.id);
      cards.update([spot], words.spot.changed);
      throw spot.merged_into ? error : new ApiError(409, { error: mergeIntoForm(form, base, valuesFrom(spot), ['lat', 'lng']) });
    }
  });

  form.addEventListener('input', () => {
    const { lat, lng, category } = valuesOf(form);
    if (lat && lng) map.movePin({ lat: Number(lat), lng: Number(lng) });
    const labels = severityChoices(category);
    for (const option of controlOf(form, 'severity').querySelectorAll('option')) option.label = labels[option.value];
  });
}
