// Keyboard shortcuts for a queue.

import { button, el, openDialog } from '../shared/dom.js';
import { text } from '../shared/text.js';
import { openEditor } from './edit.js';
import { openMenu } from './menu.js';
import { rule, ruleOnSelection, undoLast } from './rulings.js';
import { words } from './words.js';

/** @type {Record<string, Schemas['Action']>} */
const verdicts = { a: 'approve', r: 'reject', v: 'verify' };

export function showKeys() {
  const dialog = openDialog(words.keys.title,
    el('dl', { class: 'keys' }, Object.entries(words.keys.list).flatMap(([key, does]) => [el('dt', {}, el('kbd', {}, key)), el('dd', {}, does)])),
    button(text.close, () => dialog.close()));
}

/** @param {import('./board.js').Board} board */
export function listenForKeys(board) {
  addEventListener('keydown', (event) => {
    const { key } = event;
    const typing = event.target instanceof Element && event.target.matches('input:not([type="checkbox"])');
    if (!words.keys.list[key] || typing || event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog')) return;
    event.preventDefault();
    // Holding a key down may move through a queue, but must not empty it.
    if (!event.repeat || key === 'j' || key === 'k') press(board, key);
  }, { signal: board.left });
}

/**
 * @param {import('./board.js').Board} board
 * @param {string} key
 */
function press(board, key) {
  if (key === '?') return showKeys();
  if (key === 'u') return undoLast();
  if (verdicts[key] && board.selected.size) return ruleOnSelection(board, verdicts[key]);

  const cards = board.elements();
  const index = cards.findIndex((card) => card.contains(document.activeElement));
  const spot = cards[index] && board.spotOf(cards[index]);
  // Nothing is done to a card that its moderator has not seen marked.
  if (!spot || !inView(cards[index])) return moveTo(cards.find(inView));
  if (key === 'j' || key === 'k') return moveTo(cards[index + (key === 'j' ? 1 : -1)]);
  if (key === 'x') return board.select([spot.id], !board.selected.has(spot.id));
  if (key === 'e') return openEditor(board, spot);
  if (key === 'm') return openMenu(board, spot);
  return rule(board, spot, verdicts[key]);
}

/** @param {HTMLElement} card */
function inView(card) {
  const { top, bottom } = card.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

/** @param {HTMLElement} [card] */
function moveTo(card) {
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: 'nearest' });
}
