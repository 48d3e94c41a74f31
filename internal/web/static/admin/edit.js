// Edits what was reported.

import { ApiError, asApiError } from '../shared/api.js';
import { el, field, select } from '../shared/dom.js';
import { text } from '../shared/text.js';
import { ask, input, sideBySide, submit, valuesOf } from './form.js';
import { miniMap } from './minimap.js';
import { offerUndo, readCase } from './rulings.js';
import { write } from './session.js';
import { words } from './words.js';

/** @typedef {import('./board.js').Case} Case */

const NUMBERS = ['lat', 'lng', 'severity'];
const { fields } = words;

/** @type {(spot: Record<string, unknown>, name: string) => string} */
const typed = (spot, name) => String(spot[name] ?? '');

/**
 * @param {import('./board.js').Board} board
 * @param {Case} spot
 */
export function openEditor(board, spot) {
  /** @type {(name: string, value: string) => void} */
  const set = (name, value) => {
    /** @type {HTMLInputElement} */ (form.elements.namedItem(name)).value = value;
  };
  /** @param {Point} point */
  const onPick = ({ lat, lng }) => {
    set('lat', lat.toFixed(6));
    set('lng', lng.toFixed(6));
  };
  /** @param {Case} current its values go into the fields that have not been touched */
  const rebase = (current, touched = ['note']) => {
    for (const name of Object.keys(valuesOf(form))) {
      if (!touched.includes(name)) set(name, typed(current, name));
    }
    spot = current;
  };

  const severities = Object.fromEntries(Object.entries(text.severities).map(([n, label]) => [n, `${n}: ${label}`]));
  const form = ask(words.edit.title, [
    input(fields.title, 'title', { required: true }),
    field(fields.description, el('textarea', { name: 'description', rows: 4 })),
    input(fields.area, 'area', {}),
    field(fields.severity, select('severity', severities)),
    sideBySide(field(fields.category, select('category', text.categories)), field(fields.time_of_day, select('time_of_day', text.times))),
    el('div', { class: 'field' }, miniMap(board.region, spot, { onPick }), el('small', {}, words.edit.movePin)),
    sideBySide(...['lat', 'lng'].map((name) => input(fields[name], name, { type: 'number', step: 'any', required: true }))),
    input(fields.incident_date, 'incident_date', { type: 'date' }),
    input(fields.source_url, 'source_url', { type: 'url' }),
    input(words.note, 'note', { placeholder: text.optional }),
  ], submit(words.save), async ({ note, ...values }) => {
    const touched = Object.keys(values).filter((name) => values[name] !== typed(spot, name));
    if (!touched.length) return;
    const changes = Object.fromEntries(touched.map((name) => [name, NUMBERS.includes(name) ? Number(values[name]) : values[name]]));
    try {
      const reply = await write('PATCH', `/spots/${spot.id}`, { ...changes, note, version: spot.version });
      board.update([reply.spot]);
      offerUndo(board, `${words.done.edit}: ${reply.spot.title}`, reply.log_id, spot.id);
    } catch (error) {
      if (asApiError(error).status !== 409) throw error;
      rebase(await readCase(spot.id), [...touched, 'note']);
      board.update([spot], words.spot.changed);
      throw spot.merged_into ? error : new ApiError(409, { error: words.edit.changed });
    }
  });
  rebase(spot);
}
