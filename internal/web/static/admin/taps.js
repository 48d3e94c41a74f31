// Keeps a control that has just appeared, moved or been uncovered from acting on a tap that was aimed at something else.

import { ignoreTaps } from '../shared/dom.js';

/** This is longer than a double tap, and than the time it takes to see a change and hold back a finger. */
const SETTLE_MS = 500;
/** After a smaller move, the control is still under the finger that was aimed at it. */
const TOLERANCE_PX = 12;

const CONTROLS = 'a, button, summary, select, .pick, .choice, .dialog';
const OVERLAYS = '.dialog, .notice, .selection:not([hidden])';

/** @type {WeakMap<Element, {x: number, y: number}>} */
const positions = new WeakMap();
/** @type {Map<Element, DOMRect>} */
let overlays = new Map();
let lastScrollY = 0;

export function guardTaps() {
  addEventListener('scroll', () => {
    lastScrollY = scrollY;
  });
  new MutationObserver((changes) => {
    // A map that is loading its tiles moves nothing around it.
    if (changes.some(({ target }) => !target.parentElement?.closest('.minimap'))) checkControls();
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ['hidden', 'open'] });
}

function checkControls() {
  const removed = [...overlays].filter(([overlay]) => !overlay.isConnected || !overlay.matches(OVERLAYS));
  overlays = new Map(Array.from(document.querySelectorAll(OVERLAYS), (overlay) => [overlay, overlay.getBoundingClientRect()]));
  // A dialog's backdrop covers the whole page, and a page that has got shorter may have scrolled by itself.
  const allChanged = removed.some(([overlay]) => overlay.matches('.dialog')) || Math.abs(scrollY - lastScrollY) > TOLERANCE_PX;
  lastScrollY = scrollY;

  /** @type {HTMLElement[]} */
  const controls = Array.from(document.querySelectorAll(CONTROLS));
  const changed = controls.filter((control) =>
    hasMoved(control) || allChanged || removed.some(([, box]) => overlap(box, control.getBoundingClientRect())));
  for (const control of changed) ignoreTaps(control, SETTLE_MS);
}

/**
 * Records where a control is laid out, which scrolling does not change, and reports whether that place is new.
 * @param {HTMLElement} control
 */
function hasMoved(control) {
  const [before, now] = [positions.get(control), { x: 0, y: 0 }];
  for (let box = control; box; box = /** @type {HTMLElement} */ (box.offsetParent)) {
    now.x += box.offsetLeft;
    now.y += box.offsetTop;
  }
  positions.set(control, now);
  return !before || Math.hypot(now.x - before.x, now.y - before.y) > TOLERANCE_PX;
}

/** @type {(a: DOMRect, b: DOMRect) => boolean} */
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
