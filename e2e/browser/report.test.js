import assert from 'node:assert/strict';
import { hostile, inspect, report, test } from './harness.js';
import { cuttableLink } from './link.js';
import { fillForm, marks, north, openTab, position, press, record, reportHere, see, sendAsAPerson, sheet, spotsAt, visit } from './visitor.js';

test('a report by GPS shows similar spots first, names a bad field, keeps hostile text, and can be withdrawn', async (t) => {
  const at = { lat: 2, lng: 32 };
  await report({ ...north(at, 60), title: 'Known already' });
  const page = await visit(t, { lat: 3, lng: 33 }, { zoom: 8, geolocation: position(at), failures: /404/ });
  await openTab(page, 'Report');
  await press(page, 'Use this place');
  await see(page, 'Zoom in closer first');
  await press(page, 'Dismiss');
  await press(page, 'Use my location');
  await marks(page, 'Known already').waitFor();
  await inspect(page, 'pin');
  await press(page, 'Use this place');
  await see(sheet(page), 'Known already');
  await inspect(page, 'similar');
  await press(page, 'No, report a new one');
  await fillForm(page, hostile);
  await page.getByLabel('Show only the rough place').uncheck();
  await inspect(page, 'form');

  await page.getByText('Add details').click();
  await page.getByLabel('What happened').fill(hostile);
  await page.getByLabel('Area').fill(hostile);
  await page.getByLabel('Date it happened').fill('2024-03-31');
  await page.getByLabel('Link to').fill('javascript:alert(1)');
  await sendAsAPerson(page);
  await see(page, 'This is not a link to a web page');
  assert.equal(await page.getByLabel('Link to').getAttribute('aria-invalid'), 'true');
  await inspect(page, 'form-refused');
  await page.getByLabel('Link to').fill('https://example.org/story');
  await press(page, 'Send report');
  await see(page, 'Your report is on the map');

  const [stored] = await spotsAt(at, 2);
  assert.deepEqual(stored, {
    ...stored, title: hostile, description: hostile, area: hostile, category: 'boda_gang', severity: 4, time_of_day: 'night', incident_date: '2024-03-31',
  });
  assert.ok(Math.hypot(stored.lat - at.lat, stored.lng - at.lng) < 2e-5);

  await press(page, 'Withdraw');
  await press(page.getByRole('dialog'), 'Withdraw');
  await see(page, 'Your report is withdrawn');
  assert.deepEqual((await spotsAt(at, 1)).map((spot) => spot.title), ['Known already']);
});

for (const [i, days] of [-3, 3].entries()) {
  test(`a clock ${days} days out does not hold a report, which goes where the map was tapped`, async (t) => {
    const at = { lat: 2.1, lng: 32 + i };
    const page = await visit(t, at, { before: (blank) => blank.clock.setSystemTime(Date.now() + days * 86_400_000) });
    const posts = record(page, '/api/spots');
    const timed = page.waitForResponse('**/api/region');
    await openTab(page, 'Report');
    await timed;
    await page.locator('.map').tap({ position: { x: 180, y: 130 } });
    await press(page, 'Use this place');
    await fillForm(page, 'Wrong clock');
    await sendAsAPerson(page);
    await see(page, 'Your report is on the map');
    assert.ok(Math.abs(posts.find((request) => request.method() === 'POST').postDataJSON().rendered_at - Date.now()) < 600_000);
    assert.ok((await spotsAt(at, 1))[0].lat > north(at, 50).lat);
  });
}

