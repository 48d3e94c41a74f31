import assert from 'node:assert/strict';
import { call, desktop, eventually, hostile, inspect, newPage, report, site, test } from './harness.js';
import { addressOf, marks, north, openTab, press, record, see, sheet, visit } from './visitor.js';

const computer = { ...desktop, isMobile: false, hasTouch: false };

test('marks and the list follow reports and withdrawals as they happen', async (t) => {
  const at = { lat: 1, lng: 31 };
  await report({ ...at, title: 'Already here' });
  const page = await visit(t, at, computer);
  await marks(page, 'Already here, severity 3').waitFor();

  const { spot, withdraw_token: token } = await call('POST', '/api/spots',
    { ...north(at, 150), title: 'Just now', category: 'murder', severity: 5, time_of_day: 'any' });
  await marks(page, 'Just now, severity 5').waitFor();
  await see(sheet(page), 'Just now');

  await call('DELETE', `/api/spots/${spot.id}`, undefined, { Authorization: `Bearer ${token}` });
  await marks(page, 'Just now').waitFor({ state: 'detached' });
  await sheet(page).getByText('Just now').waitFor({ state: 'detached' });
});

test('a cluster zooms in, and lists the spots that no zoom can part', async (t) => {
  const at = { lat: 1.1, lng: 31 };
  for (const severity of [1, 2, 4]) await report({ ...at, severity, title: `Same corner ${severity}` });
  const page = await visit(t, at, { zoom: 16, reducedMotion: 'no-preference' });
  const tiles = record(page, '/api/tiles/17/');
  await marks(page, '3 spots, the worst of severity 4').click();
  await eventually(() => assert.ok(tiles.length > 0));
  await marks(page, '3 spots').click();
  await see(sheet(page), 'Spots around here');
  await eventually(async () => assert.equal(await sheet(page).getByRole('listitem').count(), 3));
});

test('filters narrow the map and the list, and say so', async (t) => {
  const at = { lat: 1.2, lng: 31 };
  await report({ ...at, title: 'A robbery' });
  await report({ ...north(at, 120), title: 'A stabbing', category: 'stabbing' });
  const page = await visit(t, at, computer);
  await marks(page, 'A robbery').waitFor();
  await press(page, 'Filters');
  await page.getByRole('combobox', { name: /^Danger/ }).selectOption('stabbing');
  await marks(page, 'A stabbing').waitFor();
  assert.equal(await marks(page).count(), 1);
  await inspect(page, 'filters');
  await press(page, 'Done');
  await sheet(page).getByText('A robbery').waitFor({ state: 'detached' });
  await see(sheet(page), 'A stabbing');

  await press(page, 'Filters hide some spots');
  await press(page, 'Clear filters');
  await marks(page, 'A robbery').waitFor();
});

test('a shared link shows hostile text as text, and takes votes until a 429 counts down', async (t) => {
  const at = { lat: 1.3, lng: 31 };
  const spot = await report({ ...at, title: hostile, area: hostile, description: `${hostile}\n${'W'.repeat(300)}`, source_url: 'https://example.org/"><b>x' });
  let calls;
  const page = await visit(t, { lat: 3, lng: 33 }, {
    path: `/?spot=${spot.id}`, failures: /429/, permissions: ['clipboard-read', 'clipboard-write'], before: (blank) => { calls = record(blank, '/api/'); },
  });
  await sheet(page).getByRole('heading', { name: hostile }).waitFor();
  await marks(page, hostile).waitFor();
  assert.equal(await sheet(page).getByRole('link').textContent(), 'example.org');
  await inspect(page, 'hostile-spot');

  await press(page, 'Share');
  await see(page, 'Link copied');
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), `${site}/?spot=${spot.id}`);

  await press(page, 'Yes 1');
  await page.getByRole('button', { name: 'Yes 2', pressed: true }).waitFor();
  await page.reload();
  await page.getByRole('button', { name: 'Yes 2', pressed: true }).waitFor();
  await press(page, 'No 0');
  await page.getByRole('button', { name: 'No 1', pressed: true }).waitFor();
  await press(page, 'Yes 1');
  await press(page, 'No 0');
  const timer = page.getByRole('alert').getByRole('timer');
  const first = await timer.textContent();
  assert.match(first, /^Try again in \d+:\d\d$/);
  await eventually(async () => assert.notEqual(await timer.textContent(), first));
  assert.match(await page.getByRole('alert').textContent(), /vot/i);
  await inspect(page, 'throttled');

  const devices = new Set(calls.map((request) => request.headers()['x-device-id']));
  assert.match([...devices].join(), /^[0-9a-f]{32}$/);
});

