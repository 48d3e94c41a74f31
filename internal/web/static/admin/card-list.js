// The cards of one queue: which spots are shown, which are selected, and which has the keyboard's focus.

import { asApiError, orNull } from '../shared/api.js';
import { button, el, fill } from '../shared/dom.js';
import { showNotice } from '../shared/notice.js';
import { cardContent } from './card.js';
import { reload } from './page.js';
import { readCase } from './session.js';
import { words } from './words.js';

/** @typedef {{spot: Summary, meters: number, hidden: boolean}} Duplicate */

const DUPLICATE_METERS = 100;
const METERS_PER_DEGREE = 111_000;
const MAX_DUPLICATES = 3;

/** @type {(queue: string, spot: Case) => boolean} */
const isInQueue = (queue, spot) => queue === 'all' || spot.queues.some((each) => each === queue);

/** Fires `change` when a card comes or goes, or the selection changes. */
export class CardList extends EventTarget {
  list = el('div', { class: 'stack cases' });
  /** @type {Set<number>} */
  selected = new Set();
  /** @type {Set<number>} The spots that have an action on its way to the server. */
  sending = new Set();
  /** @type {Map<number, Case | null>} The latest state of each spot, or null once it is erased or merged. */
  known = new Map();
  /** @type {Map<number, {element: HTMLElement, drawn: string, warning: string}>} */
  shown = new Map();

  /** @param {Page} page */
  constructor({ name, region, signal }) {
    super();
    this.queue = name;
    this.region = region;
    this.signal = signal;
  }

  /**
   * Takes in new states of spots. One that has left the queue goes, unless there is a warning to show with it.
   * @param {Case[]} spots
   */
  update(spots, warning = '') {
    for (const spot of spots) {
      // A bulk action must not apply to a change that came after the card was selected.
      if (this.selected.has(spot.id) && this.known.get(spot.id)?.version !== spot.version) this.select([spot.id], false);
      this.known.set(spot.id, spot);
      if (warning || isInQueue(this.queue, spot)) this.cardFor(spot.id).warning = warning;
      else this.remove(spot.id);
    }
    this.draw();
    this.changed();
  }

  /**
   * Shows a spot after a change that was made. If the reply was lost, it reads the spot, and returns null if that fails.
   * @param {number} id
   * @param {Case} [fromReply]
   */
  async refresh(id, fromReply) {
    const spot = fromReply ?? await readCase(id).catch(orNull);
    if (spot) this.update([spot]);
    return spot;
  }

  /**
   * Brings a spot's card back into view after an undo.
   * @param {number} id
   */
  async reveal(id) {
    if (this.signal.aborted) return reload();
    await this.refresh(id);
    this.shown.get(id)?.element.focus();
  }

  /**
   * Shows on a card why a change failed. If someone else got there first, it shows the spot as it is now.
   * @param {Case} spot
   * @param {import('../shared/api.js').ApiError} error
   */
  async showFailure(spot, error) {
    try {
      const current = error.status === 404 || error.status === 409 ? await readCase(spot.id) : spot;
      this.update([current], current.version === spot.version ? error.message : words.spot.changed);
    } catch (next) {
      if (asApiError(next).status !== 404) return this.update([spot], error.message);
      this.forget(spot.id);
      showNotice(words.spot.gone, { tone: 'error' });
    }
  }

  /** @param {number} id */
  forget(id) {
    this.known.set(id, null);
    this.remove(id);
    this.draw();
  }

  /**
   * Takes a card away. The next card gets the focus if this one had it, or if `moveFocus` is set.
   * @param {number} id
   */
  remove(id, moveFocus = false) {
    const element = this.shown.get(id)?.element;
    if (!element) return;
    const next = /** @type {HTMLElement | null} */ (element.nextElementSibling ?? element.previousElementSibling);
    const follow = moveFocus || element.contains(document.activeElement);
    element.remove();
    this.shown.delete(id);
    if (follow) focusCard(next);
    this.select([id], false);
  }

  /**
   * @param {number[]} ids
   * @param {boolean} on
   */
  select(ids, on) {
    for (const id of ids) {
      if (on) this.selected.add(id);
      else this.selected.delete(id);
      const element = this.shown.get(id)?.element;
      element?.classList.toggle('selected', on);
      const box = element?.querySelector('input');
      if (box) box.checked = on;
    }
    this.changed();
  }

  /**
   * @param {number} id
   * @param {boolean} on
   */
  setSending(id, on) {
    if (on) this.sending.add(id);
    else this.sending.delete(id);
    this.shown.get(id)?.element.setAttribute('aria-busy', String(on));
    this.changed();
  }

  changed() {
    this.dispatchEvent(new Event('change'));
  }

  /** The cards, from the top. */
  elements() {
    return /** @type {HTMLElement[]} */ (Array.from(this.list.children));
  }

  /**
   * Returns a spot's card, and adds it to the list, newest first, if it is not there.
   * @param {number} id
   */
  cardFor(id) {
    let card = this.shown.get(id);
    if (!card) {
      card = { element: el('article', { class: 'card case', tabindex: -1, 'data-id': id }), drawn: '', warning: '' };
      this.list.insertBefore(card.element, this.elements().find((other) => Number(other.dataset.id) < id) ?? null);
      this.shown.set(id, card);
    }
    return card;
  }

  /** Redraws the cards whose content has changed. */
  draw() {
    for (const [id, card] of this.shown) {
      const spot = /** @type {Case} */ (this.known.get(id));
      const duplicates = this.duplicatesOf(spot);
      const state = JSON.stringify([spot, card.warning, duplicates.map((other) => [other.spot.title, other.meters, other.hidden])]);
      if (state === card.drawn) continue;
      card.drawn = state;
      const focused = card.element.contains(document.activeElement);
      const warning = card.warning && el('div', { class: 'callout bad conflict', role: 'alert' },
        el('p', {}, card.warning),
        !isInQueue(this.queue, spot) && button(words.spot.skip, () => this.remove(id), 'small'));
      fill(card.element, warning || null, cardContent(this, spot, duplicates));
      if (focused) card.element.focus({ preventScroll: true });
    }
  }

  /**
   * The server names the public spots nearby. This adds the pending ones, and leaves out those dealt with since.
   * @param {Case} spot
   * @returns {Duplicate[]}
   */
  duplicatesOf(spot) {
    if (spot.merged_into) return [];
    /** @type {(Summary & {moderation?: string})[]} */
    const candidates = spot.similar.filter(({ id }) => !this.known.has(id));
    for (const other of this.known.values()) {
      if (!other || other.id === spot.id || Math.abs(other.lat - spot.lat) * METERS_PER_DEGREE > DUPLICATE_METERS) continue;
      const canStay = other.moderation === 'approved' || (other.moderation === 'pending' && spot.moderation !== 'approved');
      if (canStay && other.category === spot.category) candidates.push(other);
    }
    const here = L.latLng(spot);
    return candidates
      .map((other) => ({ spot: other, meters: here.distanceTo(other), hidden: other.moderation === 'pending' }))
      .filter(({ meters, spot: other }) => meters <= DUPLICATE_METERS || spot.similar.some(({ id }) => id === other.id))
      .sort((a, b) => Number(a.hidden) - Number(b.hidden) || a.meters - b.meters || a.spot.id - b.spot.id)
      .slice(0, MAX_DUPLICATES);
  }
}

/** @param {HTMLElement | null} [card] */
export function focusCard(card) {
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: 'nearest' });
}
