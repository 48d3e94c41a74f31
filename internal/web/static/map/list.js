// The spots in view as a list, which is also how a screen reader reads the map.

import { api } from '../shared/api.js';
import { button, el, fill } from '../shared/dom.js';
import { text } from '../shared/text.js';
import { showSpot, spotRow } from './details.js';
import { filters, isFiltered } from './filters.js';
import { onChanges, paced } from './live.js';
import { map } from './map.js';
import { mineButton } from './mine.js';
import { loadInto } from './sheet.js';

const PAGE = 20;
const LONGEST = 200;
/** Wider than any cluster at the closest zooms. */
const AROUND_METERS = 120;

export const listView = () => spotsView(text.list.title, () => {
  const view = map.getBounds();
  /** @type {(degrees: number, most: number) => string} */
  const within = (degrees, most) => Math.max(-most, Math.min(degrees, most)).toFixed(5);
  return { bbox: [within(view.getWest(), 180), within(view.getSouth(), 90), within(view.getEast(), 180), within(view.getNorth(), 90)].join() };
});

/** @param {Point} point */
export const aroundView = ({ lat, lng }) => spotsView(text.list.around, () => ({ near: `${lat},${lng}`, radius: AROUND_METERS }));

/**
 * @param {string} title
 * @param {() => Record<string, string | number>} where
 * @returns {import('./sheet.js').View}
 */
function spotsView(title, where) {
  const results = el('div', { class: 'stack' });
  const body = el('div', { class: 'stack' });
  let limit = PAGE;
  let latest = 0;
  /** @type {Spot[]} */
  let shown = [];

  const load = () => loadInto(results, async () => {
    const mine = ++latest;
    /** @type {Reply<'listSpots'>} */
    const { spots, next_cursor: more } = await api('/api/spots', { query: { ...filters, ...where(), limit } });
    if (mine !== latest) return;
    const controls = () => [...results.querySelectorAll('button')];
    const focused = controls().findIndex((control) => control === document.activeElement);
    const stillThere = spots.findIndex((spot) => spot.id === shown[focused]?.id);
    shown = spots;
    fill(results,
      spots.length ? el('ul', { class: 'rows' }, spots.map((spot) => spotRow(spot, () => showSpot(spot.id))))
        : el('p', { class: 'muted' }, isFiltered() ? text.list.emptyFiltered : text.list.empty),
      more && (limit < LONGEST ? button(text.list.more, showMore) : el('p', { class: 'muted' }, text.list.zoomIn)));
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
      // Both paces together stay well inside a visitor's budget for reads.
      const [moved, changed] = [1000, 3000].map((gap) => paced(gap, () => hidden.aborted || load()));
      map.on('moveend', moved);
      hidden.addEventListener('abort', () => map.off('moveend', moved));
      onChanges((changes) => {
        const listed = (/** @type {number} */ id) => shown.some((spot) => spot.id === id);
        if (!changes || changes.removed.some(listed) || changes.spots.some((spot) => listed(spot.id) || map.getBounds().contains(spot))) changed();
      }, hidden);
      fill(body, mineButton(), results);
      map.invalidateSize();
      moved();
    },
  };
}
