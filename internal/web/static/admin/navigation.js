// The links between the pages, with how much waits in each queue.

import { orNull } from '../shared/api.js';
import { el, fill } from '../shared/dom.js';
import { icon, logo } from '../shared/icons.js';
import { languageSwitcher } from '../shared/switcher.js';
import { text } from '../shared/text.js';
import { address, heading, reload } from './page.js';
import { call, session } from './session.js';
import { showWarnings } from './warnings.js';
import { words } from './words.js';

const WORK_QUEUES = ['pending', 'flagged', 'disputed', 'new', 'stale'];
export const QUEUES = [...WORK_QUEUES, 'all'];

const POLL_MS = 20_000;
/** The counts are read this long after a write, so that a run of quick taps costs one request. */
const DEBOUNCE_MS = 300;

export const navigation = el('nav', { class: 'sections', 'aria-label': words.sections });
/** It stands above each queue while a surge is open. */
export const surgeBanner = el('a', { class: 'callout bad surge-banner', href: address('surges') });

/** @type {Record<string, number>} The latest length of each queue, their sum under `queues`, and the number of `surges`. */
let lengths = {};

/** @param {Account} user */
const morePages = (user) => ['log', 'refusals', ...(user.role === 'admin' ? ['team', 'categories', 'webhooks', 'settings'] : []), 'alerts', 'account'];

/** @param {HTMLElement} badge */
function showLength(badge) {
  const length = lengths[badge.dataset.queue ?? ''];
  const label = length > 999 ? '999+' : String(length ?? '');
  if (badge.textContent !== label) badge.textContent = label;
  badge.classList.toggle('waiting', length > 0);
  return badge;
}

/** @param {string} queue */
const lengthBadge = (queue) => showLength(el('b', { class: 'length', 'data-queue': queue }));

/**
 * A link to a page. On that page, it loads the page afresh.
 * @param {string} name
 * @param {object} options
 * @param {string} options.look
 * @param {boolean} options.current
 * @param {Element} [options.badge]
 * @param {string} [options.label]
 */
const pageLink = (name, { look, current, badge, label = words.pages[name] }) => el('a', {
  href: address(name),
  class: look,
  'aria-current': current && 'page',
  onclick: () => location.hash === address(name) && reload(),
}, el('span', {}, label), badge);

/**
 * On a phone, these links stand above each queue.
 * @param {string} current
 */
export const queueTabs = (current) => el('nav', { class: 'queue-tabs narrow-only', 'aria-label': words.pages.queues },
  WORK_QUEUES.map((queue) => pageLink(queue, { look: '', current: queue === current, badge: lengthBadge(queue) })));

/**
 * A wide screen lists every page at the side. A phone has a few tabs at the bottom.
 * @param {string} current
 * @param {Account} user
 */
export function showCurrent(current, user) {
  const more = morePages(user);
  fill(navigation,
    el('p', { class: 'brand wide-only' }, logo(), text.name),
    pageLink(WORK_QUEUES[0], { look: 'tab narrow-only', current: WORK_QUEUES.includes(current), badge: lengthBadge('queues'), label: words.pages.queues }),
    WORK_QUEUES.map((queue) => pageLink(queue, { look: 'tab wide-only', current: queue === current, badge: lengthBadge(queue) })),
    pageLink('surges', { look: 'tab', current: current === 'surges', badge: lengthBadge('surges') }),
    pageLink('all', { look: 'tab', current: current === 'all', badge: icon('search') }),
    pageLink('more', { look: 'tab narrow-only more', current: ['more', ...more].includes(current), badge: icon('list') }),
    more.map((name) => pageLink(name, { look: 'wide-only', current: name === current })),
    el('a', { href: '/', class: 'wide-only last' }, words.publicMap),
    el('div', { class: 'wide-only' }, languageSwitcher()));
  scheduleCount(0);
}

/** @param {Page} page */
export function morePage({ name, user }) {
  return [heading(name), el('div', { class: 'card menu' },
    morePages(user).map((page) => el('a', { href: address(page) }, words.pages[page], el('small', {}, words.summaries[page]))),
    el('a', { href: '/' }, words.publicMap)), languageSwitcher()];
}

let timer = 0;

/** @param {number} delay */
function scheduleCount(delay) {
  clearTimeout(timer);
  timer = setTimeout(countQueues, delay);
}

async function countQueues() {
  if (!session.user || document.hidden) return;
  scheduleCount(POLL_MS);
  /** @type {Reply<'getOverview'> | null} */
  const overview = await call('/api/admin/overview').catch(orNull);
  if (!overview) return; // The last counts will do until the next try.
  lengths = { ...overview.queues, surges: overview.surges };
  lengths.queues = WORK_QUEUES.reduce((sum, queue) => sum + lengths[queue], 0);
  for (const badge of document.querySelectorAll('b.length')) showLength(/** @type {HTMLElement} */ (badge));
  fill(surgeBanner, overview.surges > 0 && words.surges.banner({ count: overview.surges }));
  showWarnings(overview.warnings);
  session.dispatchEvent(new CustomEvent('count', { detail: lengths }));
}

session.addEventListener('write', () => scheduleCount(DEBOUNCE_MS));
document.addEventListener('visibilitychange', () => scheduleCount(0));
