// Forms that send once, and show what the server says of them.

import { asApiError } from '../shared/api.js';
import { button, el, field, oneAtATime, openDialog } from '../shared/dom.js';
import { text } from '../shared/text.js';

/** @typedef {import('../shared/dom.js').Child} Child */
/** @typedef {Record<string, string>} Values */

/**
 * @param {string} label
 * @param {string} name
 * @param {Record<string, string | number | boolean | null>} attributes
 * @param {string} [hint]
 */
export const input = (label, name, attributes, hint) => field(label, el('input', { name, ...attributes }), hint);

/**
 * @param {string} label
 * @param {string} name
 * @param {'current' | 'new'} kind
 * @param {string} [hint]
 */
export const passwordInput = (label, name, kind, hint) =>
  input(label, name, { type: 'password', autocomplete: `${kind}-password`, required: true }, hint);

/**
 * @param {string} label
 * @param {string} name
 * @param {boolean} checked
 * @param {string} [hint]
 */
export const checkbox = (label, name, checked, hint) =>
  el('label', { class: 'choice' }, el('input', { type: 'checkbox', name, checked }), el('span', {}, label, hint && el('small', {}, hint)));

/** @param {Child[]} fields */
export const sideBySide = (...fields) => el('div', { class: 'pair' }, fields);

/** @param {HTMLFormElement} form */
export const valuesOf = (form) => /** @type {Values} */ (Object.fromEntries(new FormData(form)));

/**
 * @param {Child[]} fields
 * @param {HTMLElement[]} buttons
 * @param {(values: Values) => Promise<unknown>} send
 */
export function form(fields, buttons, send) {
  const problem = el('p', { class: 'callout bad', role: 'alert' });
  const onsubmit = oneAtATime(async () => {
    problem.textContent = '';
    await send(valuesOf(element)).catch((failure) => {
      const { message, body } = asApiError(failure);
      problem.textContent = message;
      markIssues(element, body.issues ?? []);
    });
  });
  /** @type {HTMLFormElement} */
  const element = el('form', { class: 'stack', onsubmit }, fields, el('div', { class: 'send stack' }, problem, el('div', { class: 'row' }, buttons)));
  return element;
}

/**
 * @param {HTMLFormElement} form
 * @param {{path: string[]}[]} issues
 */
function markIssues(form, issues) {
  for (const control of form.querySelectorAll('[name]')) {
    control.setAttribute('aria-invalid', String(issues.some(({ path }) => path[0] === control.getAttribute('name'))));
  }
  /** @type {HTMLElement | null} */ (form.querySelector('[aria-invalid="true"]'))?.focus();
}

/** @param {string} label */
export const submit = (label, look = 'primary') => el('button', { class: `button wide ${look}` }, label);

/**
 * A form in a dialog, which closes once `send` has succeeded.
 * @param {string} title
 * @param {Child[]} fields
 * @param {HTMLElement} submitButton
 * @param {(values: Values) => Promise<unknown>} send
 */
export function ask(title, fields, submitButton, send) {
  const element = form(fields, [button(text.cancel, () => dialog.close(), 'wide'), submitButton], async (values) => {
    await send(values);
    dialog.close();
  });
  const dialog = openDialog(title, element);
  return element;
}
