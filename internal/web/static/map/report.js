// The steps of a report: where the danger is, whether it is known already, then the form.

import { api, asApiError } from '../shared/api.js';
import { button, el } from '../shared/dom.js';
import { distance } from '../shared/format.js';
import { showNotice } from '../shared/notice.js';
import { load, save } from '../shared/storage.js';
import { text } from '../shared/text.js';
import { showSpot } from './details.js';
import { coarse, map, placeMarker, setChip, showUntil } from './map.js';
import { forget, submit } from './outbox.js';
import { pinView } from './pin.js';
import { refreshRegion, region } from './region.js';
import { describeRefusal, serverProblems } from './report-check.js';
import { reportForm } from './report-form.js';
import { backTo, close, open, push } from './sheet.js';
import { spotRow } from './spot-row.js';
import { confirmFirst } from './withdraw.js';

/** @typedef {import('./report-form.js').Draft} Draft */

const words = text.report;
/** How near a spot must be to be offered as the same danger. */
const SIMILAR_METERS = { exact: 150, rough: 300 };
/** The most that rounding to three decimals moves a point. */
const ROUNDING_METERS = 80;
const SIMILAR_TIMEOUT_MS = 5000;

/** @type {() => Draft | null} */
const savedDraft = () => load('draft');

/** Shows a chip while a half-typed report waits, as after a reload. */
export const offerDraft = () => setChip('draft', Boolean(savedDraft()) && words.resume, resumeDraft);

/** The first step, which leads to the others. */
export function reportView() {
  /** @type {number | undefined} */
  let renderedAt;
  // The server holds a form that is sent at once, which is fair only if the form started empty.
  const startsEmpty = !savedDraft();
  refreshRegion().then(({ now }) => { renderedAt = startsEmpty ? now : undefined; }, asApiError);

  /** @type {View} */
  const view = {
    ...pinView(words.where, async (place, { fromGps }) => {
      const similar = await findSimilar(place);
      if (!view.body.isConnected) return;
      const showForm = () => {
        const earlier = savedDraft();
        /** @type {Draft} */
        const draft = { fields: {}, ...earlier, place, rough: fromGps || Boolean(earlier?.rough) };
        if (draft.fields.area === draft.suggestedArea) draft.fields.area = ''; // That suggestion was for the earlier place.
        delete draft.suggestedArea;
        if (earlier) save('draft', draft);
        push(formView(draft, view, () => renderedAt));
      };
      if (similar.length) push(similarView(place, similar, showForm));
      else showForm();
    }),
    tab: 'report',
  };
  return view;
}

function resumeDraft() {
  const draft = savedDraft();
  if (!draft) return offerDraft(); // Another tab has sent it.
  const firstStep = reportView();
  open(firstStep);
  map.invalidateSize().setView(draft.place, 17, { animate: false });
  return push(formView(draft, firstStep));
}

/**
 * Turns a refused report back into a draft.
 * @param {import('./outbox.js').Entry} refused
 */
export function correctReport({ key, report: { lat, lng, rough, ...fields } }) {
  save('draft', { place: { lat, lng }, rough, fields: { ...fields, severity: String(fields.severity) } });
  forget(key);
  resumeDraft();
}

/**
 * Asks around a rounded position, since the report may turn out to be rough. It gives none if the answer is slow,
 * because a report must not wait for it.
 * @param {Point} place
 */
async function findSimilar(place) {
  const query = { near: coarse(place, 3), radius: SIMILAR_METERS.rough + ROUNDING_METERS, active: 1, limit: 30 };
  /** @type {Spot[]} */
  const around = await Promise.race([
    api('/api/spots', { query }).then(({ spots }) => spots, () => []),
    new Promise((resolve) => setTimeout(resolve, SIMILAR_TIMEOUT_MS, [])),
  ]);
  return around.map((spot) => ({ spot, meters: map.distance(place, spot) }))
    .filter(({ spot, meters }) => meters <= SIMILAR_METERS[spot.rough ? 'rough' : 'exact'])
    .sort((a, b) => a.meters - b.meters)
    .slice(0, 5);
}

/**
 * @param {Point} place
 * @param {{spot: Spot, meters: number}[]} similar
 * @param {() => void} showForm
 * @returns {View}
 */
function similarView(place, similar, showForm) {
  const marker = placeMarker(place).addTo(map);
  return {
    title: words.similar,
    body: el('div', { class: 'stack' },
      el('p', { class: 'muted' }, words.similarAdvice),
      el('ul', { class: 'rows' }, similar.map(({ spot, meters }) => spotRow(spot, () => showSpot(spot.id), distance(meters)))),
      button(words.different, showForm, 'primary sticky')),
    onClose: () => marker.remove(),
  };
}

/**
 * @param {Draft} draft
 * @param {View} firstStep
 * @param {() => number | undefined} [renderedAt]
 * @returns {View}
 */
function formView(draft, firstStep, renderedAt) {
  const form = reportForm(draft, {
    edit: () => save('draft', draft),
    changePlace: () => backTo(firstStep),
    discard: () => confirmFirst(text.mine.discardTitle, text.mine.discardAdvice, text.mine.discard, () => {
      save('draft', null);
      close();
    }),
    async send(report) {
      // From here on the outbox has the report. After a reload, a draft would invite a second one.
      save('draft', null);
      try {
        const reply = await submit(report, renderedAt?.());
        if (!form.element.isConnected) return;
        save('draft', null); // Its author may have typed on while it was being sent.
        if (reply && !reply.pending) showSpot(reply.spot.id, open);
        else close();
      } catch (error) {
        save('draft', draft);
        showRefusal(asApiError(error));
      }
    },
  });

  // The position is rounded, as its author may yet choose a rough place. One who cleared a suggestion gets no other.
  if (region.places_built_in && !draft.suggestedArea) api('/api/place', { query: { at: coarse(draft.place, 3) } }).then(form.suggestArea, asApiError);

  /** @param {import('../shared/api.js').ApiError} error */
  function showRefusal(error) {
    if (form.element.isConnected) return form.showProblems(error.body.issues?.length ? serverProblems(error) : { report: error.message });
    showNotice(words.refused({ reason: describeRefusal(error) }), { tone: 'error', seconds: 0 });
    return offerDraft();
  }

  return {
    title: words.form,
    body: form.element,
    size: 'tall',
    onShow(hidden) {
      form.onShow(hidden);
      showUntil(placeMarker(draft.place), hidden);
      setChip('draft', false);
      hidden.addEventListener('abort', offerDraft);
    },
  };
}
