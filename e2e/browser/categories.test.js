// An operator's own categories, and evidence that ages. The server starts with two imported spots, from 2012 and from today.

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { asAdmin, call, desktop, eventually, hostile, inspect, moderate, phoneOnItsSide, report, test } from './harness.js';
import { marks, north, openTab, press, see, sendAsAPerson, sheet, spotsAt, visit } from './visitor.js';

const ICONS = ['skull', 'crowd', 'motorcycle', 'robbery', 'knife', 'kidnapping', 'warning', 'crash', 'pedestrian', 'pothole', 'flood', 'bridge', 'landslide', 'harassment', 'dark'];
const computer = { ...desktop, isMobile: false, hasTouch: false };

const { categories: usual } = await asAdmin('GET', '/categories');
await asAdmin('PUT', '/categories', {
  categories: [
    ...usual.map((category) => ({ ...category, retired: category.id === 'murder' })),
    ...ICONS.map((icon) => ({ id: `with_${icon}`, label: { sw: `Alama ${icon}` }, icon })),
    { id: 'road_crash', label: { en: 'Road crash', sw: 'Ajali' }, icon: 'crash', severities: { en: ['Near miss', 'Damage', 'Injury', 'Bad injury', 'Death'] } },
    { id: 'stalking', label: { en: 'Stalking' }, icon: 'harassment', rough: true },
    { id: 'brief', label: { en: '<b>Brief</b>' }, half_life_days: 0.0005 },
  ],
});
await eventually(async () => assert.ok((await call('GET', '/api/region')).categories.includes('brief')));

test("pins show their category's icon and their severity's shape, and clusters a number", async (t) => {
  const at = { lat: 2, lng: 31 };
  for (const [i, icon] of ICONS.entries()) {
    await report({ lat: at.lat + 0.001 * (Math.floor(i / 3) - 2), lng: at.lng + 0.001 * ((i % 3) - 1), title: `Pin ${icon}`, category: `with_${icon}`, severity: (i % 5) + 1 });
  }
  for (let i = 0; i < 3; i++) await report({ lat: at.lat + 0.003, lng: at.lng });
  const page = await visit(t, at, computer);
  await eventually(async () => assert.equal(await marks(page, 'Pin ').count(), ICONS.length));
  const distinct = async (part) => new Set(await marks(page, 'Pin ').locator(`${part} path`).evaluateAll((paths) => paths.map((path) => path.getAttribute('d')))).size;
  assert.deepEqual([await distinct('.icon'), await distinct('.outline')], [ICONS.length, 5]);
  assert.equal((await marks(page, 'Pin ').allTextContents()).join(''), '');
  assert.equal(await marks(page, '3 spots').textContent(), '3');
  await see(sheet(page), 'Alama flood');
  await inspect(page, 'pins');
});

test("the form and the filters offer the server's categories, with their own words and their rough places", async (t) => {
  const at = { lat: 2.2, lng: 31 };
  const page = await visit(t, at);
  await press(page, 'Filters');
  const offered = await page.getByRole('combobox', { name: /^Danger/ }).getByRole('option').allTextContents();
  assert.ok(['Murder', 'Road crash', '<b>Brief</b>'].every((label) => offered.includes(label)));

  await openTab(page, 'Report');
  await press(page, 'Use this place');
  assert.equal(await page.getByRole('radio', { name: 'Murder' }).count(), 0, 'a retired category takes no reports');
  await page.getByLabel('Short title').fill('Followed home');
  await page.getByRole('radio', { name: 'Road crash' }).check();
  await page.getByRole('radio', { name: 'Near miss' }).check();
  await inspect(page, 'form-categories');
  await page.getByRole('radio', { name: 'At night' }).check();
  const rough = page.getByLabel('Show only the rough place');
  for (const [category, forced] of [['Stalking', true], ['Road crash', false], ['Stalking', true]]) {
    await page.getByRole('radio', { name: category }).check();
    assert.deepEqual([await rough.isChecked(), await rough.isDisabled()], [forced, forced]);
  }
  assert.equal(await page.getByText('Near miss').count(), 0);
  await sendAsAPerson(page);
  await see(sheet(page), 'Approximate');
  assert.deepEqual((await spotsAt(at, 1)).map(({ category, severity, rough: isRough }) => [category, severity, isRough]), [['stalking', 1, true]]);
});

test('a faded spot shows only as history, says how old it is, and comes back when it is confirmed', async (t) => {
  const page = await visit(t, { lat: 1, lng: 31 }, { ...phoneOnItsSide, before: (blank) => blank.clock.setSystemTime(Date.now() + 3 * 365 * 86_400_000) });
  await marks(page, 'From today').click();
  await see(sheet(page), 'Well supported. The latest evidence is from less than a day ago.');
  await press(page, 'Back');
  await see(sheet(page), 'From today');
  assert.equal(await page.getByText('From 2012').count() + await marks(page, 'From 2012').count(), 0);

  await press(page, 'Show faded spots too');
  await marks(page, 'From 2012').locator('.inactive').waitFor();
  assert.equal(await page.locator('.map .inactive').count(), 1);
  await sheet(page).getByRole('button', { name: /From 2012.*Faded/ }).click();
  await see(sheet(page), /Faded: the latest evidence is from \d\d years ago/);
  await page.locator('.support').scrollIntoViewIfNeeded();
  await inspect(page, 'faded');
  await press(page, 'Yes 0');
  await see(sheet(page), 'Some support.');
  await press(page, 'Showing history');
  await press(page, 'Clear filters');
  await marks(page, 'From 2012').waitFor();
});

test('a spot that is still dangerous can be confirmed again, after a while', async (t) => {
  const spot = await report({ lat: 2.4, lng: 31, category: 'brief' });
  const page = await visit(t, spot, { path: `/?spot=${spot.id}` });
  await press(page, 'Yes 1');
  await see(page, 'Your answer is recorded');
  await press(page, 'Dismiss');
  await sleep(4400); // This is a tenth of the half-life.
  await press(page, 'Yes 2');
  await see(page, 'Your answer is recorded');
});

test('a resolved spot leaves the map, and confirming it goes to a moderator', async (t) => {
  const spot = await report({ lat: 2.5, lng: 31, title: 'Mended' });
  const page = await visit(t, spot);
  await marks(page, 'Mended').click();
  await see(sheet(page), 'Some support.');
  await moderate(spot, 'resolve');
  await see(sheet(page), 'A moderator marked this danger as over');
  await marks(page, 'Mended').waitFor({ state: 'detached' });
  await press(page, 'Yes 1');
  await see(page, 'a moderator will look at it again');
});

test('a spot whose text is withheld keeps its pin, and says why it has no words', async (t) => {
  const spot = await report({ lat: 2.6, lng: 31, title: 'Names a neighbour', description: hostile });
  for (let i = 0; i < 4; i++) await call('POST', `/api/spots/${spot.id}/vote`, { value: 1 });
  const page = await visit(t, north(spot, 10), { path: `/?spot=${spot.id}` });
  await see(sheet(page), spot.title);
  await marks(page, spot.title).waitFor();
  for (let i = 0; i < 3; i++) await call('POST', `/api/spots/${spot.id}/flag`, { reason: 'names_person' });
  await see(sheet(page), 'hidden until a moderator has read them');
  await marks(page, spot.title).waitFor({ state: 'detached' });
  assert.equal(await marks(page).count(), 1);
  assert.doesNotMatch(await page.locator('body').innerHTML(), /Names a neighbour|onerror/);
  await inspect(page, 'withheld');
});
