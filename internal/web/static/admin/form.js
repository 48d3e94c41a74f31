// Forms that send once, and show what the server says of them.

import { asApiError } from '../shared/api.js';
import { closeButton, el, field, keepOpen, oneAtATime, openDialog } from '../shared/dom.js';
import { text } from '../shared/text.js';

/** @typedef {Record<string, string>} Values */

/**
 * @param {string} label
 * @param {string} name
 * @param {Record<string, string | number | boolean | null | undefined>} attributes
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

/** @param {boolean} [checked] */
export const checkboxValue = (checked) => (checked ? 'on' : '');

/** @type {(form: HTMLFormElement, name: string) => HTMLInputElement} */
export const controlOf = (form, name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/**
 * @param {HTMLFormElement} form
 * @returns {Values}
 */
export function valuesOf(form) {
  /** @type {HTMLInputElement[]} */
  const controls = Array.from(form.querySelectorAll('[name]'));
  return Object.fromEntries(controls.map(({ name, type, checked, value }) => [name, type === 'checkbox' ? checkboxValue(checked) : value]));
}

/**
 * Sets a control as if the user had done it.
 * @param {HTMLFormElement} form
 * @param {string} name
 * @param {string} value
 */
export function setValue(form, name, value) {
  const control = controlOf(form, name);
  if (control.type === 'checkbox') control.checked = Boolean(value);
  else control.value = value;
  control.dispatchEvent(new Event('input', { bubbles: true }));
}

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
      problem.textContent = markIssues(element, asApiError(failure));
    });
  });
  /** @type {HTMLFormElement} */
  const element = el('form', { class: 'stack', onsubmit }, fields, el('div', { class: 'send stack' }, problem, el('div', { class: 'row' }, buttons)));
  return element;
}

/**
 * Marks the fields that the server found fault with. Returns its message, with their labels in place of the API's names.
 * @param {HTMLFormElement} form
 * @param {import('../shared/api.js').ApiError} error
 */
function markIssues(form, { message, body }) {
  /** @type {{path: string[]}[]} */
  const issues = body.issues ?? [];
  for (const control of form.querySelectorAll('[name]')) {
    const [name] = /** @type {HTMLInputElement} */ (control).name.split('.');
    const invalid = issues.some(({ path }) => path.includes(name));
    control.setAttribute('aria-invalid', String(invalid));
    if (!invalid) continue;
    control.closest('details')?.setAttribute('open', '');
    const label = (control.closest('fieldset') ?? control.closest('.field'))?.firstElementChild?.textContent;
    // In a list, the name comes after its item's place, as in "categories.3.radius_m".
    if (label) message = message.replace(new RegExp(`\\b(\\w+\\.\\d+\\.)?${name}\\b`), label);
  }
  /** @type {HTMLElement | null} */ (form.querySelector('[aria-invalid="true"]'))?.focus();
  return message;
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
export function openForm(title, fields, submitButton, send) {
  const element = form(fields, [closeButton(text.cancel, 'wide'), submitButton], async (values) => {
    await send(values);
    dialog.close();
  });
  const dialog = openDialog(title, element);
  return element;
}

/**
 * Asks before something that cannot be undone.
 * @type {(question: string, advice: string, label: string, send: () => Promise<unknown>) => HTMLFormElement}
 */
export const openConfirmation = (question, advice, label, send) => openForm(question, [el('p', {}, advice)], submit(label, 'danger'), send);

/**
 * Shows a secret that the server gives only once. A stray tap would lose it for good.
 * @type {(title: string, advice: string, secret: string, closeLabel: string) => void}
 */
export function showSecret(title, advice, secret, closeLabel) {
  keepOpen(openDialog(title, el('p', {}, advice), el('pre', { class: 'callout codes' }, secret), closeButton(closeLabel, 'primary')));
}
