// The cards of one queue: which spots are shown, which are selected, and which has the keyboard.

import { button, el, fill } from '../shared/dom.js';
import { cardContent } from './card.js';
import { words } from './words.js';

/** @typedef {Schemas['Case']} Case */
/** @typedef {{spot: Summary, meters: number, hidden: boolean}} Neighbour */

const DUPLICATE_METERS = 100;
const MOST_DUPLICATES = 3;
/** A card that has been dealt with holds its place this long, so that a double tap cannot hit the next one. */
const LEAVE_MS = 350;

/** @type {Record<string, (spot: Case) => boolean>} */
const belongs = {
  pending: (spot) => spot.moderation === 'pending',
  flagged: (spot) => spot.queued_for.includes('flagged') || spot.queued_for.includes('withdrawal_requested'),
  disputed: (spot) => spot.queued_for.includes('disputed'),
  all: () => true,
};

/** Fires `change` when a card comes or goes, or the selection changes. */
export class Board extends EventTarget {
  list = el('div', { class: 'stack cases' });
  /** @type {Set<number>} */
  selected = new Set();
  /** @type {Set<number>} Spots with a ruling on its way to the server. */
  sending = new Set();
  /** @type {Map<number, Case | null>} The latest that is known of each spot; null once it is erased or merged. */
  known = new Map();
  /** @type {Map<number, {element: HTMLElement, drawn: string, warning: string}>} */
  cards = new Map();

  /** @param {import('./page.js').Visit} visit */
  constructor({ name, region, left }) {
    super();
    this.queue = name;
    this.region = region;
    this.left = left;
  }

  /**
   * Takes in new states of spots. One that has left the queue goes, unless there is a warning to show with it.
   * @param {Case[]} spots
   */
  update(spots, warning = '') {
    for (const spot of spots) {
      this.known.set(spot.id, spot);
      if (warning || belongs[this.queue](spot)) this.place(spot.id).warning = warning;
      else this.drop(spot.id);
    }
    this.draw();
    this.dispatchEvent(new Event('change'));
  }

  /** @param {number} id */
  forget(id) {
    this.known.set(id, null);
    this.drop(id);
    this.draw();
  }

  /**
   * Takes a card away, and moves on to the next if this one was being worked on.
   * @param {number} id
   */
  drop(id, moveOn = false) {
    const element = this.cards.get(id)?.element;
    if (!element) return;
    const order = this.elements();
    const next = order[order.indexOf(element) + 1] ?? order[order.indexOf(element) - 1];
    const follow = moveOn || element.contains(document.activeElement);
    if (follow) next?.focus({ preventScroll: true });
    this.cards.delete(id);
    element.inert = true;
    setTimeout(() => {
      element.remove();
      if (follow && next?.contains(document.activeElement)) next.scrollIntoView({ block: 'nearest' });
      this.dispatchEvent(new Event('change'));
    }, LEAVE_MS);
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
      const box = this.cards.get(id)?.element.querySelector('input');
      if (box) box.checked = on;
    }
    this.dispatchEvent(new Event('change'));
  }

  /** The cards, from the top. */
  elements() {
    return /** @type {HTMLElement[]} */ (Array.from(this.list.querySelectorAll('article:not([inert])')));
  }

  /** @param {HTMLElement} element */
  spotOf(element) {
    return this.known.get(Number(element.dataset.id));
  }

  /** @param {number} id */
  place(id) {
    let card = this.cards.get(id);
    if (!card) {
      card = { element: el('article', { class: 'card case', tabindex: -1, 'data-id': id }), drawn: '', warning: '' };
      this.list.insertBefore(card.element, this.elements().find((other) => Number(other.dataset.id) < id) ?? null);
      this.cards.set(id, card);
    }
    return card;
  }

  /** Redraws the cards whose content has changed. */
  draw() {
    for (const [id, card] of this.cards) {
      const spot = /** @type {Case} */ (this.known.get(id));
      const duplicates = this.duplicatesOf(spot);
      const state = JSON.stringify([spot, card.warning, duplicates.map((other) => [other.spot.title, other.meters, other.hidden])]);
      if (state === card.drawn) continue;
      card.drawn = state;
      const focused = card.element.contains(document.activeElement);
      const warning = card.warning && el('div', { class: 'callout bad conflict', role: 'alert' },
        el('p', {}, card.warning),
        !belongs[this.queue](spot) && button(words.spot.skip, () => this.drop(id), 'small'));
      fill(card.element, warning || null, cardContent(this, spot, duplicates));
      if (focused) card.element.focus({ preventScroll: true });
    }
  }

  /**
   * The server names the public spots nearby. The board adds the waiting ones, and corrects for what was done since.
   * @param {Case} spot
   * @returns {Neighbour[]}
   */
  duplicatesOf(spot) {
    if (spot.merged_into) return [];
    /** @type {(Summary & {moderation?: string})[]} */
    const candidates = spot.similar.filter(({ id }) => !this.known.has(id));
    for (const other of this.known.values()) {
      const canStay = other?.moderation === 'approved' || (other?.moderation === 'pending' && spot.moderation !== 'approved');
      if (other && canStay && other.id !== spot.id && other.category === spot.category) candidates.push(other);
    }
    const here = L.latLng(spot);
    return candidates
      .map((other) => ({ spot: other, meters: here.distanceTo(other), hidden: other.moderation === 'pending' }))
      .filter(({ meters }) => meters <= DUPLICATE_METERS)
      .sort((a, b) => Number(a.hidden) - Number(b.hidden) || a.meters - b.meters || a.spot.id - b.spot.id)
      .slice(0, MOST_DUPLICATES);
  }
}
