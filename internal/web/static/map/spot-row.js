import { categoryLabel } from '../shared/categories.js';
import { el } from '../shared/dom.js';
import { isActive, spotPin, statusTag } from '../shared/spot.js';
import { text } from '../shared/text.js';

/**
 * The API's stand-in for a withheld title does not say why.
 * @param {Pick<Summary, 'title' | 'withheld'>} spot
 */
export const titleOf = ({ title, withheld }) => (withheld ? text.withheld : title);

/** @param {Summary} spot */
export const kindAndArea = (spot) => [categoryLabel(spot.category), spot.area].filter(Boolean).join(' · ');

/**
 * A spot in a list.
 * @param {Summary | Spot} spot
 * @param {() => void} onclick
 * @param {string} [aside]
 */
export function spotRow(spot, onclick, aside) {
  const inactive = 'support' in spot && !isActive(spot) && el('span', { class: 'tag' }, spot.resolved_at ? text.resolved : text.faded);
  const tag = spot.status === 'disputed' ? statusTag(spot) : inactive;
  return el('li', {}, el('button', { type: 'button', onclick },
    spotPin(spot),
    el('span', {}, el('b', { dir: 'auto' }, titleOf(spot)), el('small', {}, kindAndArea(spot), ' ', tag)),
    aside && el('small', { class: 'aside' }, aside)));
}
