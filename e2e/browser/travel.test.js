import assert from 'node:assert/strict';
import { call, hostile, inspect, report, test } from './harness.js';
import { marks, north, openTab, position, press, see, sheet, visit } from './visitor.js';

// The stand-in router always answers with the two roads of routes.json, which run between these points.
const start = { lat: 0.43, lng: 33.2 };
const end = { lat: 0.43, lng: 33.22 };

await report({ lat: 0.43, lng: 33.207, title: hostile, severity: 5 });
await report({ lat: 0.4305, lng: 33.214, title: 'Unlit bridge', severity: 3 });
await report({ lat: 0.436, lng: 33.21, title: 'Pickpockets', severity: 1 });

/** Fills in a trip from where the phone is to the middle of the map. */
async function planTrip(t, to, options) {
  const page = await visit(t, to, { geolocation: position(start), ...options });
  await openTab(page, 'Route');
  await press(page, 'Check route');
  await see(page, 'Choose a start and an end');
  await press(page, 'Start from my location');
  await press(page, 'Choose the end on the map');
  await press(page, 'Use this place');
  return page;
}

/** Presses the button, and returns where the request says that the trip starts. */
async function check(page) {
  const asked = page.waitForRequest('**/api/route?*');
  await press(page, 'Check route');
  await page.locator('.route').first().waitFor();
  return new URL((await asked).url()).searchParams.get('from');
}

/** Reports a spot for the length of the test, and returns a way to withdraw it sooner. */
async function reportForNow(t, fields) {
  const { spot, withdraw_token: token } = await call('POST', '/api/spots', { category: 'murder', severity: 5, time_of_day: 'any', ...fields });
  let withdrawal;
  const withdraw = () => (withdrawal ??= call('DELETE', `/api/spots/${spot.id}`, undefined, { Authorization: `Bearer ${token}` }));
  t.after(withdraw);
  return withdraw;
}

test('routes stand side by side, safest first, with the chosen one’s dangers in sight', async (t) => {
  const page = await planTrip(t, end);
  await inspect(page, 'trip');
  await check(page);

  const cards = page.locator('.route');
  const [safest, quickest] = await cards.allTextContents();
  assert.match(safest, /^Safest9 minDanger [\d.]+$/);
  assert.match(quickest, /^Quickest7 minDanger [\d.]+$/);
  await see(sheet(page), /It takes 2 min longer than the quickest, for 8[78]% less reported danger. The way is 3.1 km long. 1 spot on the way, of severity 1./);
  assert.equal(await page.locator('path.way').count(), 2);
  assert.equal(await marks(page).count(), 3);
  const [title, whole] = await Promise.all([sheet(page).getByText('Pickpockets').boundingBox(), sheet(page).boundingBox()]);
  assert.ok(title.y + title.height <= whole.y + whole.height, 'the first danger shows without scrolling');
  await inspect(page, 'routes');

  await press(page, 'Directions');
  assert.deepEqual(await sheet(page).locator('li b').allTextContents(),
    ['Set off', 'At the roundabout, take exit 2', 'Take the ferry', 'Leave the ferry', 'Bear right', 'Arrive']);
  await press(page, 'Back');

  await cards.last().click();
  await see(sheet(page), /It saves 2 min on the safest route.*2 spots on the way, the worst of severity 5/);
  await sheet(page).getByRole('button', { name: hostile }).click();
  await sheet(page).getByRole('heading', { name: hostile }).waitFor();
  await press(page, 'Back');
  await press(page, 'Back');
  assert.equal(await page.locator('path.way').count(), 0);

  await page.context().setGeolocation(position(north(start, 500)));
  await page.getByRole('searchbox', { name: 'From' }).fill('market');
  await page.getByRole('button', { name: 'Main Market' }).click();
  assert.equal(await check(page), '0.43,33.2');
});

test('“My location” is where the traveller is at each check', async (t) => {
  const page = await planTrip(t, end);
  assert.equal(await check(page), '0.43,33.2');
  await press(page, 'Back');
  await page.context().setGeolocation(position({ lat: 0.431, lng: 33.201 }));
  assert.equal(await check(page), '0.431,33.201');
});

test('a road that ends short says so, and counts the spot at the destination', async (t) => {
  const beyond = north(end, -700);
  await reportForNow(t, { ...beyond, title: 'At the destination' });
  const page = await planTrip(t, beyond);
  await check(page);
  await see(sheet(page), 'The road ends 700 m short of your destination');
  await see(sheet(page), 'At the destination');
  await inspect(page, 'route-gap');
});

test('open results follow reports and withdrawals, and say when they cannot', async (t) => {
  const page = await planTrip(t, end, { failures: /ERR_FAILED/, before: (blank) => blank.clock.install() });
  await check(page);
  await page.getByRole('button', { name: 'Quickest' }).click();
  const withdraw = await reportForNow(t, { lat: 0.43, lng: 33.21, title: 'Reported just now' });
  await see(sheet(page), 'Reported just now');
  await see(sheet(page), 'Reports along these routes have changed');
  await page.getByRole('button', { name: 'Quickest', pressed: true }).waitFor();
  await marks(page, 'Reported just now').waitFor();

  // The clock skips only the gap between two refreshes. Any faster, it would time out the requests to a slow server.
  const skipGap = () => page.clock.fastForward(10_000);
  await page.route('**/api/route?*', (route) => route.abort());
  await withdraw();
  await skipGap();
  await see(sheet(page), 'New reports may be missing');
  await page.unroute('**/api/route?*');
  await skipGap();
  await see(sheet(page), '2 spots on the way');
});

test('the emergency numbers are one tap away', async (t) => {
  const page = await visit(t, { lat: 3, lng: 33 });
  await press(page, 'SOS');
  assert.deepEqual(await page.getByRole('dialog').getByRole('link').evaluateAll((links) => links.map((link) => link.href)), ['tel:999', 'tel:112']);
  await inspect(page, 'emergency');
});
