// Opens one spot: loads it, marks it on the map, and keeps it current.

import { api, asApiError } from '../shared/api.js';
import { inertMarker } from '../shared/basemap.js';
import { el, fill } from '../shared/dom.js';
import { spotPin } from '../shared/spot.js';
import { text } from '../shared/text.js';
import { onChanges } from './live.js';
import { goTo, roughCircle, showUntil } from './map.js';
import { importOnDemand } from './on-demand.js';
import { checkReport, isOwnSpot } from './outbox.js';
import { loadInto, push, replace, topView } from './sheet.js';

/**
 * A spot takes the place of another spot, so that Back leads to the list or form that was open before both.
 * @param {View} view
 */
const pushOrReplace = (view) => (topView()?.spotId ? replace : push)(view);

/**
 * @param {number} id
 * @returns {Promise<Spot>}
 */
const fetchSpot = async (id) => (isOwnSpot(id) ? checkReport(id) : (await api(`/api/spots/${id}`)).spot);

/**
 * @param {number} id
 * @param {(view: View) => void} show
 */
export function showSpot(id, show = pushOrReplace) {
  const body = el('div', { class: 'stack' });
  // The spot gets a pin of its own, because in the tiles it may be part of a cluster.
  const highlight = L.layerGroup();
  /** @type {ReturnType<typeof import('./spot-card.js').spotCard> | undefined} */
  let card;
  let centered = false;
  // A slow reply must not replace what was heard after it was asked for.
  let asked = 0;
  let shown = 0;

  /** @param {Spot} spot */
  function draw(spot) {
    if (!card) return;
    card.draw(spot);
    if (!card.element.parentNode) fill(body, card.element);
    highlight.clearLayers().addLayer(inertMarker(spot, { className: 'chosen', iconSize: [56, 59], iconAnchor: [28, 58], html: spotPin(spot) }, 9000));
    if (spot.rough) highlight.addLayer(roughCircle(spot));
    if (centered || topView() !== view) return;
    centered = true;
    goTo(spot, 17);
  }

  const load = () => loadInto(body, async () => {
    const turn = ++asked;
    try {
      const [{ spotCard }, spot] = await Promise.all([importOnDemand('spot-card.js'), fetchSpot(id)]);
      if (turn < shown) return;
      shown = turn;
      card = card ?? spotCard(id);
      draw(spot);
    } catch (error) {
      const { status, body: { merged_into: mergedInto } } = asApiError(error);
      if (status !== 404) throw error;
      if (turn < shown) return;
      shown = turn;
      highlight.clearLayers();
      fill(body, el('p', { class: 'callout', role: 'status' }, text.spot.gone));
      if (mergedInto && topView() === view) showSpot(mergedInto);
    }
  });

  /** @type {View} */
  const view = {
    title: text.spot.title,
    body,
    size: 'half',
    spotId: id,
    movesMap: true,
    onShow(hidden) {
      showUntil(highlight, hidden);
      onChanges((changes) => {
        const changed = changes?.spots.find((spot) => spot.id === id);
        if (changed && card) {
          shown = ++asked;
          draw(changed);
        } else if (!changes || changed || changes.removed.includes(id)) load();
      }, hidden);
      load();
    },
  };
  show(view);
}
