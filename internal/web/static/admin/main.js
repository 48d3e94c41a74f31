// Starts the panel, and shows the page that the address names.

import { api, asApiError, setServerTime } from '../shared/api.js';
import { setCategories } from '../shared/categories.js';
import { el, fill } from '../shared/dom.js';
import { accountPage } from './account.js';
import { alertsPage, refreshAlerts } from './alerts.js';
import { categoriesPage } from './categories.js';
import { logPage } from './log.js';
import { morePage, navigation, QUEUES, showCurrent } from './navigation.js';
import { loading } from './page.js';
import { queuePage } from './queue.js';
import { refusalsPage } from './refusals.js';
import { session, setUser } from './session.js';
import { settingsPage } from './settings.js';
import { setUpPage, signInPage } from './signin.js';
import { surgesPage } from './surges.js';
import { guardTaps } from './taps.js';
import { teamPage } from './team.js';
import { skippedSpots } from './undo.js';
import { warnings } from './warnings.js';
import { webhooksPage } from './webhooks.js';
import { words } from './words.js';

/** @type {Map<string, (page: Page) => Child[]>} */
const pages = new Map(Object.entries({
  ...Object.fromEntries(QUEUES.map((queue) => [queue, queuePage])),
  surges: surgesPage,
  more: morePage,
  log: logPage,
  refusals: refusalsPage,
  team: teamPage,
  categories: categoriesPage,
  webhooks: webhooksPage,
  alerts: alertsPage,
  settings: settingsPage,
  account: accountPage,
}));

const main = el('main', { class: 'stack', tabindex: -1 });
let shown = new AbortController();

/** @param {Region} region */
function show(region) {
  shown.abort();
  shown = new AbortController();

  const url = new URL(location.hash.replace(/^#\/*/, './'), `${location.origin}/`);
  const [wanted, query] = [url.pathname.slice(1), Object.fromEntries(url.searchParams)];
  const name = pages.has(wanted) ? wanted : QUEUES[0];
  const { user } = session;
  navigation.hidden = !user;
  if (user) {
    showCurrent(name, user);
    fill(main, warnings, skippedSpots, pages.get(name)?.({ name, query, region, user, signal: shown.signal }));
  } else {
    fill(main, wanted === 'setup' ? setUpPage(query.token, setUser) : signInPage(setUser));
  }
  document.title = `${main.querySelector('h1')?.textContent} · ${words.name}`;
  if (!document.querySelector('.dialog')) main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** @param {unknown} error */
function nobodySignedIn(error) {
  if (asApiError(error).status !== 401) throw error;
  return { user: null };
}

navigation.hidden = true;
document.querySelector('.splash')?.replaceWith(navigation, main);
guardTaps();
fill(main, loading(async () => {
  const [region, { user }] = await Promise.all([api('/api/region'), api('/api/auth/me').catch(nobodySignedIn)]);
  setServerTime(region.now);
  setCategories(region.category_details);
  addEventListener('reload', () => show(region));
  addEventListener('hashchange', () => {
    for (const dialog of document.querySelectorAll('dialog')) if (!dialog.matches('[closedby="none"]')) dialog.close();
    show(region);
  });
  session.addEventListener('change', () => {
    for (const dialog of document.querySelectorAll('dialog')) dialog.close();
    show(region);
    if (session.user && region.push_key) refreshAlerts(session.user);
  });
  setUser(user);
  return null;
}));
