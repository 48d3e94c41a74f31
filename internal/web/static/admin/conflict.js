// Brings someone else's saved changes into an open form, with a three-way merge.

import { button, el } from '../shared/dom.js';
import { controlOf, setValue, valuesOf } from './form.js';
import { words } from './words.js';

/**
 * Puts every value that the other person changed into the form, so that saving again does not undo it. Where both
 * changed a field, it shows both values, and the user must pick their own to overwrite the other.
 * @param {HTMLFormElement} form
 * @param {Values} base what the form was filled from
 * @param {Values} theirs what is saved now
 * @param {string[]} [linked] fields that only make sense together, such as a latitude and a longitude
 * @returns {string} a message that says what happened
 */
export function mergeIntoForm(form, base, theirs, linked = []) {
  const mine = valuesOf(form);
  const groups = [linked, ...Object.keys(theirs).filter((name) => !linked.includes(name)).map((name) => [name])];
  for (const old of form.querySelectorAll('.both-values')) old.remove();

  let conflicts = 0;
  for (const names of groups) {
    /** @type {(a: Values, b: Values) => boolean} */
    const differ = (a, b) => names.some((name) => a[name] !== b[name]);
    if (!differ(theirs, base)) continue;
    for (const name of names) setValue(form, name, theirs[name]);
    if (!differ(mine, base) || !differ(mine, theirs)) continue;
    const field = controlOf(form, names[0]).closest('label');
    const choice = bothValues(form, names, theirs, mine);
    (field?.closest('.pair') ?? field)?.after(choice);
    field?.closest('details')?.setAttribute('open', '');
    if (!conflicts++) choice.scrollIntoView({ block: 'center' });
  }
  return conflicts ? words.conflict.sameField : words.conflict.otherFields;
}

/**
 * @param {HTMLFormElement} form
 * @param {string[]} names
 * @param {Values} theirs
 * @param {Values} mine
 */
function bothValues(form, names, theirs, mine) {
  /** @type {(label: string, values: Values, use: string) => HTMLElement} */
  const side = (label, values, use) => el('div', {},
    el('p', { dir: 'auto' }, el('b', {}, label), names.map((name) => displayValue(controlOf(form, name), values[name])).join(', ')),
    button(use, () => names.forEach((name) => setValue(form, name, values[name])), 'small'));
  return el('div', { class: 'callout warn both-values stack' },
    side(words.conflict.theirs, theirs, words.conflict.useTheirs),
    side(words.conflict.mine, mine, words.conflict.useMine));
}

/**
 * @param {Element} control
 * @param {string} value
 */
function displayValue(control, value) {
  return Array.from(control.querySelectorAll('option')).find((option) => option.value === value)?.text ?? (value || words.empty);
}
