// The report form: its place, its checks, and what it keeps.

import assert from 'node:assert/strict';
import { call, eventually, inspect, phoneOnItsSide, report, test } from './harness.js';
import { assertInSight, fillForm, marks, north, openTab, position, press, record, reportHere, see, sendAsAPerson, sheet, spotsAt, tapAt, visit } from './visitor.js';

const metersApart = (a, b) => Math.hypot(a.lat - b.lat, a.lng - b.lng) * 111_195;
const posts = (requests) => requests.filter((request) => request.method() === 'POST');

/** Makes the phone's GPS search until the test calls `fix`. */
const slowGps = (page) => page.addInitScript(() => {
  navigator.geolocation.getCurrentPosition = (found) => { window.fix = (coords) => found({ coords: { ...coords, accuracy: 10 } }); };
});
const fix = (page, at) => page.evaluate((coords) => window.fix(coords), position(at));

for (const [i, button] of ['Use my location', 'Show where I am'].entries()) {
  test(`no place is taken while "${button}" is still searching, and a GPS place is rough`, async (t) => {
    const oldCenter = { lat: 1, lng: 32 + i };
    const at = { lat: 1.072_345, lng: 32.001_234 + i };
    const page = await visit(t, oldCenter, { before: slowGps });
    const requests = record(page, '/api/');
    await openTab(page, 'Report');
    await press(page, button);
    await press(page, 'Use this place');
    await see(page, 'Your location has not been found yet');
    await see(sheet(page), 'Where is the danger?');

    await fix(page, at);
    await press(page, 'Use this place');
    assert.ok(await page.getByLabel('Show only the rough place').isChecked());
    await see(page, 'Everyone will see the place to within about 100 m');
    await page.locator('.minimap .rough-area').waitFor();
    if (i === 0) await inspect(page, 'form-rough');
    await fillForm(page, 'Where I stand');
    await sendAsAPerson(page);
    await see(sheet(page), 'Approximate');

    const [spot] = await spotsAt(at, 1);
    assert.ok(spot.rough && metersApart(spot, at) > 1 && metersApart(spot, at) < 75);
    assert.deepEqual(requests.map((request) => request.url()).filter((url) => /1\.0723|\.0012/.test(url)), []);
    assert.doesNotMatch(await page.evaluate(() => localStorage.getItem('spotwatch.reports') + localStorage.getItem('spotwatch.draft')), /1\.07234/);
  });
}

test('a late fix does not move a pin that was placed by hand, and that place is exact and said to be public', async (t) => {
  const at = { lat: 1.1, lng: 32 };
  const page = await visit(t, at, { before: slowGps });
  await openTab(page, 'Report');
  await press(page, 'Use my location');
  await page.locator('.map').tap({ position: { x: 180, y: 160 } });
  await page.getByText('Finding your location').waitFor({ state: 'detached' });
  await fix(page, north(at, 8000));
  await press(page, 'Use this place');
  await see(page, 'Everyone will see this exact place');
  await page.locator('.minimap .pin').waitFor();
  await fillForm(page, 'By hand');
  await sendAsAPerson(page);
  await see(page, 'Your report is on the map');
  assert.deepEqual((await spotsAt(at, 1)).map((spot) => spot.rough), [false]);
});

test("mistakes are marked in the form by the server's bounds, and none is sent or saved", async (t) => {
  const at = { lat: 1.2, lng: 32 };
  const { report_bounds: bounds } = await call('GET', '/api/region');
  const page = await visit(t, at);
  const requests = record(page, '/api/spots');
  await openTab(page, 'Report');
  await press(page, 'Use this place');
  await press(page, 'Send report');
  assert.equal(await page.getByText('Choose one of these.').count(), 3);
  await inspect(page, 'form-mistakes');
  await fillForm(page, '😀'.repeat(bounds.max_title));
  await page.getByText('Add details').click();

  for (const [label, wrong, message, right] of [
    ['Short title', ' a  ', `at least ${bounds.min_title} characters`, '😀'.repeat(bounds.max_title)],
    ['Short title', 'x'.repeat(bounds.max_title + 1), `Shorten it to ${bounds.max_title}`, '😀'.repeat(bounds.max_title)],
    ['What happened', 'x'.repeat(bounds.max_description + 1), `Shorten it to ${bounds.max_description}`, ''],
    ['Area', 'x'.repeat(bounds.max_area + 1), `Shorten it to ${bounds.max_area}`, ''],
    ['Date it happened', '2999-01-01', 'in the future', ''],
    ['Date it happened', '0026-01-01', 'cannot be before', ''],
    ['Link to', 'the paper', 'not a link', ''],
    ['Link to', 'https://me:secret@example.org', 'not a link', 'www.example.org/story'],
  ]) {
    const control = page.getByLabel(label);
    await control.fill(wrong);
    await press(page, 'Send report');
    assert.match(await page.locator(`#${await control.getAttribute('aria-describedby')}`).textContent(), new RegExp(message));
    assert.ok(await control.evaluate((element) => element === document.activeElement && element.ariaInvalid === 'true'));
    await control.fill(right);
    assert.equal(await page.locator('.problem').count(), 0);
  }
  assert.deepEqual(posts(requests), []);
  assert.equal(await page.evaluate(() => localStorage.getItem('spotwatch.reports')), null);

  await sendAsAPerson(page);
  await see(page, 'Your report is on the map');
  assert.deepEqual((await spotsAt(at, 1)).map((spot) => [spot.title, spot.source_url]), [['😀'.repeat(bounds.max_title), 'https://www.example.org/story']]);
});

