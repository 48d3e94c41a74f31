// Line icons on a 24-unit grid.

import { el } from './dom.js';

const paths = {
  back: 'M15 5l-7 7 7 7',
  bell: 'M6 17v-6a6 6 0 0 1 12 0v6l1.5 1.5h-15zM10 21.5h4',
  chart: 'M5 20v-8M12 20V4M19 20V9',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  close: 'M6 6l12 12M18 6L6 18',
  filter: 'M4 7h16M7 12h10M10 17h4',
  flag: 'M6 21V4h12l-3 4.5 3 4.5H6',
  list: 'M9 6h11M9 12h11M9 18h11M4.5 6h.01M4.5 12h.01M4.5 18h.01',
  locate: 'M12 5a7 7 0 1 0 .01 0zM12 2v3M12 19v3M2 12h3M19 12h3M12 11a1 1 0 1 0 .01 0z',
  minus: 'M5 12h14',
  phone: 'M5 4h4l1.5 4.5L8.5 10a11 11 0 0 0 5.5 5.5l1.5-2L20 15v4l-1 1C11 20 4 13 4 5z',
  pin: 'M12 21.5c-4.5-4.5-7-8-7-11.5a7 7 0 0 1 14 0c0 3.5-2.5 7-7 11.5zM12 7.5a2.5 2.5 0 1 0 .01 0z',
  plus: 'M12 5v14M5 12h14',
  route: 'M6 16.5a2.5 2.5 0 1 0 .01 0zM18 2.5a2.5 2.5 0 1 0 .01 0zM8.5 19H16a3.5 3.5 0 0 0 0-7H8a3.5 3.5 0 0 1 0-7h7.5',
  search: 'M10.5 4a6.5 6.5 0 1 0 .01 0zM15.5 15.5L20 20',
  share: 'M12 15V4M8 7.5l4-4 4 4M5 12v8h14v-8',
};

/** @typedef {keyof typeof paths} IconName */

/** @param {IconName} name */
export function icon(name) {
  const [svg, path] = ['svg', 'path'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.setAttribute('class', 'icon');
  svg.setAttribute('aria-hidden', 'true');
  path.setAttribute('d', paths[name]);
  svg.append(path);
  return svg;
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 */
export function iconButton(name, label, onclick) {
  return el('button', { type: 'button', class: 'icon-button', 'aria-label': label, title: label, onclick }, icon(name));
}
