// What the tests of the moderators' panel share. Each test starts with no spots.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { call, eventually, newPage, report, site } from './harness.js';

export { press, settled } from './harness.js';

export const password = 'a long password';

const signIn = async (email) => (await call('POST', '/api/auth/login', { email, password })).token;
const caller = (token) => (method, path, body) => call(method, `/api/admin${path}`, body, { Authorization: `Bearer ${token}` });

/** Calls the API as a colleague of the admin who is using the panel. */
export const admin = caller(await signIn('admin@example.org'));

/** Adds an account, and returns it with the token of a session. */
export async function addAccount(email, role) {
  const { user } = await admin('POST', '/team', { email, password, role });
  return { ...user, token: await signIn(email) };
}

const panelUser = await addAccount('amina@example.org', 'admin');

export const read = async ({ id }) => (await admin('GET', `/spots/${id}`)).spot;
export const becomes = (spot, field, value) => eventually(async () => assert.equal((await read(spot))[field], value));
export const flag = (spot, reason, note) => call('POST', `/api/spots/${spot.id}/flag`, { reason, note });
export const act = (spot, action) => admin('POST', `/spots/${spot.id}/moderate`, { action });

/** Casts votes from as many networks. */
export async function vote(spot, value, networks) {
  for (let i = 0; i < networks; i++) await call('POST', `/api/spots/${spot.id}/vote`, { value });
}

let placed = 0;
/** Reports a spot far from every other. */
export const publish = (fields) => report({ lat: (30 + ++placed) / 100, ...fields });
export const hold = (fields) => publish({ website: 'a filled honeypot', ...fields });

async function clearMap() {
  for (const { id } of (await admin('GET', '/spots?limit=1000')).spots) {
    await admin('DELETE', `/spots/${id}`).catch((error) => assert.match(error.message, /404/)); // It went with its merge.
  }
}

/** Opens a page of the panel, signed in. Other options go to newPage. */
export async function open(t, device, path, { token = panelUser.token, ...options } = {}) {
  t.after(clearMap);
  const page = await newPage(t, { ...device, ...options });
  await page.context().addCookies([{ name: 'spotwatch_session', value: token, domain: new URL(site).hostname, path: '/api' }]);
  await page.goto(`/admin#/${path}`);
  // The counts bring warnings and a banner, which move the page and make its controls ignore taps again.
  await page.locator('.length:not(:empty)').first().waitFor({ state: 'attached' });
  return page;
}

export const card = (page, { id }) => page.locator(`article[data-id="${id}"]`);
export const buttonIn = (place, name) => place.getByRole('button', { name, exact: true });
export const dialog = (page) => page.getByRole('dialog').last();
export const cardCount = (page, n) => eventually(async () => assert.equal(await page.locator('article').count(), n));

/** Sets the screen's width and the browser's text size, as a user's settings would. */
export async function useScreen(page, width, fontSize) {
  await page.setViewportSize({ width, height: 640 });
  await (await page.context().newCDPSession(page)).send('Page.setFontSizes', { fontSizes: { standard: fontSize } });
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).fontSize), `${fontSize}px`);
}

/** Runs in the page. Lists the controls that stick out of their card, dialog or screen, or whose text sticks out of them. */
function overflowing() {
  const controls = Array.from(document.querySelectorAll('button, a, input, select, textarea, h1, h2'));
  return controls.filter((control) => control.offsetWidth && !control.closest('.minimap, table')).filter((control) => {
    const box = control.getBoundingClientRect();
    const frame = (control.parentElement.closest('.card, .dialog, .notice') ?? document.documentElement).getBoundingClientRect();
    const spills = control.matches('button, nav a') && (control.scrollWidth > control.clientWidth + 1 || control.scrollHeight > control.clientHeight + 1);
    return box.left < frame.left - 1 || box.right > frame.right + 1 || spills;
  }).map((control) => control.outerHTML);
}

export async function assertFits(page, name) {
  await page.getByText('Loading…').waitFor({ state: 'detached' });
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `fit-${name}.png`) });
  assert.deepEqual(await page.evaluate(overflowing), [], name);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width, name);
}
