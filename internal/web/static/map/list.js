// The spots in view as a list, which is also how a screen reader reads the map.

import { api } from '../shared/api.js';
import { button, el, fill } from '../shared/dom.js';
import { text } from '../shared/text.js';
import { showSpot } from './details.js';
import { filterQuery, isFiltered, onFilter, showHistory, showsHistory } from './filters.js';
import { onChanges, throttle } from './live.js';
import { bboxOf, map } from './map.js';
import { loadInto } from './sheet.js';
import { spotRow } from './spot-row.js';

const PAGE = 20;
const MAX_ROWS = 200;
/** Wider than any cluster at the closest zooms. */
const AROUND_METERS = 120;

/** @param {() => HTMLElement} [actions] makes the buttons above the list */
export const listView = (actions) => spotsView(text.list.title, () => ({ bbox: bboxOf(map.getBounds()) }), actions);

/** @param {Point} point */
export const aroundView = ({ lat, lng }) => spotsView(text.list.around, () => ({ near: `${lat},${lng}`, radius: AROUND_METERS }));

/**
 * @param {string} title
 * @param {() => Record<string, string | number>} where
 * @param {() => HTMLElement} [actions]
 * @returns {View}
 */
function spotsView(title, where, actions) {
  const results = el('div', { class: 'stack' });
  const body = el('div', { class: 'stack' });
  let limit = PAGE;
  /** @type {Spot[]} */
  let shown = [];

  const load = () => loadInto(results, async (isLatest) => {
    /** @type {Reply<'listSpots'>} */
    const { spots, next_cursor: more } = await api('/api/spots', { query: { ...filterQuery(), ...where(), limit } });
    if (!isLatest()) return;
    const controls = () => [...results.querySelectorAll('button')];
    const focused = controls().findIndex((control) => control === document.activeElement);
    const stillThere = spots.findIndex((spot) => spot.id === shown[focused]?.id);
    shown = spots;
    fill(results,
      spots.length ? el('ul', { class: 'rows' }, spots.map((spot) => spotRow(spot, () => showSpot(spot.id))))
        : el('p', { class: 'muted' }, isFiltered() ? text.list.emptyFiltered : text.list.empty),
      more && (limit < MAX_ROWS ? button(text.list.more, showMore) : el('p', { class: 'muted' }, text.list.zoomIn)),
      !more && !showsHistory() && button(text.list.history, showHistory, 'quiet'));
    controls()[stillThere < 0 ? focused : stillThere]?.focus({ preventScroll: true });
  });

  function showMore() {
    limit += 3 * PAGE;
    load();
  }

  return {
    title,
    body,
    tab: 'spots',
    size: 'half',
    onShow(hidden) {
      // Together, these two rates stay well inside a visitor's limit for reads.
      const [moved, changed] = [1000, 3000].map((gap) => throttle(gap, () => hidden.aborted || load()));
      map.on('moveend', moved);
      hidden.addEventListener('abort', () => map.off('moveend', moved));
      onFilter(load, hidden);
      onChanges((changes) => {
        const listed = (/** @type {number} */ id) => shown.some((spot) => spot.id === id);
        if (!changes || changes.removed.some(listed) || changes.spots.some((spot) => listed(spot.id) || map.getBounds().contains(spot))) changed();
      }, hidden);
      fill(body, actions?.(), results);
      map.invalidateSize();
      moved();
    },
  };
}
