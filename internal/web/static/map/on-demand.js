import { ApiError } from '../shared/api.js';

/** @type {Record<string, number>} */
const failures = {};

/**
 * Imports a module of this folder that a first visit does not need. A browser remembers a failed import, so each retry
 * uses a new address. For that to work, the module may import only what the page has loaded already.
 * @param {string} name
 * @returns {Promise<any>} the module; a failed download throws an ApiError
 */
export async function importOnDemand(name) {
  try {
    return await import(`./${name}${failures[name] ? `?retry=${failures[name]}` : ''}`);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    failures[name] = (failures[name] ?? 0) + 1;
    throw new ApiError(0);
  }
}