test('the page opens offline, and a report made there waits through a reload and is sent once', async (t) => {
  const at = { lat: 2.2, lng: 32 };
  const { baseURL, setOffline } = await cuttableLink(t);
  const page = await visit(t, at, { baseURL, serviceWorkers: 'allow', failures: /net::ERR_/ });
  await page.evaluate(() => navigator.serviceWorker.ready);
  await setOffline(page, true);
  await page.reload();
  await reportHere(page, hostile);
  await press(page, 'Send report');
  await see(page, 'saved on this device');
  await page.reload();
  await press(page, '1 report waiting to be sent');
  await see(sheet(page), hostile);
  await inspect(page, 'offline');
  await spotsAt(at, 0);

  await setOffline(page, false);
  await sheet(page).getByText('On the map', { exact: true }).waitFor();
  await marks(page, hostile).waitFor();
  await spotsAt(at, 1);
});

test('a report whose reply is lost is not doubled, and can still be withdrawn', async (t) => {
  const at = { lat: 2.3, lng: 32 };
  const page = await visit(t, at, { failures: /ERR_FAILED|404/ });
  const posts = [];
  await page.route('**/api/spots', async (route) => {
    if (posts.push(route.request().postDataJSON()) > 1) return route.continue();
    await route.fetch();
    return route.abort();
  });
  await reportHere(page, 'Lost reply');
  await sendAsAPerson(page);
  await see(page, 'Your report is on the map');
  assert.deepEqual(posts.map((body) => 'rendered_at' in body), [true, false]);
  await spotsAt(at, 1);

  await openTab(page, 'Spots');
  await press(page, 'Your reports');
  await press(page, 'Withdraw');
  await press(page.getByRole('dialog'), 'Withdraw');
  await see(page, 'You have no reports');
  await spotsAt(at, 0);
});

test('a throttled report waits out its countdown, across a reload', async (t) => {
  const at = { lat: 2.4, lng: 32 };
  const page = await visit(t, at, { failures: /429/, before: (blank) => blank.clock.install() });
  let tries = 0;
  await page.route('**/api/spots', (route) => (++tries > 1
    ? route.continue()
    : route.fulfill({ status: 429, headers: { 'Retry-After': '3600' }, json: { error: hostile } })));
  await reportHere(page, 'Patient');
  await press(page, 'Send report');
  await see(page.getByRole('alert'), hostile);
  await page.reload();
  await see(page, '1 report waiting to be sent');
  await page.clock.fastForward('58:00');
  await page.evaluate(() => fetch('/api/health')); // By now an early try would have left too.
  assert.equal(tries, 1);
  await page.clock.fastForward('02:00');
  await spotsAt(at, 1);
});

test('a saved report that is refused later can be corrected', async (t) => {
  const at = { lat: 2.5, lng: 32 };
  const page = await visit(t, at, { failures: /net::ERR_|400/ });
  await page.context().setOffline(true);
  await reportHere(page, 'Bad title');
  await press(page, 'Send report');
  await see(page, 'saved on this device');
  // The server's bounds have changed since the form checked the report.
  await page.route('**/api/spots', (route) => route.continue({ postData: JSON.stringify({ ...route.request().postDataJSON(), source_url: 'x' }) }));
  await page.context().setOffline(false);
  await press(page, '1 report was not accepted');
  await see(sheet(page), 'Link to a news report: must');
  assert.equal(await page.getByText('source_url').count(), 0);
  await page.unrouteAll();
  await press(page, 'Edit');
  await page.getByLabel('Short title').fill('Good title');
  await press(page, 'Send report');
  await see(page, 'Your report is on the map');
  assert.deepEqual((await spotsAt(at, 1)).map(({ title, severity }) => [title, severity]), [['Good title', 4]]);
  assert.equal(await page.getByText(/not accepted/).count(), 0);
});

test('a held report is shown to its author alone', async (t) => {
  const at = { lat: 2.6, lng: 32 };
  const page = await visit(t, at);
  await reportHere(page, 'Filled by a robot');
  await page.locator('[name=website]').fill('spam');
  await sendAsAPerson(page);
  await see(page, 'once a moderator has looked');
  await openTab(page, 'Spots');
  await press(page, 'Your reports');
  await press(page, 'View');
  await see(page, 'Only you can see this report');
  await spotsAt(at, 0);
});
