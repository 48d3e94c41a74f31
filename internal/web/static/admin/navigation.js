// The bar of sections, with the length of each queue, and the server's warnings.

import { asApiError } from '../shared/api.js';
import { el, fill } from '../shared/dom.js';
import { icon } from '../shared/icons.js';
import { text } from '../shared/text.js';
import { address, heading, reload } from './page.js';
import { session, signed } from './session.js';
import { words } from './words.js';

export const QUEUES = ['pending', 'flagged', 'disputed', 'all'];

const POLL_MS = 20_000;
/** A run of quick taps costs one count. */
const SETTLE_MS = 300;

export const navigation = el('nav', { 'aria-label': words.sections });
export const warnings = el('div', { class: 'stack warnings' });

/** @type {Record<string, HTMLElement>} */
const lengths = Object.fromEntries(QUEUES.slice(0, -1).map((queue) => [queue, el('b', { class: 'length' })]));

export const logo = () => el('img', { src: new URL('../shared/logo.svg', import.meta.url).href, alt: '', width: 28, height: 28 });

/** @param {Schemas['Account']} user */
const furtherPages = (user) => ['log', 'refusals', ...(user.role === 'admin' ? ['team', 'settings'] : []), 'account'];

/**
 * A phone shows the queues and "More"; a wide screen shows every page.
 * @param {string} current
 * @param {Schemas['Account']} user
 */
export function showCurrent(current, user) {
  /** @type {(name: string, look: string, mark?: Element) => HTMLElement} */
  const link = (name, look, mark) => el('a', {
    href: address(name),
    class: look,
    'aria-current': name === current && 'page',
    onclick: () => location.hash === address(name) && reload(),
  }, el('span', {}, words.pages[name]), mark);
  fill(navigation,
    el('p', { class: 'brand further' }, logo(), text.name),
    QUEUES.map((queue) => link(queue, 'tab', lengths[queue] ?? icon('search'))),
    link('more', `tab more ${furtherPages(user).includes(current) ? 'within' : ''}`, icon('list')),
    furtherPages(user).map((name) => link(name, 'further')),
    el('a', { href: '/', class: 'further last' }, words.publicMap));
  countIn(0);
}

/** @param {import('./page.js').Visit} visit */
export function morePage({ name, user }) {
  return [heading(name), el('div', { class: 'card menu' },
    furtherPages(user).map((page) => el('a', { href: address(page) }, words.pages[page], el('small', {}, words.summaries[page]))),
    el('a', { href: '/' }, words.publicMap))];
}

let timer = 0;

/** @param {number} delay */
function countIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(recount, delay);
}

async function recount() {
  if (!session.user || document.hidden) return;
  countIn(POLL_MS);
  /** @type {Reply<'getOverview'> | null} */
  const overview = await signed('/api/admin/overview').catch((error) => asApiError(error) && null);
  if (!overview) return; // the last counts will do until the next try
  for (const [queue, length] of Object.entries(overview.queues)) {
    lengths[queue].textContent = length > 999 ? '999+' : String(length);
    lengths[queue].classList.toggle('waiting', length > 0);
  }
  // Replicas notice faults apart, so a warning stays once it has been seen.
  if (overview.warnings.length) fill(warnings, overview.warnings.map((warning) => el('p', { class: 'callout warn' }, warning)));
  session.dispatchEvent(new CustomEvent('count', { detail: overview.queues }));
}

session.addEventListener('write', () => countIn(SETTLE_MS));
document.addEventListener('visibilitychange', () => countIn(0));
