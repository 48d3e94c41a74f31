// Builds pages from elements, never from markup, so that what people write stays text.

/** @typedef {Node | string | number | false | null | undefined} Child */

/** The second half of a double tap comes within this time. */
const DOUBLE_TAP_MS = 350;

/**
 * Makes an element. A function is a listener (`onclick`), `true` is an empty attribute, and `false`, `null` and
 * `undefined` leave an attribute or a child out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} attributes
 * @param {(Child | Child[])[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value);
    else if (present(value)) element.setAttribute(name, value === true ? '' : String(value));
  }
  fill(element, ...children);
  return element;
}

/** @param {unknown} value */
const present = (value) => value !== false && value !== null && value !== undefined;

/**
 * Replaces an element's children.
 * @param {Element} parent
 * @param {(Child | Child[])[]} children
 */
export function fill(parent, ...children) {
  parent.textContent = '';
  parent.append(...children.flat().filter(present).map((child) => (child instanceof Node ? child : String(child))));
}

/**
 * Adds a listener until the signal aborts. addEventListener's own `signal` option is newer than the phones we support.
 * @param {EventTarget} target
 * @param {string} type
 * @param {(event: any) => unknown} listener
 * @param {AbortSignal} [signal]
 */
export function listen(target, type, listener, signal) {
  if (signal?.aborted) return;
  target.addEventListener(type, listener);
  signal?.addEventListener('abort', () => target.removeEventListener(type, listener));
}

/**
 * Adds a style sheet to the page, and resolves once it applies.
 * @param {URL | string} url
 */
export function loadStyles(url) {
  return new Promise((onload, onerror) => document.head.append(el('link', { rel: 'stylesheet', href: String(url), onload, onerror })));
}

/**
 * @param {Child | Child[]} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {string} look class names from base.css: primary, danger, quiet, small, wide
 */
export function button(label, onclick, look = '') {
  return el('button', { type: 'button', class: `button ${look}`, onclick }, label);
}

/**
 * A control under its label.
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export function field(label, control, hint) {
  return el('label', { class: 'field' }, el('span', {}, label), control, hint && el('small', {}, hint));
}

/**
 * @param {string} name
 * @param {Record<string, string>} labels by value
 * @param {string} [chosen]
 */
export function select(name, labels, chosen) {
  return el('select', { name }, Object.entries(labels).map(([value, label]) => el('option', { value, selected: value === chosen }, label)));
}

/**
 * A link to another site, or plain text if the address is not a web page's.
 * @param {string} url
 * @param {string} label
 */
export function outsideLink(url, label) {
  return /^https?:\/\//i.test(url) ? el('a', { href: url, target: '_blank', rel: 'noopener noreferrer nofollow' }, label) : label;
}

/** @type {WeakMap<Element, number>} */
const settleTimers = new WeakMap();

/**
 * Makes an element that has just appeared or changed ignore taps for a moment, as they were aimed at what stood there
 * before. base.css gives the attribute its effect.
 * @param {Element} element
 */
export function ignoreTaps(element, ms = DOUBLE_TAP_MS) {
  element.setAttribute('data-settling', '');
  clearTimeout(settleTimers.get(element));
  settleTimers.set(element, setTimeout(() => element.removeAttribute('data-settling'), ms));
}

/**
 * Opens a modal dialog, which is gone once closed. Escape or a tap outside closes it only while nothing in it has been
 * edited.
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export function openDialog(title, ...children) {
  const dialog = el('dialog', { class: 'dialog', 'aria-label': title, closedby: 'any' }, el('h2', {}, title), ...children);
  // The second half of a double tap must not close the dialog, nor reach what it uncovers on closing.
  ignoreTaps(dialog);
  // Older browsers ignore closedby.
  dialog.addEventListener('cancel', (event) => dialog.matches('[data-settling], [closedby="none"]') && event.preventDefault());
  dialog.addEventListener('input', () => keepOpen(dialog));
  dialog.addEventListener('close', () => {
    dialog.remove();
    ignoreTaps(document.body);
  });
  document.body.append(dialog);
  if (typeof dialog.showModal === 'function') dialog.showModal();
  else imitateModal(dialog);
  return dialog;
}

/**
 * Leaves a dialog's own buttons as the only way to close it.
 * @param {Element} dialog
 */
export const keepOpen = (dialog) => dialog.setAttribute('closedby', 'none');

/**
 * A button that closes the dialog that it is in, and then does its work, if it has any.
 * @type {(label: string, look?: string, work?: () => unknown) => HTMLElement}
 */
export const closeButton = (label, look, work) => button(label, ({ target }) => {
  /** @type {Element} */ (target).closest('dialog')?.close();
  work?.();
}, look);

/**
 * Before iOS 15.4, a dialog is a plain element with no behaviour of its own.
 * @param {HTMLElement} dialog
 */
function imitateModal(dialog) {
  const opener = /** @type {HTMLElement | null} */ (document.activeElement);
  const cancel = () => dialog.dispatchEvent(new Event('cancel', { cancelable: true })) && close();
  /** @type {HTMLElement} */
  const backdrop = el('div', {
    class: 'backdrop',
    onclick: (event) => event.target === backdrop && cancel(),
    onkeydown(event) {
      if (event.key !== 'Escape') return;
      event.preventDefault();
      cancel();
    },
  }, dialog);
  function close() {
    backdrop.remove();
    opener?.focus();
    dialog.dispatchEvent(new Event('close'));
  }
  for (const [name, value] of Object.entries({ open: '', role: 'dialog', 'aria-modal': 'true', tabindex: '-1' })) dialog.setAttribute(name, value);
  Object.assign(dialog, { close });
  document.body.append(backdrop);
  dialog.focus();
}

/**
 * Wraps a listener so that a second tap does nothing while the first is at work. Disabling the button instead would
 * drop the keyboard's focus.
 * @template {Event} E
 * @param {(event: E) => Promise<unknown>} work
 */
export function oneAtATime(work) {
  let busy = false;
  return async (/** @type {E} */ event) => {
    event.preventDefault();
    if (busy) return;
    const source = /** @type {Element} */ (event.currentTarget);
    busy = true;
    source.setAttribute('aria-busy', 'true');
    try {
      await work(event);
    } finally {
      busy = false;
      source.removeAttribute('aria-busy');
    }
  };
}
