// Who is signed in, and calls made in their name. The session itself is a cookie that scripts cannot read.

import { api, asApiError } from '../shared/api.js';
import { askToSignInAgain } from './signin.js';

/** Fires `change` when the user is set, `write` after each accepted change, and `count` with the lengths of the queues. */
export const session = Object.assign(new EventTarget(), { user: /** @type {Account | null} */ (null) });

/** @param {Account | null} user */
export function setUser(user) {
  session.user = user;
  session.dispatchEvent(new Event('change'));
}

/** @type {Promise<boolean> | null} */
let renewal = null;

/**
 * Like api. If the session has ended, it waits for a new sign-in and calls again, so the page keeps all that was typed.
 * @param {string} path
 * @param {import('../shared/api.js').Call} [options]
 * @returns {Promise<any>}
 */
export async function call(path, options) {
  try {
    return await api(path, options);
  } catch (error) {
    if (asApiError(error).status !== 401 || !session.user) throw error;
    renewal = renewal ?? renew(session.user);
    if (await renewal) return call(path, options);
    throw error;
  }
}

/**
 * Resolves to true if the same person signed in again.
 * @param {Account} previous
 */
async function renew(previous) {
  const user = await askToSignInAgain(previous.email);
  renewal = null;
  if (user?.id === previous.id) session.user = user;
  else setUser(user);
  return user?.id === previous.id;
}

/**
 * Reads a spot in any state, with what only moderators see.
 * @param {number} id
 * @returns {Promise<Case>}
 */
export const readCase = async (id) => (await call(`/api/admin/spots/${id}`)).spot;
