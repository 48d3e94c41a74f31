// Place search and the report form, on a server that has the roads of an invented town.

import assert from 'node:assert/strict';
import { call, eventually, inspect, report, test } from './harness.js';
import { assertInSight, fillForm, north, openTab, position, press, record, see, sendAsAPerson, spotsAt, visit } from './visitor.js';

const center = { lat: 0.313_456, lng: 32.581_234 };
const areaAt = async ({ lat, lng }) => (await call('GET', `/api/place?at=${lat.toFixed(3)},${lng.toFixed(3)}`)).area;
const area = await eventually(async () => (await areaAt(center)) ?? assert.fail('the roads have not loaded'));

test('places come with the first pause in typing, near the map, each with its detail', async (t) => {
  const page = await visit(t, center);
  const searches = record(page, '/api/search');
  const answered = page.waitForResponse('**/api/search?*');
  await page.getByRole('searchbox').fill(area.slice(0, 4));
  const { places } = await (await answered).json();
  assert.deepEqual(searches.map((request) => Object.fromEntries(new URL(request.url()).searchParams)), [{ q: area.slice(0, 4), near: '0.31,32.58' }]);
  const rows = page.getByRole('list', { name: 'Places' }).getByRole('button');
  await rows.first().waitFor();
  assert.ok(places.some((place) => place.name === area) && places.some((place) => place.detail));
  assert.deepEqual(await rows.allTextContents(), places.map((place) => place.name + place.detail));
  await inspect(page, 'built-in-places');
});

test('the form suggests the area from a rounded pin, follows the pin, and never replaces what was typed', async (t) => {
  const elsewhere = north(center, 3000);
  const otherArea = await areaAt(elsewhere);
  assert.ok(otherArea && otherArea !== area);
  const page = await visit(t, center);
  const lookUps = record(page, '/api/place');
  const field = page.getByLabel('Area or neighbourhood');
  async function pickByGps(at) {
    await page.context().setGeolocation(position(at));
    await press(page, 'Use my location');
    await page.getByText('Finding your location').waitFor({ state: 'detached' });
    const answered = page.waitForResponse('**/api/place?*');
    await press(page, 'Use this place');
    await (await answered).finished();
  }
  await openTab(page, 'Report');
  await pickByGps(center);
  await see(page, /Suggested from the map \(.*OpenStreetMap/);
  assert.equal(await field.inputValue(), area);
  assert.equal(new URL(lookUps[0].url()).searchParams.get('at'), '0.313,32.581');

  await fillForm(page, 'With an area');
  await press(page, 'Change place');
  await pickByGps(elsewhere);
  await eventually(async () => assert.equal(await field.inputValue(), otherArea));

  await field.fill('Behind the market');
  await press(page, 'Change place');
  await pickByGps(center);
  await sendAsAPerson(page);
  await see(page, 'Your report is on the map');
  assert.deepEqual((await spotsAt(center, 1)).map((spot) => spot.area), ['Behind the market']);
});

test('a place is in sight above the many spots that bear its name', async (t) => {
  for (let i = 0; i < 8; i++) await report({ lat: 1 + i / 100, area });
  const page = await visit(t, center);
  await page.getByRole('searchbox').fill(area);
  await page.getByRole('list', { name: 'Spots' }).waitFor();
  await assertInSight(page.getByRole('list', { name: 'Places' }).getByRole('button').first());
});
