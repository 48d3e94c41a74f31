// Keyboard shortcuts for a queue.

import { closeButton, el, listen, openDialog } from '../shared/dom.js';
import { text } from '../shared/text.js';
import { keepAction, moderate, moderateSelection } from './actions.js';
import { focusCard } from './card-list.js';
import { openEditor } from './edit.js';
import { openMenu } from './menu.js';
import { undoLast } from './undo.js';
import { words } from './words.js';

const KEYS = [...'jkarvoemxu?'];

/** @type {Record<string, Action>} */
const actionKeys = { a: 'approve', r: 'reject', v: 'verify', o: 'resolve' };

export function showKeys() {
  openDialog(words.keys.title,
    el('dl', { class: 'keys' }, KEYS.flatMap((key) => [el('dt', {}, el('kbd', {}, key)), el('dd', {}, words.keys.list[key])])),
    closeButton(text.close));
}

/** @param {CardList} cards */
export function listenForKeys(cards) {
  listen(window, 'keydown', (event) => {
    const { key } = event;
    const typing = event.target instanceof Element && event.target.matches('input:not([type="checkbox"])');
    if (!KEYS.includes(key) || typing || event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog')) return;
    event.preventDefault();
    // Holding a key down may move through a queue, but must not empty it.
    if (!event.repeat || key === 'j' || key === 'k') press(cards, key);
  }, cards.signal);
}

/**
 * @param {CardList} cards
 * @param {string} key
 */
function press(cards, key) {
  if (key === '?') return showKeys();
  if (key === 'u') return undoLast();
  if (actionKeys[key] && cards.selected.size) return moderateSelection(cards, actionKeys[key]);

  const elements = cards.elements();
  const index = elements.findIndex((card) => card.contains(document.activeElement));
  const spot = cards.known.get(Number(elements[index]?.dataset.id));
  // A key acts only on a focused card that is on the screen. Otherwise it moves the focus to one.
  if (!spot || !inView(elements[index])) return focusCard(elements.find(inView));
  if (key === 'j' || key === 'k') return focusCard(elements[index + (key === 'j' ? 1 : -1)]);
  if (key === 'x') return cards.select([spot.id], !cards.selected.has(spot.id));
  if (key === 'e') return openEditor(cards, spot);
  if (key === 'm') return openMenu(cards, spot);
  return moderate(cards, spot, key === 'a' ? keepAction(spot) : actionKeys[key]);
}

/** @param {HTMLElement} card */
function inView(card) {
  const { top, bottom } = card.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}
