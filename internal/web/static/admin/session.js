// Who is signed in, and calls made in their name. The session itself is a cookie that scripts cannot read.

import { api, asApiError } from '../shared/api.js';

/** @typedef {Schemas['Account']} Account */

/** Fires `change` when the user is set, `write` after each accepted change, and `count` with the lengths of the queues. */
export const session = Object.assign(new EventTarget(), { user: /** @type {Account | null} */ (null), ended: false });

/** @param {Account | null} user */
export function setUser(user, ended = false) {
  Object.assign(session, { user, ended }).dispatchEvent(new Event('change'));
}

/**
 * Like api, and asks for a new sign-in once the session has ended.
 * @param {string} path
 * @param {import('../shared/api.js').Call} [call]
 */
export async function signed(path, call) {
  try {
    return await api(path, call);
  } catch (error) {
    if (asApiError(error).status === 401 && session.user) setUser(null, true);
    throw error;
  }
}

/**
 * @param {string} method
 * @param {string} path under /api/admin
 * @param {unknown} [body]
 */
export async function write(method, path, body) {
  const reply = await signed(`/api/admin${path}`, { method, body });
  session.dispatchEvent(new Event('write'));
  return reply;
}
