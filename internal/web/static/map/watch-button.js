// The ways into "Watch this area", whose screen is loaded on demand.

import { asApiError } from '../shared/api.js';
import { icon } from '../shared/icons.js';
import { actionButton } from '../shared/notice.js';
import { load } from '../shared/storage.js';
import { text } from '../shared/text.js';
import { importOnDemand } from './on-demand.js';
import { push } from './sheet.js';

/**
 * A place, or the line of a route.
 * @typedef {({center: Point, line?: undefined} | {line: Point[]}) & {name?: string}} Target
 */

/** @returns {Promise<typeof import('./watch.js')>} */
const watchModule = () => importOnDemand('watch.js');

/** @param {() => Target} target */
export function watchButton(target) {
  /** @type {HTMLElement} */
  const control = actionButton([icon('bell'), target().line ? text.watch.route : text.watch.area], async () => {
    const { watchView } = await watchModule();
    if (control.isConnected) push(watchView(target()));
  }, 'small');
  return control;
}

/** A watch ends after months without a visit, so each visit tells the server. */
export function renewWatch() {
  if (load('watch')) watchModule().then(({ renew }) => renew(), asApiError);
}
