// A box that finds spots and built-in places as one types. A geocoder is asked only after a pause, or on Enter.

import { api, asApiError } from '../shared/api.js';
import { el, fill, ignoreTaps } from '../shared/dom.js';
import { icon } from '../shared/icons.js';
import { text } from '../shared/text.js';
import { coarse, map } from './map.js';
import { region } from './region.js';
import { listRow, spotRow, titleOf } from './spot-row.js';

const SPOTS_PAUSE_MS = 120;
const PLACES_PAUSE_MS = 450;
/** The server lists no more of a place's spots than this. */
const MAX_NEARBY = 5;
const MIN_LENGTH = { spots: 2, places: 3 };

/**
 * @param {string} label
 * @param {string} placeholder
 * @param {(found: Summary | Schemas['Place']) => void} onChoose
 */
export function searchBox(label, placeholder, onChoose) {
  const input = el('input', { type: 'search', 'aria-label': label, placeholder, maxlength: 2000, autocomplete: 'off', enterkeyhint: 'search', oninput: typed });
  const lists = el('div');
  const status = el('p', { class: 'muted', role: 'status' });
  const results = el('div', { class: 'results', hidden: true }, lists, status);
  const element = el('div', { class: 'search', onkeydown: pressed }, icon('search'), input, results);
  /** @type {number[]} */
  let timers = [];
  // Replies may overtake one another. One is shown unless a later one has been, or the text has changed.
  let asked = 0;
  let outdated = 0;
  let placesAsked = false;

  function cancel() {
    timers.forEach(clearTimeout);
    outdated = asked;
    placesAsked = false;
  }

  function dismiss() {
    cancel();
    results.hidden = true;
  }

  const longEnough = (/** @type {keyof MIN_LENGTH} */ kind) => input.value.trim().length >= MIN_LENGTH[kind];

  function typed() {
    cancel();
    if (!longEnough('spots')) return dismiss();
    const builtIn = region.places_built_in;
    timers = [setTimeout(ask, SPOTS_PAUSE_MS, builtIn ? '' : '0')];
    if (!builtIn && region.places_as_you_type && longEnough('places')) timers.push(setTimeout(ask, PLACES_PAUSE_MS, ''));
  }

  /** @param {'0' | '' | '1'} places no places; places while typing; places on Enter */
  async function ask(places) {
    const request = ++asked;
    const withPlaces = places !== '0';
    placesAsked = withPlaces;
    const near = region.places_built_in ? coarse(map.getCenter().wrap(), 2) : null;
    /** @type {Partial<Reply<'search'>>} */
    const reply = await api('/api/search', { query: { q: input.value, places, near } }).then(
      // That one reason is written for the operator, and names settings.
      (found) => (found.not_set_up ? { ...found, error: text.search.noPlaces } : found),
      // A look-up that was refused with 429 still has its spots.
      (error) => ({ ...asApiError(error).body, error: error.message }));
    if (request <= outdated) return;
    outdated = request;
    if (withPlaces) placesAsked = false;
    draw(reply, !withPlaces && longEnough('places'));
  }

  /**
   * @param {Partial<Reply<'search'>>} reply
   * @param {boolean} placesToCome
   */
  function draw({ spots = [], places = [], error, attribution }, placesToCome) {
    /** @type {(title: string, rows: HTMLElement[]) => HTMLElement[]} */
    const group = (title, rows) => (rows.length ? [el('p', { class: 'group' }, title), el('ul', { class: 'rows', 'aria-label': title }, rows)] : []);
    const focused = rows().indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));
    const groups = [group(text.search.places, places.map(placeRow)), group(text.search.spots, spots.map((spot) => spotRow(spot, () => choose(spot, titleOf(spot)))))];
    // A place's own spots would push it off a phone's screen, so places go first. A geocoder's come later than the spots,
    // though, and go below them so that nothing moves under a finger.
    fill(lists, ...(region.places_built_in ? groups : groups.reverse()), attribution && el('small', {}, attribution));
    rows()[focused]?.focus();
    const waiting = region.places_as_you_type || placesAsked ? text.search.lookingForPlaces : text.search.pressEnter;
    const count = spots.length + places.length;
    status.textContent = error ?? (placesToCome ? waiting : count ? text.search.found({ count }) : text.search.nothing);
    results.hidden = false;
  }

  /** @param {Schemas['Place']} place */
  function placeRow(place) {
    const count = place.nearby.length;
    const nearby = count < MAX_NEARBY ? text.search.nearby({ count }) : text.search.manyNearby({ min: count });
    return listRow(icon('pin'), place.name, place.detail, () => choose(place, place.name), count > 0 && nearby);
  }

  /** @type {(found: Summary | Schemas['Place'], name: string) => void} */
  function choose(found, name) {
    input.value = name;
    // On a touch screen, focus would bring the keyboard back over the map.
    if (matchMedia('(hover: hover)').matches) input.focus();
    dismiss();
    ignoreTaps(document.body);
    onChoose(found);
  }

  const rows = () => [...lists.querySelectorAll('button')];

  /** @param {KeyboardEvent} event */
  function pressed(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === 'Enter' && event.target === input) {
      if (!placesAsked && longEnough('spots')) {
        timers.forEach(clearTimeout);
        ask('1');
      }
    } else if (results.hidden) {
      return;
    } else if (step) {
      const stops = [input, ...rows()];
      stops[(stops.findIndex((stop) => stop === event.target) + step + stops.length) % stops.length].focus();
    } else if (event.key === 'Escape') {
      input.focus();
      dismiss();
    } else {
      return;
    }
    event.preventDefault();
  }

  for (const leaving of ['click', 'focusin']) {
    document.addEventListener(leaving, (event) => event.composedPath().includes(element) || dismiss());
  }
  return { element, input };
}