test('the flag that hides a spot takes it off the map', async (t) => {
  const at = { lat: 1.4, lng: 31 };
  const spot = await report({ ...at, title: 'Names a neighbour' });
  for (let i = 0; i < 2; i++) await call('POST', `/api/spots/${spot.id}/flag`, { reason: 'names_person' });
  const page = await visit(t, at, { failures: /404/ });
  await marks(page, spot.title).click();
  await press(page, 'Flag');
  await page.getByLabel('It names a person').check();
  await page.getByLabel('Note').fill(hostile);
  await inspect(page, 'flag');
  await press(page, 'Send flag');
  await see(page, 'It is hidden until');
  await marks(page, spot.title).waitFor({ state: 'detached' });
  await page.goto(`/?spot=${spot.id}`);
  await see(page, 'no longer on the map');
});

test('the keyboard alone reaches a mark and votes, and gets its place back', async (t) => {
  const at = { lat: 1.5, lng: 31 };
  await report({ ...at, title: 'By the keys' });
  const page = await visit(t, at);
  const focused = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
  const tabTo = (name) => eventually(async () => {
    await page.keyboard.press('Tab');
    assert.equal(await focused(), name);
  });
  await tabTo('By the keys, severity 3');
  await page.keyboard.press('Enter');
  assert.equal(await focused(), 'Spot');
  await tabTo('Yes 1');
  const redrawn = page.waitForResponse(async (reply) => reply.url().includes('/api/tiles/') && /"support":0\.[5-9]/.test(await reply.text()));
  await page.keyboard.press('Space');
  await see(page, 'Your answer is recorded');
  await redrawn;
  assert.equal(await focused(), 'Yes 2');
  await page.keyboard.press('Escape');
  assert.equal(await focused(), 'By the keys, severity 3');
  assert.ok(await sheet(page).isHidden());
});

test('the back button closes a view, and stays on the page', async (t) => {
  const page = await visit(t, { lat: 1.6, lng: 31 });
  await openTab(page, 'Spots');
  await see(page, 'That does not mean it is safe');
  await press(page, 'Filters');
  await page.goBack();
  await see(page, 'Spots in view');
  await page.goBack();
  await sheet(page).waitFor({ state: 'hidden' });
  assert.equal(addressOf(page), '/');
});

test('the base map gets our origin alone, and its credit is never covered', async (t) => {
  const spot = await report({ lat: 1.7, lng: 31 });
  const page = await visit(t, spot, { path: `/?spot=${spot.id}` });
  await see(sheet(page), spot.title);
  await page.getByRole('link', { name: 'Invented streets' }).click({ trial: true });
  const tile = page.waitForRequest(/\/\d+\.svg$/);
  await press(page, 'Close');
  await press(page, 'Zoom in');
  assert.equal((await (await tile).allHeaders()).referer, `${site}/`);
});

test('spots work without the base map, and failed spot tiles are owned up to and tried again', async (t) => {
  const at = { lat: 1.8, lng: 31 };
  await report({ ...at, title: 'No streets needed' });
  const page = await visit(t, at, {
    failures: /ERR_FAILED/,
    before: (blank) => Promise.all([/\/\d+\.svg$/, '**/api/tiles/**'].map((url) => blank.route(url, (route) => route.abort()))),
  });
  await see(page, 'Streets did not load');
  await see(page, 'Spots did not load');
  await page.unroute('**/api/tiles/**');
  await marks(page, 'No streets needed').click();
  await see(sheet(page), 'No streets needed');
  await page.getByText('Spots did not load').waitFor({ state: 'detached' });
  await inspect(page, 'no-basemap');
});

test('a link to a merged spot leads to the one that took its place', async (t) => {
  const survivor = await report({ lat: 1.95, lng: 31, title: 'The survivor' });
  const page = await visit(t, survivor, {
    path: '/?spot=999999',
    failures: /404/,
    before: (blank) => blank.route('**/api/spots/999999', (route) => route.fulfill({ status: 404, json: { error: 'Merged.', merged_into: survivor.id } })),
  });
  await see(sheet(page), 'The survivor');
});

test('a first visit that fails says why, and the page then works with storage refused', async (t) => {
  const page = await newPage(t, { failures: /502/, serviceWorkers: 'block' });
  await page.addInitScript(() => Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('refused', 'SecurityError'); } }));
  await page.route('**/api/region', (route) => route.fulfill({ status: 502, body: '<h1>Bad gateway</h1>' }), { times: 1 });
  await page.goto('/');
  await see(page.getByRole('alert'), 'The server could not answer');
  await press(page, 'Try again');
  await see(page, 'Spots in view');
});
