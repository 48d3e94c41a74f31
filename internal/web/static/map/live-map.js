// Starts the live map, and says when it may be wrong.

import { text } from '../shared/text.js';
import { linkedParams } from './address.js';
import { showSpot } from './details.js';
import { followChanges, isLive, onLiveChange } from './live.js';
import { setChip } from './map.js';
import { drawMarkers } from './markers.js';
import { region } from './region.js';

/** A stream that drops is usually back within this time, which is not worth a message. */
const RECONNECT_GRACE_MS = 5000;

/** Draws the spots, follows their changes, and opens the one in the address. */
export function startLiveMap() {
  // A fault in the page must not pass for a map with no dangers.
  const showFault = () => setChip('fault', text.map.fault, () => location.reload());
  addEventListener('error', (event) => event.error && showFault());
  addEventListener('unhandledrejection', showFault);

  let graceTimer = 0;
  onLiveChange(() => {
    clearTimeout(graceTimer);
    if (isLive()) setChip('live', false);
    else graceTimer = setTimeout(() => setChip('live', text.map.notLive), RECONNECT_GRACE_MS);
  });

  if (region.demo) setChip('demo', text.demo);
  drawMarkers();
  followChanges();
  const linkedSpot = Number(linkedParams.get('spot'));
  if (Number.isSafeInteger(linkedSpot) && linkedSpot > 0) showSpot(linkedSpot);
}