test("the server's own objection is marked on its field, in the form's words", async (t) => {
  const page = await visit(t, { lat: 1.25, lng: 32 }, { failures: /400/ });
  // The server's bounds have changed since the form got them.
  await page.route('**/api/spots', (route) => route.continue({ postData: JSON.stringify({ ...route.request().postDataJSON(), title: 'x' }) }));
  await reportHere(page, 'Fine by the form');
  await press(page, 'Send report');
  await see(page.locator('.problem'), 'Short title: ');
  assert.equal(await page.getByLabel('Short title').getAttribute('aria-invalid'), 'true');
});

test('a half-typed report outlasts a reload with its place, until it is sent or discarded', async (t) => {
  const at = { lat: 1.3, lng: 32 };
  const page = await visit(t, at, phoneOnItsSide);
  await openTab(page, 'Report');
  await page.locator('.map').tap({ position: { x: 120, y: 60 } });
  await press(page, 'Use this place');
  await fillForm(page, 'Half typed');
  await assertInSight(page.getByRole('button', { name: 'Send report' }));
  await page.reload();
  await press(page, 'Finish your report');
  assert.equal(await page.getByLabel('Short title').inputValue(), 'Half typed');
  await inspect(page, 'form-sideways');
  await press(page, 'Change place');
  await press(page, 'Use this place');
  await press(page, 'Send report');
  await see(page, 'Your report is on the map');
  const [spot] = await spotsAt(at, 1);
  assert.ok(spot.severity === 4 && spot.lat > north(at, 100).lat);

  await page.reload();
  await openTab(page, 'Report');
  await press(page, 'Use this place');
  await press(page, 'No, report a new one');
  assert.equal(await page.getByLabel('Short title').inputValue(), '');
  await page.getByLabel('Short title').fill('Second thoughts');
  await press(page, 'Discard report');
  await press(page.getByRole('dialog'), 'Discard');
  await see(page, 'Spots in view');
  assert.equal(await page.getByText('Finish your report').count(), 0);
});

test('going back from a similar spot leaves the pin where it was', async (t) => {
  const at = { lat: 1.4, lng: 32 };
  await report({ ...north(at, 100), title: 'Similar' });
  await report({ ...north(at, -200), title: 'Too far to be the same' });
  const page = await visit(t, at);
  await openTab(page, 'Report');
  await press(page, 'Use this place');
  for (const similar of [sheet(page).getByRole('button', { name: 'Similar' }), marks(page, 'Similar')]) {
    await similar.click();
    await see(page, 'Still dangerous?');
    await press(page, 'Back');
    await eventually(async () => assert.equal(await sheet(page).getByRole('listitem').count(), 1));
  }
  await press(page, 'Back');
  await press(page, 'Use this place');
  await press(page, 'No, report a new one');
  await fillForm(page, 'Not the same');
  await sendAsAPerson(page);
  await see(page, 'Your report is on the map');
  assert.ok(metersApart((await spotsAt(at, 3)).find((spot) => spot.title === 'Not the same'), at) < 3);
});

test('a double tap on "Use this place" does not send the draft that opens under it', async (t) => {
  const page = await visit(t, { lat: 1.5, lng: 32 }, { before: (blank) => blank.clock.install() });
  const requests = record(page, '/api/');
  await reportHere(page, 'Not ready yet');
  await press(page, 'Change place');
  await assertInSight(page.getByRole('button', { name: 'Use this place' }));
  await page.clock.pauseAt(Date.now() + 60_000);
  await press(page, 'Use this place');
  const { x, y } = await page.getByRole('button', { name: 'Send report' }).boundingBox();
  await tapAt(page, x + 20, y + 20);
  await page.evaluate(() => fetch('/api/health')); // By now a report would have left too.
  assert.deepEqual(posts(requests), []);
  await page.clock.resume();
  await sendAsAPerson(page);
  await see(page, 'Your report is on the map');
});
