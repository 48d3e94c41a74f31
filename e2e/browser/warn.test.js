import assert from 'node:assert/strict';
import { call, eventually, hostile, inspect, report, test } from './harness.js';
import { cuttableLink } from './link.js';
import { marks, north, openTab, press, record, see, sheet, visit } from './visitor.js';
import { alarm, chip, moveTo, signals, switchOn, visitWithSignals } from './warner.js';

const rows = (page) => alarm(page).getByRole('listitem').allTextContents();

test('warnings start at 300 m once switched on, and the position stays on the phone', async (t) => {
  const at = { lat: 3.5123, lng: 32.5123 };
  await report({ ...at, title: hostile });
  const disputed = await report({ ...north(at, 320), title: 'Disputed', severity: 1 });
  for (let i = 0; i < 4; i++) await call('POST', `/api/spots/${disputed.id}/vote`, { value: -1 });
  const page = await visitWithSignals(t, north(at, 305));
  const lists = record(page, '/api/spots');
  await switchOn(page, 'No reported spot is close to you');
  await see(chip(page), /^Warnings on$/);
  assert.equal(await page.getByRole('alert').count(), 0);

  await moveTo(page, north(at, 290));
  await see(page.getByRole('alert'), hostile);
  await see(page.getByRole('alert'), '290 m south · Severity 3 · At night');
  assert.deepEqual(await signals(page), { beeps: 2, vibrations: 1, wakeLocks: 1 });
  await report({ ...north(at, 400), title: 'Reported just now', severity: 5 });
  await see(page.getByRole('alert'), 'Reported just now');
  assert.deepEqual(await signals(page), { beeps: 5, vibrations: 2, wakeLocks: 1 });
  await inspect(page, 'warning');

  const asked = new Set(lists.map((request) => new URL(request.url()).search));
  assert.equal(asked.size, 1);
  const [west, south, east, top] = new URLSearchParams([...asked][0]).get('bbox').split(',').map(Number);
  assert.deepEqual([(west + east) / 2, (south + top) / 2].map((middle) => middle.toFixed(3)), ['32.525', '3.525']);

  await page.getByRole('switch').uncheck();
  assert.equal(await page.getByRole('alert').count(), 0);
  assert.equal((await signals(page)).wakeLocks, 0);
  await eventually(async () => assert.deepEqual(await page.evaluate(() => caches.keys()), []));
  assert.equal(await page.evaluate(() => localStorage.getItem('spotwatch.warned')), 'null');
});

test('the spot ahead is announced, stays above a milder one, and opens with a tap', async (t) => {
  const at = { lat: 3.4123, lng: 32.5123 };
  await report({ ...north(at, -250), title: 'Behind', severity: 4 });
  await report({ ...north(at, 280), title: 'Grave', severity: 5, time_of_day: 'any' });
  await report({ ...north(at, 400), lng: at.lng + 0.001, title: 'Mild', severity: 1 });
  const page = await visitWithSignals(t, at);
  await switchOn(page);
  await see(alarm(page), '2 dangers reported nearby');
  assert.match((await rows(page)).join('|'), /Grave280 m north.*\|.*Behind250 m south/);
  await press(page, 'Close');

  await moveTo(page, north(at, 150));
  await see(alarm(page), 'Mild');
  assert.match((await rows(page)).join('|'), /^Grave130 m ahead · Severity 5\|Mild270 m ahead[^|]*$/);
  await inspect(page, 'alarm');
  await moveTo(page, north(at, 400));
  await see(alarm(page), '110 m to your right');
  await alarm(page).getByRole('button', { name: 'Grave' }).click();
  await sheet(page).getByRole('heading', { name: 'Grave' }).waitFor();
  await moveTo(page, north(at, 700));
  await alarm(page).waitFor({ state: 'detached' });
  assert.equal((await signals(page)).vibrations, 2);
});

