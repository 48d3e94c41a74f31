// Dialogs that a stray tap cannot close while they hold something typed.

import { openDialog } from '../shared/dom.js';

/** @param {Element} dialog */
const mustStay = (dialog) => isEdited(dialog) || dialog.getAttribute('closedby') === 'none';

/** @param {Element} dialog */
function isEdited(dialog) {
  /** @type {HTMLInputElement[]} */
  const inputs = Array.from(dialog.querySelectorAll('input, textarea'));
  return inputs.some((input) => (input.type === 'checkbox' ? input.checked !== input.defaultChecked : input.value !== input.defaultValue))
    || Array.from(dialog.querySelectorAll('option')).some((option) => option.defaultSelected && !option.selected);
}

/**
 * Opens a dialog. Escape or a tap outside closes it only while nothing in it has been edited.
 * @param {Parameters<typeof openDialog>} content
 */
export function showDialog(...content) {
  const dialog = openDialog(...content);
  dialog.addEventListener('cancel', (event) => {
    if (mustStay(dialog) || dialog.hasAttribute('data-settling')) event.preventDefault();
  });
  // Chrome lets a second Escape through in spite of preventDefault, unless the dialog has this attribute.
  dialog.addEventListener('input', () => dialog.setAttribute('closedby', isEdited(dialog) ? 'none' : 'any'));
  return dialog;
}

/** @param {{keepEdited: boolean}} options */
export function closeDialogs({ keepEdited }) {
  for (const dialog of document.querySelectorAll('dialog')) {
    if (!keepEdited || !mustStay(dialog)) dialog.close();
  }
}
