// Voting on a spot and flagging it.

import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { call, eventually, inspect, moderate, report, test } from './harness.js';
import { holdRequests, press, record, see, sheet, visit } from './visitor.js';

const openSpot = (t, spot, options) => visit(t, spot, { path: `/?spot=${spot.id}`, ...options });
const pressed = (page, name) => page.getByRole('button', { name, pressed: true }).waitFor();

test('Yes then No ends as No, however slow the first request is, and confirms nothing', async (t) => {
  const spot = await report({ lat: 3, lng: 32 });
  const page = await openSpot(t, spot);
  const votes = record(page, `/api/spots/${spot.id}/vote`);
  const release = await holdRequests(page, '**/vote', { times: 1 });
  await press(page, 'Yes 1');
  await press(page, 'No 0');
  await page.evaluate(() => fetch('/api/health')); // By now a second vote would have left too.
  assert.equal(votes.length, 1);
  release();
  await pressed(page, 'No 1');
  await eventually(async () => {
    const stored = (await call('GET', `/api/spots/${spot.id}`)).spot;
    assert.deepEqual([stored.confirmations, stored.denials, stored.last_confirmed_at], [1, 1, spot.last_confirmed_at]);
  });
});

test('a voter is told why no total moved', async (t) => {
  const spot = await report({ lat: 3.1, lng: 32 });
  const network = { 'X-Forwarded-For': '192.0.2.31' };
  for (let i = 0; i < 2; i++) await call('POST', `/api/spots/${spot.id}/vote`, { value: 1 }, { ...network, 'X-Device-Id': randomUUID() });
  const page = await openSpot(t, spot, { extraHTTPHeaders: network, failures: /409/ });
  await press(page, 'Yes 3');
  await see(page, 'others on your network have already given that answer');
  await pressed(page, 'Yes 3');
  await press(page, 'Yes 3');
  await see(page, 'You confirmed this recently');
});

test('a spot can be flagged again once the flag is closed, and not before', async (t) => {
  const spot = await report({ lat: 3.2, lng: 32 });
  const page = await openSpot(t, spot, { failures: /409/ });
  async function flag(reason, answer) {
    await press(page, 'Flag');
    await page.getByLabel(reason).check();
    await press(page, 'Send flag');
    await see(page, answer);
    await press(page, 'Dismiss');
  }
  await flag('It is wrong', 'Thank you. A moderator will look');
  await flag('It is wrong', 'You have already flagged');
  await moderate(spot, 'dismiss_flags');
  await flag('The danger is over', 'Thank you. A moderator will look');
});

test("a spot's screen that failed to download is tried again without a reload", async (t) => {
  const spot = await report({ lat: 3.3, lng: 32, title: 'On a bad link' });
  // The live stream fails too, since the page would try again by itself as soon as that connected.
  const before = (blank) => blank.route(/spot-card\.js$|api\/events/, (route) => route.abort());
  const page = await openSpot(t, spot, { failures: /ERR_FAILED/, before });
  await see(sheet(page), 'No connection');
  await press(page, 'Try again');
  await see(sheet(page), 'On a bad link');
  await inspect(page, 'spot');
});

test('a late reply does not bring back a spot that has gone meanwhile', async (t) => {
  const spot = await report({ lat: 3.4, lng: 32, title: 'Soon rejected' });
  const path = `**/api/spots/${spot.id}`;
  let release;
  const released = new Promise((resolve) => { release = resolve; });
  let fetched = false;
  const before = (blank) => blank.route(path, async (route) => {
    const response = await route.fetch();
    fetched = true;
    await released;
    await route.fulfill({ response });
  }, { times: 1 });
  const page = await openSpot(t, spot, { failures: /404/, before });
  await eventually(() => assert.ok(fetched));
  await moderate(spot, 'reject');
  const gone = sheet(page).getByText('This spot is no longer on the map');
  await gone.waitFor();

  const arrived = page.waitForEvent('requestfinished', async (request) => request.url().endsWith(`/${spot.id}`) && (await request.response()).ok());
  release();
  await arrived;
  await page.evaluate(() => fetch('/api/health')); // By now the page has read the late reply.
  assert.ok(await gone.isVisible());
});