test('warnings go by a category’s radius and ways of travel, a rough spot’s reach, and fading', async (t) => {
  const at = { lat: 2.9123, lng: 32.5123 };
  await report({ ...north(at, 280), title: 'Pothole', category: 'pothole' });
  await report({ ...north(at, -700), title: 'Flood', category: 'flood' });
  const rough = await report({ lat: at.lat, lng: at.lng + 0.02, title: 'Roughly here', rough: true });
  const page = await visitWithSignals(t, at);
  await switchOn(page);
  assert.match((await rows(page)).join('|'), /^Flood700 m south[^|]*$/);

  const mode = page.getByRole('combobox', { name: 'Travelling' });
  await mode.selectOption('On foot');
  await moveTo(page, north(at, 110));
  await see(sheet(page), 'No reported spot is close to you');
  await mode.selectOption('By boda');
  await see(alarm(page), 'Pothole170 m ahead');

  await moveTo(page, { lat: rough.lat, lng: rough.lng - 360 / 111_050 });
  await see(alarm(page), 'Roughly here360 m');

  // Three days on, the flood has faded. Nothing from the server says so, and no reply's date may set the page's clock back.
  await page.evaluate(() => { Headers.prototype.get = () => null; });
  await page.clock.setFixedTime(Date.now() + 3 * 86_400_000);
  await moveTo(page, north(at, -650));
  await alarm(page).waitFor({ state: 'detached' });
  assert.equal((await signals(page)).vibrations, 3);
});

test('a reload sets off no alarm, and asks for the tap that sound and the wake lock need', async (t) => {
  const at = { lat: 3.3123, lng: 32.5123 };
  await report({ ...north(at, 200), title: 'Heard before' });
  await report({ ...north(at, 700), title: 'Not yet heard' });
  const page = await visitWithSignals(t, at);
  await switchOn(page);
  await see(alarm(page), 'Heard before');
  await page.reload();
  await see(chip(page), 'Tap here to hear warnings');
  assert.equal((await signals(page)).wakeLocks, 0);
  await chip(page).click();
  await see(sheet(page), '1 spot is close to you');
  await see(chip(page), /^Warnings on$/);
  assert.equal(await alarm(page).count(), 0);
  assert.deepEqual(await signals(page), { beeps: 0, vibrations: 0, wakeLocks: 1 });

  await moveTo(page, north(at, 450));
  await see(alarm(page), 'Not yet heard');
  await press(page, 'Test the sound');
  assert.deepEqual(await signals(page), { beeps: 5, vibrations: 2, wakeLocks: 1 });
});

test('an own report sets off no alarm, even when the stream brings it before its reply', async (t) => {
  const at = { lat: 3.2123, lng: 32.5123 };
  const own = { ...at, title: 'My own', category: 'robbery', severity: 5, time_of_day: 'any' };
  const page = await visitWithSignals(t, at);
  await switchOn(page);
  let answer;
  await page.route('**/api/spots', async (route) => {
    const response = await route.fetch();
    await report({ ...north(at, 100), title: 'A stranger’s' });
    answer = () => route.fulfill({ response });
  });
  const outbox = new URL('outbox.js', await page.locator('script[type=module]').first().evaluate((script) => script.src)).href;
  const sent = page.evaluate(async ([url, fields]) => (await import(url)).submit(fields), [outbox, own]);
  await see(alarm(page), 'A stranger’s');
  await eventually(() => answer());
  await sent;
  await moveTo(page, north(at, 10));
  await see(alarm(page), '90 m');
  assert.equal((await rows(page)).length, 1);
  assert.equal((await signals(page)).vibrations, 1);
});

test('a rough position, a download that hangs and a position that stops are all owned up to', async (t) => {
  const at = { lat: 3.1123, lng: 32.5123 };
  const nextSquare = north(at, 6000);
  await report({ ...north(nextSquare, 100), title: 'In the next square' });
  const page = await visitWithSignals(t, at, { before: (blank) => blank.clock.install() });
  await switchOn(page);
  await moveTo(page, at, 3000);
  await see(chip(page), 'Warnings may be missed');
  await see(sheet(page), 'Your location may be 3 km out');
  await inspect(page, 'warnings-impaired');
  await moveTo(page, at, 10);
  await see(chip(page), /^Warnings on$/);

  const held = [];
  await page.route('**/api/spots?*', (route) => held.push(route));
  await moveTo(page, nextSquare);
  await see(chip(page), 'Warnings may be missed');
  await eventually(() => assert.ok(held.length > 0));
  await page.clock.fastForward(4000);
  await see(sheet(page), 'The spots around you have not loaded');
  for (const route of held) await route.continue();
  await see(alarm(page), 'In the next square');
  await see(chip(page), /^Warnings on$/);

  await page.evaluate(() => { navigator.geolocation.watchPosition = () => 0; });
  await page.clock.runFor(31_000);
  await see(sheet(page), 'Your phone is not giving your location');
});

