// Finding one's way: filters, the list, the address, and what the page says of itself.

import assert from 'node:assert/strict';
import { call, desktop, eventually, inspect, moderate, phone, phoneOnItsSide, report, test } from './harness.js';
import { addressOf, assertInSight, marks, north, openTab, press, see, settled, sheet, tapAt, visit } from './visitor.js';

const computer = { ...desktop, isMobile: false, hasTouch: false };
const rows = (page) => sheet(page).getByRole('listitem');
const showsMarks = (page, titles) => eventually(async () => {
  const labels = await marks(page).evaluateAll((all) => all.map((mark) => mark.title.replace(/, severity \d$/, '')));
  assert.deepEqual(labels.sort(), titles);
});

test('a place opens on the spots that its result called nearby', async (t) => {
  const at = { lat: 0.5, lng: 31 };
  await report({ ...north(at, 1800), title: 'To the north' });
  await report({ lat: 0.5, lng: 31.016, title: 'To the east' });
  const page = await visit(t, { lat: 3, lng: 33 });
  await page.getByRole('searchbox').fill('0.5, 31.0');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: '2 spots nearby' }).click();
  await see(sheet(page), 'To the north');
  await see(sheet(page), 'To the east');
  await assertInSight(marks(page, 'To the north'));
});

test('a search with no geocoder names no setting, and any other reason is the server’s own', async (t) => {
  const page = await visit(t, { lat: 0.55, lng: 31 });
  await page.getByRole('searchbox').fill('market');
  await page.keyboard.press('Enter');
  await see(page, 'Places cannot be looked up');
  assert.doesNotMatch(await page.locator('header').textContent(), /[A-Z]_[A-Z]/);
  await page.getByRole('searchbox').fill('32.58, 0.31');
  await page.keyboard.press('Enter');
  await see(page, 'lat and lng look swapped');
});

test('a time of day includes spots of any time, and a verified spot counts as confirmed', async (t) => {
  const at = { lat: 0.6, lng: 31 };
  await report({ ...at, title: 'Any', time_of_day: 'any' });
  await report({ ...north(at, 120), title: 'Night', time_of_day: 'night' });
  await moderate(await report({ ...north(at, -120), title: 'Verified day', time_of_day: 'day' }), 'verify');
  const page = await visit(t, at, computer);
  await press(page, 'Filters');
  await page.getByLabel('Time of day').selectOption('At night');
  await showsMarks(page, ['Any', 'Night']);
  await press(page, 'Clear filters');
  await page.getByLabel('Status').selectOption('Confirmed');
  await showsMarks(page, ['Verified day']);
  await page.getByLabel('Status').selectOption('Unverified');
  await showsMarks(page, ['Any', 'Night']);
});

test('incident dates narrow the map and bring in history, and dates in the wrong order are not sent', async (t) => {
  const at = { lat: 0.65, lng: 31 };
  for (const [i, date] of ['2023-12-31', '2024-01-01', '2024-02-01'].entries()) await report({ ...north(at, 110 * i - 110), title: date, incident_date: date });
  const page = await visit(t, at, phoneOnItsSide);
  await press(page, 'Filters');
  await page.getByLabel('Happened from').fill('2024-01-01');
  await showsMarks(page, ['2024-01-01', '2024-02-01']);
  assert.ok(await page.getByLabel('Show history').isChecked());
  await page.getByLabel('Happened until').fill('2024-01-31');
  await showsMarks(page, ['2024-01-01']);
  await page.getByLabel('Time of day').selectOption('night');
  const described = await page.evaluate(async () => {
    const { describeFilters } = await import(document.querySelector('[href$="/filters.js"]').href);
    return [describeFilters(), describeFilters({ dates: false })];
  });
  assert.deepEqual(described, [['Time of day: At night', 'Happened from: 1 Jan 2024', 'Happened until: 31 Jan 2024'], ['Time of day: At night']]);
  await inspect(page, 'filters-sideways');

  await page.getByLabel('Happened until').fill('2023-01-31');
  await see(page, 'both are ignored');
  await showsMarks(page, ['2023-12-31', '2024-01-01', '2024-02-01']);
  await page.setViewportSize(phone.viewport);
  await inspect(page, 'filters-phone');
});

for (const [i, [name, device]] of Object.entries({ phone, 'phone on its side': phoneOnItsSide }).entries()) {
  test(`Back from a spot returns to the same list at the same place, on a ${name}`, async (t) => {
    const at = { lat: 0.8 + i / 2, lng: 30.5 };
    for (let n = 0; n < 12; n++) await report({ ...north(at, 400 * n - 2000), title: `Number ${n}` });
    const page = await visit(t, at, { ...device, zoom: 12 });
    if (device === phone) await openTab(page, 'Spots');
    await eventually(async () => assert.equal(await rows(page).count(), 12));
    // The list may be redrawn at any moment, so each use of the row finds it in the same step.
    await rows(page).evaluateAll((all) => all[9].scrollIntoView({ block: 'center' }));
    const measureRow = () => rows(page).evaluateAll((all) => [all[9].textContent, all[9].getBoundingClientRect().toJSON()]);
    await inspect(page, `list-${i}`);
    await settled(page);
    const before = await measureRow();
    await rows(page).nth(9).click();
    await see(page, 'Still dangerous?');
    const listed = page.waitForResponse('**/api/spots?*bbox*');
    await press(page, 'Back');
    await (await listed).finished();
    assert.equal(await rows(page).count(), 12);
    assert.deepEqual(await measureRow(), before);
  });
}

