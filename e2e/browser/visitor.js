// What a visitor does on the map page. Tests share a server, so each works in a place of its own.

import assert from 'node:assert/strict';
import { call, eventually, newPage, phone, press } from './harness.js';

export { press, settled } from './harness.js';

/** When each page last got the region, whose time a report's form counts from. */
const regionLoadedAt = new WeakMap();

/** Opens the map where it was left at the last visit, on a phone that is there. `before` prepares the page. */
export async function visit(t, at, { zoom = 17, path = '/', before, ...options } = {}) {
  const page = await newPage(t, { ...phone, serviceWorkers: 'block', permissions: ['geolocation'], geolocation: position(at), ...options });
  await page.addInitScript((view) => localStorage.setItem('spotwatch.view', view), JSON.stringify({ center: at, zoom }));
  for (const event of ['request', 'requestfinished', 'requestfailed']) {
    page.on(event, (request) => request.url().endsWith('/api/region') && regionLoadedAt.set(page, event === 'request' ? Infinity : Date.now()));
  }
  await before?.(page);
  await page.goto(path);
  await page.getByRole('navigation').waitFor();
  return page;
}

export const position = ({ lat, lng }) => ({ latitude: lat, longitude: lng });

export const north = ({ lat, lng }, meters) => ({ lat: lat + meters / 111_195, lng });

export const openTab = (page, name) => press(page.getByRole('navigation'), name);

export const sheet = (page) => page.locator('.sheet');

/** The map's marks whose names have these words. */
export const marks = (page, name = '') => page.locator('.map').getByRole('button', { name });

/** Waits for the words to show. */
export const see = (scope, words) => scope.getByText(words).filter({ visible: true }).first().waitFor();

/** Returns a list that fills with the page's requests to one path. */
export function record(page, path) {
  const requests = [];
  page.on('request', (request) => new URL(request.url()).pathname.startsWith(path) && requests.push(request));
  return requests;
}

/** The page's address, without the site and the map's view. */
export const addressOf = (page) => page.url().replace(/^\w+:\/\/[^/]+|#.*/g, '');

/** Holds the page's matching requests until the returned function is called. */
export async function holdRequests(page, url, options) {
  let release;
  const released = new Promise((resolve) => { release = resolve; });
  await page.route(url, (route) => released.then(() => route.continue()), options);
  return release;
}

/** Taps a point, whatever is there, and waits for the click. That may reach the page after Playwright's own tap has returned. */
export async function tapAt(page, x, y) {
  await page.evaluate(() => {
    window.clicked = false;
    addEventListener('click', () => { window.clicked = true; }, { capture: true, once: true });
  });
  await page.touchscreen.tap(x, y);
  await page.waitForFunction(() => window.clicked);
}

/** Checks that all of an element is on the screen, with nothing over it. */
export const assertInSight = (locator) => eventually(async () => {
  const covers = await locator.evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    return [[x, top + 2], [x, bottom - 2], [left + 2, y], [right - 2, y]].map((point) => document.elementFromPoint(...point))
      .filter((found) => !element.contains(found)).map((found) => found?.outerHTML.slice(0, 80) ?? 'the edge of the screen');
  });
  assert.deepEqual(covers, [], `${locator} is covered`);
});

/** Returns the spots around a place once there are this many. A busy server answers a write before its map shows it. */
export const spotsAt = ({ lat, lng }, count) => eventually(async () => {
  const { spots } = await call('GET', `/api/spots?near=${lat},${lng}&radius=1000`);
  assert.equal(spots.length, count, `the spots at ${lat},${lng}`);
  return spots;
});

export async function fillForm(page, title) {
  await page.getByLabel('Short title').fill(title);
  for (const answer of ['Boda gang', 'Severity 4 of 5', 'At night']) await page.getByRole('radio', { name: answer }).check();
}

/** Goes through a report's steps at the middle of the map, up to its last button. */
export async function reportHere(page, title) {
  await openTab(page, 'Report');
  await press(page, 'Use this place');
  await fillForm(page, title);
}

/** The server holds a form that is sent within a second. */
export async function sendAsAPerson(page) {
  await eventually(() => assert.ok(Date.now() - regionLoadedAt.get(page) > 1100));
  await press(page, 'Send report');
}