test('a download that breaks off warns of the gravest spots meanwhile, and goes on where it stopped', async (t) => {
  const at = { lat: 2.9123, lng: 32.5123 };
  await report({ ...north(at, 100), title: 'Mild', severity: 1 });
  await report({ ...north(at, 200), title: 'Grave', severity: 5 });
  const page = await visitWithSignals(t, at, { failures: /ERR_FAILED/, before: (blank) => blank.clock.install() });
  await marks(page, 'Grave').waitFor();
  let broken = true;
  const cursors = [];
  // One spot to a page makes this square a dense one.
  await page.route('**/api/spots?*limit=1000*', (route) => {
    const url = new URL(route.request().url());
    url.searchParams.set('limit', '1');
    cursors.push(url.searchParams.get('cursor'));
    return broken && url.searchParams.has('cursor') ? route.abort() : route.continue({ url: url.href });
  });
  await switchOn(page, 'so warnings may be missed');
  await see(alarm(page), 'Grave');
  assert.equal((await rows(page)).length, 1);
  cursors.length = 0;
  const reconnected = page.waitForResponse('**/api/events');
  await page.evaluate(() => dispatchEvent(new Event('online')));
  await reconnected;
  await eventually(() => assert.ok(cursors.length > 0));
  assert.ok(cursors.every(Boolean), 'the first page is not fetched again, though the live stream broke too');
  broken = false;
  await page.clock.fastForward(20_000); // This skips the pause before the next try.
  await see(alarm(page), 'Mild');
  await see(chip(page), /^Warnings on$/);
});

test('warnings go on after a reload with no signal, and say what they may miss', async (t) => {
  const at = { lat: 3.0123, lng: 32.5123 };
  await report({ ...north(at, 800), title: 'Known before the signal went' });
  const { baseURL, setOffline } = await cuttableLink(t);
  const page = await visitWithSignals(t, at, { baseURL, serviceWorkers: 'allow', failures: /ERR_/ });
  await page.waitForFunction(() => navigator.serviceWorker.controller); // Only then are the files of a new screen cached.
  await switchOn(page);
  await eventually(async () => assert.ok(await page.evaluate(async () => Boolean(await caches.match('warnings')))));
  await setOffline(page, true);
  await see(sheet(page), 'New reports are not reaching this page');

  await page.reload();
  await openTab(page, 'Warn me');
  await see(sheet(page), 'spots that were downloaded earlier');
  await see(chip(page), 'Warnings may be missed');
  await moveTo(page, north(at, 550));
  await see(alarm(page), 'Known before the signal went');
});

test('warnings that were left on say so when their script does not load, and start at another try', async (t) => {
  const page = await visitWithSignals(t, { lat: 3, lng: 33 }, { failures: /ERR_FAILED/ });
  await switchOn(page);
  await page.route('**/warn-alarms.js', (route) => route.abort(), { times: 1 });
  await page.reload();
  await press(page, 'Warnings could not start');
  await press(page, 'Try again');
  await see(chip(page), 'Tap here to hear warnings');
});

test('a phone that cannot keep its screen on is told so', async (t) => {
  const page = await visit(t, { lat: 3, lng: 33 }, { before: (blank) => blank.addInitScript(() => delete Navigator.prototype.wakeLock) });
  await switchOn(page);
  await see(chip(page), 'Keep the screen on');
});

test('warnings switch themselves off when location is refused', async (t) => {
  const page = await visit(t, { lat: 3, lng: 33 }, { permissions: [] });
  await openTab(page, 'Warn me');
  await page.getByRole('switch').click();
  await see(page, 'may not use your location');
  assert.equal(await page.getByRole('switch').isChecked(), false);
});
