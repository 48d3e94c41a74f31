import assert from 'node:assert/strict';
import { hostile, inspect, report, test } from './harness.js';
import { marks, openTab, position, press, see, sheet, visit } from './visitor.js';

test('routes are drawn safest first, each with its dangers', async (t) => {
  await report({ lat: 0.43, lng: 33.207, title: hostile, severity: 5 });
  await report({ lat: 0.4305, lng: 33.214, title: 'Unlit bridge', severity: 3 });
  await report({ lat: 0.436, lng: 33.21, title: 'Pickpockets', severity: 1 });
  const page = await visit(t, { lat: 0.43, lng: 33.22 }, { geolocation: position({ lat: 0.43, lng: 33.2 }) });
  await openTab(page, 'Route');
  await press(page, 'Check route');
  await see(page, 'Choose a start and an end');
  await press(page, 'Start from my location');
  await press(page, 'Choose the end on the map');
  await press(page, 'Use this place');
  await inspect(page, 'trip');
  await press(page, 'Check route');

  const cards = page.locator('.route');
  await cards.first().waitFor();
  const [safest, quickest] = await cards.allTextContents();
  assert.match(safest, /9 min.*Lowest risk.*1 spot on the way, risk 1/);
  assert.match(quickest, /7 min.*Quickest.*2 spots on the way, risk 8/);
  assert.equal(await page.locator('path.way').count(), 2);
  assert.equal(await marks(page).count(), 3);
  await see(sheet(page), 'Pickpockets');
  await inspect(page, 'routes');
  await cards.last().click();
  await sheet(page).getByRole('button', { name: hostile }).click();
  await sheet(page).getByRole('heading', { name: hostile }).waitFor();
  await press(page, 'Back');
  await press(page, 'Back');
  assert.equal(await page.locator('path.way').count(), 0);

  await page.getByRole('searchbox', { name: 'From' }).fill('market');
  await page.getByRole('button', { name: 'Main Market' }).click();
  const asked = page.waitForRequest('**/api/route?*');
  await press(page, 'Check route');
  assert.equal(new URL((await asked).url()).searchParams.get('from'), '0.43,33.2');
});

test('the emergency numbers are one tap away', async (t) => {
  const page = await visit(t, { lat: 3, lng: 33 });
  await press(page, 'SOS');
  assert.deepEqual(await page.getByRole('dialog').getByRole('link').evaluateAll((links) => links.map((link) => link.href)), ['tel:999', 'tel:112']);
  await inspect(page, 'emergency');
});
