// What the pages keep on the device. A browser may refuse to store anything; then values last until the page closes.

/** @type {Map<string, unknown>} */
const unsaved = new Map();

/**
 * @param {string} name
 * @returns {any} null if there is none
 */
export function load(name) {
  try {
    return unsaved.get(name) ?? JSON.parse(localStorage.getItem(`spotwatch.${name}`) ?? 'null');
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 * @returns {boolean} whether it will outlast the page
 */
export function save(name, value) {
  try {
    localStorage.setItem(`spotwatch.${name}`, JSON.stringify(value));
    unsaved.delete(name);
    return true;
  } catch {
    unsaved.set(name, value);
    return false;
  }
}

/** 32 random characters. Unlike crypto.randomUUID, this works on a site without HTTPS. */
export function randomId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0')).join('');
}
