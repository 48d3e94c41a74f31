import { el } from '../shared/dom.js';

/**
 * A question whose answers are all in sight, one tap each.
 * @param {string} name
 * @param {string} question
 * @param {Record<string, Child | Child[]>} answers by value
 */
export function choices(name, question, answers) {
  return el('fieldset', { class: `choices ${name}-choices` }, el('legend', {}, question),
    Object.entries(answers).map(([value, label]) =>
      el('label', {}, el('input', { type: 'radio', name, value, required: true }), el('span', {}, label))));
}
