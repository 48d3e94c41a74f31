import { categoryLabel } from '../shared/categories.js';
import { el } from '../shared/dom.js';
import { spotPin, statusTag } from '../shared/spot.js';

/** @param {Summary} spot */
export const kindAndArea = (spot) => [categoryLabel(spot.category), spot.area].filter(Boolean).join(' · ');

/**
 * A spot in a list.
 * @param {Summary} spot
 * @param {() => void} onclick
 * @param {string} [aside]
 */
export function spotRow(spot, onclick, aside) {
  const disputed = spot.status === 'disputed' && statusTag(spot);
  return el('li', {}, el('button', { type: 'button', onclick },
    spotPin(spot),
    el('span', {}, el('b', { dir: 'auto' }, spot.title), el('small', {}, kindAndArea(spot), ' ', disputed)),
    aside && el('small', { class: 'aside' }, aside)));
}
