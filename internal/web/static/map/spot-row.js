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
  return listRow(spotPin(spot), titleOf(spot), [kindAndArea(spot), ' ', tag], onclick, aside);
}

/**
 * A row of any list that can be tapped: spots, places, hotspots or a route's steps.
 * @type {(picture: Element, title: string, detail: Child | Child[], onclick: () => void, aside?: string | false) => HTMLElement}
 */
export const listRow = (picture, title, detail, onclick, aside) => el('li', {}, el('button', { type: 'button', onclick },
  picture,
  el('span', {}, el('b', { dir: 'auto' }, title), el('small', {}, detail)),
  aside && el('small', { class: 'aside' }, aside)));
