// Choosing a place by moving the map under a pin, which works by finger, mouse and arrow keys alike.

import { button, el, oneAtATime } from '../shared/dom.js';
import { icon } from '../shared/icons.js';
import { clearNotice, Failure, showError, showNotice } from '../shared/notice.js';
import { text } from '../shared/text.js';
import { centerOnDevice, goTo, isLocating, isNearDevice, map, regionProblem, rememberView, mapArea } from './map.js';

const STREET_ZOOM = 15;

const pin = el('div', { class: 'pin' }, icon('pin'));

export const isPicking = () => pin.isConnected;

/**
 * @param {string} title
 * @param {(point: Point, how: {fromGps: boolean}) => unknown} onPick `fromGps` says that the place is where the device is
 * @returns {View}
 */
export function pinView(title, onPick) {
  /** @type {(() => void) | undefined} Puts the pin back after later views have moved the map. */
  let restoreView;

  async function confirm() {
    // The pin is about to move, so it is not yet on the place that the person means.
    if (isLocating()) return showNotice(text.pin.stillLocating, { topic: 'pin' });
    const center = map.getCenter();
    const outside = regionProblem(center);
    if (outside) return showError(new Failure(outside));
    if (map.getZoom() < STREET_ZOOM) {
      goTo(center, Math.min(map.getZoom() + 3, STREET_ZOOM));
      return showNotice(text.pin.tooFar, { topic: 'pin' });
    }
    clearNotice('pin');
    return onPick({ lat: Number(center.lat.toFixed(6)), lng: Number(center.lng.toFixed(6)) }, { fromGps: isNearDevice(center) });
  }

  /** @param {L.LeafletMouseEvent} event */
  const moveTo = (event) => map.panTo(event.latlng, { animate: false });

  return {
    title,
    body: el('div', { class: 'stack' },
      el('p', { class: 'muted' }, text.pin.advice),
      el('div', { class: 'row' },
        button([icon('locate'), text.pin.useLocation], oneAtATime(() => centerOnDevice(17)), 'wide'),
        button(text.pin.confirm, oneAtATime(confirm), 'primary wide'))),
    onShow(hidden) {
      restoreView?.();
      mapArea.prepend(pin);
      map.on('click', moveTo);
      hidden.addEventListener('abort', () => {
        restoreView = rememberView();
        pin.remove();
        map.off('click', moveTo);
      });
    },
  };
}
