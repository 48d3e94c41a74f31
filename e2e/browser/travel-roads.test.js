// Routes on built-in roads. Main Road is straight, and passes a dense corner and a stabbing. North Road is a little
// longer, with a pothole. South Road is the longest, and its one spot has faded.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { inspect, report, test } from './harness.js';
import { marks, openTab, position, press, see, sheet, visit } from './visitor.js';

const [start, end] = [{ lat: 0.5, lng: 32.499 }, { lat: 0.5, lng: 32.537 }];

async function checkTrip(t, mode) {
  const page = await visit(t, end, { geolocation: position(start) });
  await openTab(page, 'Route');
  await press(page, 'Start from my location');
  await press(page, 'Choose the end on the map');
  await press(page, 'Use this place');
  const modes = page.getByRole('combobox', { name: 'Travelling' });
  assert.equal(await modes.inputValue(), 'motorcycle');
  await modes.selectOption(mode);
  await press(page, 'Check route');
  await page.locator('.route').first().waitFor();
  return page;
}

const choose = (page, kind) => page.locator('.route', { hasText: kind }).click();

test('the safest, a balanced and the quickest route set time against danger', async (t) => {
  const page = await checkTrip(t, 'By car');
  assert.match((await page.locator('.route').allTextContents()).join('|'), /^Safest\d+ minDanger 0\|Balanced\d+ minDanger 3\|Quickest\d+ minDanger 48$/);
  await see(sheet(page), /longer than the quickest, and avoids all reported danger.*No reported spots on the way/);
  await inspect(page, 'three-routes');
  await choose(page, 'Balanced');
  await see(sheet(page), /for 94% less reported danger.*1 spot on the way, of severity 3/);
  await see(sheet(page), 'Deep pothole');
});

test('dense spots are one hotspot, which opens to its spots', async (t) => {
  const page = await checkTrip(t, 'By car');
  await choose(page, 'Quickest');
  await see(sheet(page), '15 spots on the way, the worst of severity 5. It passes 1 hotspot.');
  const rows = await sheet(page).getByRole('listitem').allTextContents();
  assert.match(rows.join('|'), /^Hotspot: .*14 spots, the worst of severity 5after 1.[23] km\|Lone stabbing[^|]*after 2.8 km$/);
  await inspect(page, 'route-hotspot');
  await marks(page, 'Hotspot').click();
  await see(sheet(page), '14 spots lie within 150 m of here');
  await press(sheet(page), 'Back');
  await page.getByRole('button', { name: 'Quickest', pressed: true }).waitFor();
});

test('a route has directions, and downloads as GPX', async (t) => {
  const page = await checkTrip(t, 'By boda');
  await choose(page, 'Balanced');
  await press(page, 'Directions');
  const steps = await sheet(page).getByRole('listitem').allTextContents();
  assert.match(steps.join('|'), /^ASet offMain Road110 m\|↑.*<b>North<\/b> Road4.3 km\|↑.*Main Road110 m\|BArrive/);
  await sheet(page).getByRole('button', { name: 'North' }).click();
  await page.locator('.mark.turn').waitFor();
  await inspect(page, 'directions');
  await press(sheet(page), 'Back');

  const download = page.waitForEvent('download');
  await press(page, 'Download GPX');
  assert.equal((await download).suggestedFilename(), 'routes.gpx');
  const gpx = await readFile(await (await download).path(), 'utf8');
  assert.equal(gpx.match(/<trk>/g).length, 3);
  assert.match(gpx, /Lone stabbing/);
});

test('routes, warnings and insights fit a phone in French', async (t) => {
  const page = await visit(t, end, { geolocation: position(start), locale: 'fr' });
  const open = (tab) => page.locator(`[data-tab=${tab}]`).click();
  await open('route');
  await press(page, 'Partir de ma position');
  await press(page, 'Choisir l’arrivée sur la carte');
  await sheet(page).locator('.primary').click();
  await press(page, 'Vérifier l’itinéraire');
  await choose(page, 'Le plus rapide');
  await see(sheet(page), '15 lieux sur le trajet, le pire de gravité 5. Il passe par 1 point noir.');
  await inspect(page, 'route-french');
  await open('insights');
  await see(sheet(page), 'janvier 2005');
  await inspect(page, 'insights-french');
  await open('warn');
  await page.getByRole('switch').check();
  await page.context().setGeolocation(position({ lat: 0.5, lng: 32.508 }));
  await see(page.getByRole('alert'), /Point noir\s: 14 lieux à moins de 1 km/);
  await inspect(page, 'alarm-french');
});

test('on foot a pothole does not count, and an unconfirmed report counts for less', async (t) => {
  const page = await checkTrip(t, 'On foot');
  assert.match((await page.locator('.route').allTextContents()).join('|'), /^Safest\d+ minDanger 0\|Quickest\d+ minDanger 48$/);

  await report({ lat: 0.5, lng: 32.537, title: 'Seen at the end', severity: 5 });
  await see(sheet(page), 'Seen at the end');
  await see(sheet(page), 'Reports that are old or unconfirmed count for less');
  await see(page.locator('.route').first(), 'Danger 2');
});
