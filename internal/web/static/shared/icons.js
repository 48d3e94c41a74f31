// Line icons on a 24-unit grid.

import { el } from './dom.js';

/** The icons that a category may name. */
const categoryPaths = {
  warning: 'M12 3.5L22 20.5H2zM12 10v4.5M12 17.5h.01',
  skull: 'M8 21v-3.5a8.5 8 0 1 1 8 0V21zM12 21v-2.5M8.7 10a1 1 0 1 0 .01 0zM15.3 10a1 1 0 1 0 .01 0z',
  crowd: 'M12 5a3 3 0 1 0 .01 0zM7 20v-1a5 5 0 0 1 10 0v1M4.5 7.5a1.5 1.5 0 1 0 .01 0zM19.5 7.5a1.5 1.5 0 1 0 .01 0zM1.5 18q0-4 3.5-4M22.5 18q0-4-3.5-4',
  motorcycle: 'M5 13a3.5 3.5 0 1 0 .01 0zM19 13a3.5 3.5 0 1 0 .01 0zM19 16.5L15 5h-3M3 9.5h5l2 1.5h6.5l-4 5.5H8.5',
  robbery: 'M2 9q10-4 20 0v4q-1 4-5 4-3 0-5-2.5Q10 17 7 17q-4 0-5-4zM6.5 11.5l2.5 1M17.5 11.5l-2.5 1',
  knife: 'M3 21l7-7M7.5 11.5L21 3q0 9-8.5 13.5zM6 10l8 8',
  kidnapping: 'M12 6a2.5 2.5 0 1 0 .01 0zM8 18a4 4 0 0 1 8 0zM3 8V3h4M21 8V3h-4M3 16v5h4M21 16v5h-4',
  crash: 'M2 20v-5l2-5h10l2 5v5M2 15h14M2 18.5h14M15 6l1-3.5M18 8l3.5-3.5M19.5 11.5h3',
  pedestrian: 'M13 2.5a1.5 1.5 0 1 0 .01 0zM7 13l1.5-3.5L12 8l2 3.5 3.5 1.5M12 8l-1 6.5 3.5 3V22M11 14.5L7.5 22',
  pothole: 'M1.5 13H6l1.5 5 3.5 2 4.5-1.5L18 13h4.5M12 3v9M9 9.5l3 3 3-3',
  flood: 'M6 12V7.5L12 3l6 4.5V12M2 15.5q2.5-2.5 5 0t5 0 5 0 5 0M2 20.5q2.5-2.5 5 0t5 0 5 0 5 0',
  bridge: 'M2 10h20M2 19h3a7 6 0 0 1 14 0h3M4 10V6M9.3 10V6M14.7 10V6M20 10V6',
  landslide: 'M3 4v17h18L10 14zM12 4.5a1.5 1.5 0 1 0 .01 0zM18 9a2.5 2.5 0 1 0 .01 0z',
  harassment: 'M8 14V5M12 11V3M16 11V4.5M20 8v7a7 7 0 0 1-12.5 4L3.5 13',
  dark: 'M10 3a9.2 9.2 0 1 0 11 11A8 8 0 0 1 10 3z',
};

export const CATEGORY_ICONS = /** @type {IconName[]} */ (Object.keys(categoryPaths));

const paths = {
  ...categoryPaths,
  back: 'M15 5l-7 7 7 7',
  bell: 'M6 17v-6a6 6 0 0 1 12 0v6l1.5 1.5h-15zM10 21.5h4',
  chart: 'M5 20v-8M12 20V4M19 20V9',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  close: 'M6 6l12 12M18 6L6 18',
  expand: 'M5 15l7-7 7 7',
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

/**
 * A decorative picture of one SVG path.
 * @param {string} className
 * @param {string} viewBox
 * @param {string} outline
 */
export function drawing(className, viewBox, outline) {
  const [svg, path] = ['svg', 'path'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
  svg.setAttribute('viewBox', viewBox);
  svg.setAttribute('class', className);
  svg.setAttribute('aria-hidden', 'true');
  path.setAttribute('d', outline);
  svg.append(path);
  return svg;
}

/** @param {number} size in pixels */
export const logo = (size = 28) => el('img', { src: new URL('logo.svg', import.meta.url).href, alt: '', width: size, height: size });

/** @param {IconName} name */
export const icon = (name) => drawing(name === 'back' ? 'icon directional' : 'icon', '0 0 24 24', paths[name]);

/**
 * @param {IconName} name
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 */
export function iconButton(name, label, onclick) {
  return el('button', { type: 'button', class: 'icon-button', 'aria-label': label, title: label, onclick }, icon(name));
}
