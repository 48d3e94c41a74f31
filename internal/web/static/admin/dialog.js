// Dialogs that a stray tap cannot close once something has been typed in them.

import { button, el, openDialog } from '../shared/dom.js';

/**
 * Leaves a dialog's own buttons as the only way to close it.
 * @param {Element} dialog
 */
export const keepOpen = (dialog) => dialog.setAttribute('closedby', 'none');

/** @param {Element} dialog */
const isKeptOpen = (dialog) => dialog.getAttribute('closedby') === 'none';

/**
 * Opens a dialog. Escape or a tap outside closes it only while nothing in it has been edited.
 * @param {Parameters<typeof openDialog>} content
 */
export function showDialog(...content) {
  const dialog = openDialog(...content);
  dialog.addEventListener('input', () => keepOpen(dialog));
  dialog.addEventListener('cancel', (event) => isKeptOpen(dialog) && event.preventDefault()); // Older browsers ignore closedby.
  return dialog;
}

/**
 * Shows a secret that the server gives only once. A stray tap would lose it for good.
 * @param {string} title
 * @param {string} advice
 * @param {string} secret
 * @param {string} closeLabel
 */
export function showSecret(title, advice, secret, closeLabel) {
  const dialog = showDialog(title, el('p', {}, advice), el('pre', { class: 'callout codes' }, secret), button(closeLabel, () => dialog.close(), 'primary'));
  keepOpen(dialog);
}

/** @param {{keepEdited: boolean}} options */
export function closeDialogs({ keepEdited }) {
  for (const dialog of document.querySelectorAll('dialog')) {
    if (!keepEdited || !isKeptOpen(dialog)) dialog.close();
  }
}
