// The fields of one category, and the conversions between a category and their values.

import { button, el, field, fill, select } from '../shared/dom.js';
import { language as pageLanguage } from '../shared/i18n.js';
import { icon } from '../shared/icons.js';
import { checkbox, checkboxValue, input, sideBySide } from './form.js';
import { words } from './words.js';

/** @typedef {Schemas['NewCategory']} Category */

const MODES = /** @type {const} */ (['car', 'motorcycle', 'bicycle', 'foot']);
const LANGUAGE_CODE = '[a-z]{2,3}(-[A-Za-z0-9]{2,8})*';
const labels = words.categories.fields;

/** @type {Category} */
export const NEW_CATEGORY = { id: '', label: { [pageLanguage]: '' }, icon: 'warning', half_life_days: 365, radius_m: 150, modes: [...MODES] };

/**
 * The value of each named field. A field that has one control for each language or mode has a name such as "label.sw".
 * @param {Category} category
 * @param {string[]} names
 * @returns {Values}
 */
export const valuesFrom = (category, names) => Object.fromEntries(names.map((name) => [name, valueFrom(category, name)]));

/**
 * @param {Category} category
 * @param {string} name
 */
function valueFrom(category, name) {
  const [member, key] = name.split('.');
  if (member === 'label') return category.label[key] ?? '';
  if (member === 'severities') return category.severities?.[key]?.join('\n') ?? '';
  if (member === 'modes') return checkboxValue(category.modes?.some((mode) => mode === key));
  const value = category[/** @type {keyof Category} */ (member)];
  return typeof value === 'boolean' ? checkboxValue(value) : String(value ?? '');
}

/**
 * @param {Values} values
 * @returns {Category}
 */
export function categoryFrom(values) {
  /** @param {string} member */
  const byLanguage = (member) => Object.entries(values)
    .filter(([name, value]) => name.startsWith(`${member}.`) && value.trim())
    .map(([name, value]) => [name.split('.')[1], value.trim()]);
  return {
    id: values.id,
    label: Object.fromEntries(byLanguage('label')),
    icon: /** @type {Schemas['Icon']} */ (values.icon),
    severities: Object.fromEntries(byLanguage('severities').map(([language, lines]) => [language, lines.split(/\s*\n\s*/)])),
    half_life_days: values.half_life_days ? Number(values.half_life_days) : null,
    radius_m: Number(values.radius_m),
    modes: MODES.filter((mode) => values[`modes.${mode}`]),
    rough: Boolean(values.rough),
    retired: Boolean(values.retired),
  };
}

/** @param {Category} category */
const languagesOf = ({ label, severities }) => Object.keys({ ...label, ...severities });

/**
 * @param {Category} category
 * @param {Schemas['Icon'][]} icons
 * @param {number} position in the list, from 1
 */
export function categoryFields(category, icons, position) {
  /** @type {(name: string, attributes: Parameters<typeof input>[2]) => HTMLElement} */
  const savedInput = (name, attributes) => input(labels[name], name, { value: valueFrom(category, name), ...attributes }, words.categories.hints[name]);
  /** @type {(name: string, label?: string) => HTMLElement} */
  const savedCheckbox = (name, label = labels[name]) => checkbox(label, name, Boolean(valueFrom(category, name)), words.categories.hints[name]);

  const languages = el('div', { class: 'stack languages' }, languagesOf(category).map((language, index) => languageFields(category, language, !index)));
  const iconChoice = select('icon', Object.fromEntries(icons.map((name) => [name, words.categories.icons[name] ?? name])), category.icon);
  const iconPreview = el('span', { class: 'icon-preview' });
  const showIcon = () => fill(iconPreview, icon(/** @type {Schemas['Icon']} */ (iconChoice.value)));
  iconChoice.addEventListener('input', showIcon);
  showIcon();

  return [
    category.id
      ? el('input', { type: 'hidden', name: 'id', value: category.id })
      : savedInput('id', { required: true, autocapitalize: 'none', autocomplete: 'off' }),
    languages,
    languageAdder(languages),
    el('div', { class: 'with-button' }, field(labels.icon, iconChoice), iconPreview),
    savedInput('half_life_days', { type: 'number', step: 'any', min: 0 }),
    savedInput('radius_m', { type: 'number', step: 'any', required: true }),
    el('fieldset', { class: 'stack' }, el('legend', {}, labels.modes),
      sideBySide(...MODES.map((mode) => savedCheckbox(`modes.${mode}`, words.categories.modes[mode])))),
    savedCheckbox('rough'),
    Boolean(category.id) && savedCheckbox('retired'),
    input(labels.position, 'position', { type: 'number', min: 1, required: true, value: position }),
  ];
}

/**
 * @param {Category} category
 * @param {string} language
 * @param {boolean} open
 */
function languageFields(category, language, open) {
  const [label, severities] = [`label.${language}`, `severities.${language}`];
  return el('details', { class: 'card', open, 'data-language': language },
    el('summary', {}, words.categories.language({ code: language })),
    el('div', { class: 'stack' },
      input(labels.label, label, { value: valueFrom(category, label), lang: language, dir: 'auto' }),
      field(labels.severities, el('textarea', { name: severities, rows: 5, lang: language, dir: 'auto' }, valueFrom(category, severities)),
        words.categories.hints.severities)));
}

/**
 * @param {Element} list
 * @param {string} language
 */
function addLanguage(list, language) {
  if (!list.querySelector(`[data-language="${language}"]`)) list.append(languageFields(NEW_CATEGORY, language, true));
}

/** @param {Element} list */
function languageAdder(list) {
  const code = el('input', { pattern: LANGUAGE_CODE, autocapitalize: 'none', placeholder: words.categories.languageExample });
  const add = () => {
    if (!code.value || !code.reportValidity()) return;
    addLanguage(list, code.value);
    code.value = '';
  };
  return el('div', { class: 'with-button' }, field(words.categories.otherLanguage, code), button(words.categories.addLanguage, add));
}

/**
 * Gives an open form empty fields for any language that another admin has added.
 * @param {HTMLFormElement} form
 * @param {Category} category
 */
export function showLanguages(form, category) {
  for (const language of languagesOf(category)) addLanguage(/** @type {Element} */ (form.querySelector('.languages')), language);
}