test('the address names the spot on show, and no other', async (t) => {
  const at = { lat: 0.7, lng: 31 };
  const first = await report({ ...at, title: 'First' });
  const second = await report({ lat: at.lat, lng: at.lng + 0.001, title: 'Second' });
  const page = await visit(t, at, { path: `/?spot=${first.id}` });
  await see(sheet(page), 'First'); // The map moves when the spot arrives, which could be in the middle of a click.
  await marks(page, 'Second').click();
  await see(sheet(page), 'Second');
  assert.equal(addressOf(page), `/?spot=${second.id}`);
  await page.reload();
  await see(sheet(page), 'Second');
  await press(page, 'Close');
  assert.equal(addressOf(page), '/');
  await marks(page, 'First').click();
  await page.goBack();
  await sheet(page).waitFor({ state: 'hidden' });
  assert.equal(addressOf(page), '/');
});

test('the page says while live updates have stopped', async (t) => {
  const page = await visit(t, { lat: 0.75, lng: 31 }, { failures: /ERR_FAILED/, before: (blank) => blank.route('**/api/events', (route) => route.abort()) });
  await see(page, 'Live updates have stopped');
  await page.unrouteAll();
  await page.evaluate(() => dispatchEvent(new Event('online')));
  await page.getByText('Live updates have stopped').waitFor({ state: 'detached' });
});

test('the second half of a double tap closes no dialog, presses nothing in it, and reaches nothing that it uncovers', async (t) => {
  const at = { lat: 0.85, lng: 31.5 };
  const page = await visit(t, at, { before: (blank) => blank.clock.install() });
  const dialog = page.getByRole('dialog');
  /** The page's clock stands still between the taps, so that they are as quick on any machine. */
  async function doubleTap(control, second) {
    await settled(page);
    const { x, y } = await control.boundingBox();
    await page.clock.pauseAt(await page.evaluate(() => Date.now() + 10_000));
    await tapAt(page, x + 20, y + 20);
    await tapAt(page, ...await second?.() ?? [x + 20, y + 20]);
    await page.clock.resume();
    await settled(page);
  }
  const inside = (control) => async () => control.boundingBox().then(({ x, y }) => [x + 20, y + 20]);

  await doubleTap(page.getByRole('button', { name: 'SOS' }));
  assert.equal(await dialog.count(), 1);
  await doubleTap(dialog.getByRole('button', { name: 'Close' }), async () => {
    await dialog.waitFor({ state: 'detached' });
    return inside(page.getByRole('button', { name: 'Filters' }))();
  });
  assert.ok(await sheet(page).isHidden());
  await doubleTap(page.getByRole('button', { name: 'SOS' }), inside(dialog.getByRole('button', { name: 'Close' })));
  await press(dialog, 'Close');

  await doubleTap(page.getByRole('button', { name: 'Report', exact: true }), async () => [60, 150]);
  const center = await page.evaluate(async () => (await import(document.querySelector('[href$="/map/map.js"]').href)).map.getCenter());
  assert.ok(Math.abs(center.lng - at.lng) < 1e-4, 'the pin has not moved');
});

const smallPhone = { ...phone, viewport: { width: 320, height: 568 } };

for (const [i, [name, device]] of Object.entries({ phone, 'small phone': smallPhone, 'phone on its side': phoneOnItsSide }).entries()) {
  test(`notices cover no title or button, and the votes are in sight, on a ${name}`, async (t) => {
    const spot = await report({ lat: 0.9, lng: 31 + i / 10, area: 'Kalerwe', title: 'A title that is as long as a title can be, and takes up several lines on a phone' });
    await call('POST', `/api/spots/${spot.id}/vote`, { value: 1 });
    const page = await visit(t, spot, { ...device, path: `/?spot=${spot.id}` });
    const inSight = async (...names) => {
      await assertInSight(page.locator('#sheet-title'));
      await assertInSight(page.locator('.notice'));
      for (const each of [...names, 'Close', 'SOS', 'Filters', 'Report']) await assertInSight(page.getByRole('button', { name: each, exact: true }));
    };
    await assertInSight(page.getByRole('button', { name: 'Yes 2' }));
    await press(page, 'Yes 2');
    await see(page, 'Your answer is recorded');
    await page.evaluate(async () => {
      const { showNotice } = await import(document.querySelector('[href$="/notice.js"]').href);
      showNotice('A notice that stays, and is long enough to take up two lines.', { seconds: 0 });
    });
    await inSight('Yes 3', 'No 0');
    await inspect(page, `notice-spot-${i}`);
    await press(page, 'Flag');
    await see(page, 'What is wrong with it?');
    assert.equal(await page.getByRole('radio').last().getAttribute('value'), 'other');
    await inSight('Back', 'Send flag');
    await inspect(page, `notice-flag-${i}`);
  });
}
