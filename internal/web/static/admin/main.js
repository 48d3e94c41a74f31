// Starts the panel, and shows the page that the address names.

import { api, asApiError } from '../shared/api.js';
import { el, fill } from '../shared/dom.js';
import { accountPage } from './account.js';
import { logPage } from './log.js';
import { morePage, navigation, QUEUES, showCurrent, warnings } from './navigation.js';
import { loadInto } from './page.js';
import { queuePage } from './queue.js';
import { refusalsPage } from './refusals.js';
import { session, setUser } from './session.js';
import { settingsPage } from './settings.js';
import { setUpPage, signInPage } from './signin.js';
import { teamPage } from './team.js';
import { words } from './words.js';

/** @type {Map<string, (visit: import('./page.js').Visit) => import('../shared/dom.js').Child[]>} */
const pages = new Map(Object.entries({
  ...Object.fromEntries(QUEUES.map((queue) => [queue, queuePage])),
  more: morePage,
  log: logPage,
  refusals: refusalsPage,
  team: teamPage,
  settings: settingsPage,
  account: accountPage,
}));

const main = el('main', { class: 'stack', tabindex: -1 });
let shown = new AbortController();

/** @param {Region} region */
function show(region) {
  shown.abort();
  shown = new AbortController();
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();

  const url = new URL(location.hash.replace(/^#\/*/, './'), `${location.origin}/`);
  const [wanted, query] = [url.pathname.slice(1), Object.fromEntries(url.searchParams)];
  const name = pages.has(wanted) ? wanted : QUEUES[0];
  const { user } = session;
  navigation.hidden = !user;
  if (user) {
    showCurrent(name, user);
    fill(main, warnings, pages.get(name)?.({ name, query, region, user, left: shown.signal }));
  } else {
    fill(main, wanted === 'setup' ? setUpPage(query.token) : signInPage());
  }
  document.title = `${main.querySelector('h1')?.textContent} · ${words.name}`;
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** @param {unknown} error */
function nobodySignedIn(error) {
  if (asApiError(error).status !== 401) throw error;
  return { user: null };
}

navigation.hidden = true;
document.body.prepend(navigation, main);
loadInto(main, async () => {
  const [region, { user }] = await Promise.all([api('/api/region'), api('/api/auth/me').catch(nobodySignedIn)]);
  addEventListener('hashchange', () => show(region));
  session.addEventListener('change', () => show(region));
  setTimeout(setUser, 0, user); // once loadInto has finished with the page
  return null;
});
