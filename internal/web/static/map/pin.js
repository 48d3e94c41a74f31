// Choosing a place by moving the map under a pin, which works by finger, mouse and arrow keys alike.

import { button, el, oneAtATime } from '../shared/dom.js';
import { distance } from '../shared/format.js';
import { icon } from '../shared/icons.js';
import { showError, showNotice } from '../shared/notice.js';
import { text } from '../shared/text.js';
import { goTo, locate, map, regionProblem, stage } from './map.js';

const STREET_ZOOM = 15;
const ROUGH_METERS = 100;

const pin = el('div', { class: 'pin' }, icon('pin'));

export const isPicking = () => pin.isConnected;

/**
 * @param {string} title
 * @param {(point: Point) => unknown} onPick
 * @returns {import('./sheet.js').View}
 */
export function pinView(title, onPick) {
  async function useLocation() {
    const { at, accuracy } = await locate();
    goTo(at, 17);
    if (accuracy > ROUGH_METERS) showNotice(text.pin.rough(distance(accuracy)));
  }

  async function confirm() {
    const center = map.getCenter();
    const outside = regionProblem(center);
    if (outside) return showError(new Error(outside));
    if (map.getZoom() < STREET_ZOOM) {
      goTo(center, Math.min(map.getZoom() + 3, STREET_ZOOM));
      return showNotice(text.pin.tooFar);
    }
    return onPick({ lat: Number(center.lat.toFixed(6)), lng: Number(center.lng.toFixed(6)) });
  }

  /** @param {L.LeafletMouseEvent} event */
  const moveTo = (event) => map.panTo(event.latlng, { animate: false });

  return {
    title,
    body: el('div', { class: 'stack' },
      el('p', { class: 'muted' }, text.pin.advice),
      el('div', { class: 'row' },
        button([icon('locate'), text.pin.useLocation], oneAtATime(() => useLocation().catch(showError)), 'wide'),
        button(text.pin.confirm, oneAtATime(confirm), 'primary wide'))),
    onShow(hidden) {
      stage.prepend(pin);
      map.on('click', moveTo);
      hidden.addEventListener('abort', () => {
        pin.remove();
        map.off('click', moveTo);
      });
    },
  };
}
