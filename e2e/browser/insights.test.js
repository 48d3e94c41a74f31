// The server holds the spots of insights.csv: three junctions in Kampala, from December 2020 to March 2021.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { desktop, eventually, inspect, report, test } from './harness.js';
import { marks, openTab, press, record, see, sheet, visit } from './visitor.js';

const kampala = { lat: 0.315, lng: 32.585 };

const part = (page, name) => sheet(page).getByRole('group', { name, exact: true });

const rowsOf = (page, name) => part(page, name).locator('tbody tr').evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(' ')));

async function csvOf(page, name) {
  const download = page.waitForEvent('download');
  await press(part(page, name), `CSV: ${name}`);
  return readFile(await (await download).path(), 'utf8');
}

async function openInsights(t, options) {
  const page = await visit(t, kampala, { zoom: 14, ...options });
  await openTab(page, 'Insights');
  await part(page, 'Hotspots').waitFor();
  return page;
}

const expectTotal = (page, total) => eventually(async () => assert.equal(await page.getByRole('definition').first().textContent(), String(total)));

test('insights load on demand, rank the hotspots on the map, and lead to their spots', async (t) => {
  let files;
  const page = await visit(t, kampala, { before: (blank) => { files = record(blank, '/static/'); } });
  assert.deepEqual(files.map((request) => request.url()).filter((url) => /insights|route|warn/.test(url)), []);
  await openTab(page, 'Insights');
  await expectTotal(page, 9);
  const ranked = await part(page, 'Hotspots').getByRole('listitem').allTextContents();
  assert.match(ranked.join('|'), /^1.*5 spots, the worst of severity 5.*\|2.*3 spots, the worst of severity 3.*\|3.*1 spot, of severity 2/);
  assert.match(ranked[0], /Rising$/);
  assert.equal(await marks(page, /^Hotspot \d/).count(), 3);
  await see(sheet(page), 'This ranking is of the past');
  await inspect(page, 'insights');

  await marks(page, 'Hotspot 1').click();
  await see(sheet(page), '5 spots lie within 150 m of here');
  assert.match(await sheet(page).getByRole('listitem').first().textContent(), /The gravest/);
  await inspect(page, 'hotspot');
  await press(page, 'Back');
  await openTab(page, 'Spots');
  assert.equal(await marks(page, /^Hotspot \d/).count(), 0);
});

test('each chart has its table and a CSV, in which text stays text', async (t) => {
  const page = await openInsights(t);
  await part(page, 'By month').getByText('Show as a table').click();
  assert.deepEqual(await rowsOf(page, 'By month'), ['December 2020 1', 'January 2021 0', 'February 2021 3', 'March 2021 5']);
  await see(part(page, 'By month'), 'The most was 5, in March 2021');
  assert.deepEqual(await rowsOf(page, 'By day of the week'), ['Monday 5', 'Tuesday 1', 'Wednesday 1', 'Thursday 0', 'Friday 0', 'Saturday 0', 'Sunday 2']);
  assert.deepEqual(await rowsOf(page, 'By kind of danger'), ['Robbery 7', 'Stabbing 2']);
  assert.deepEqual(await rowsOf(page, 'Most reported areas'), ['Clock Tower 5', '=1+1 "<b>x</b>" 3', 'Ntinda 1']);
  await inspect(page, 'charts');

  assert.equal(await csvOf(page, 'By month'),
    '\uFEFF"Month","Spots","Robbery","Stabbing"\r\n"2020-12",1,1,0\r\n"2021-01",0,0,0\r\n"2021-02",3,3,0\r\n"2021-03",5,3,2\r\n');
  assert.match(await csvOf(page, 'By day of the week'), /"monday",5,/);
  assert.match(await csvOf(page, 'By kind of danger'), /"Stabbing",2\r\n$/);
  assert.match(await csvOf(page, 'Most reported areas'), /\r\n"'=1\+1 ""<b>x<\/b>""",3\r\n/);
  assert.match(await csvOf(page, 'Hotspots'), /\r\n1,".*",5,[\d.]+,5,0\.31\d*,32\.58\d*\r\n/);
});

test('insights follow the filters and the chosen area, and offer another try', async (t) => {
  const page = await openInsights(t, { failures: /ERR_FAILED/ });
  await press(page, 'Change filters');
  await page.getByRole('combobox', { name: 'Danger' }).selectOption('stabbing');
  await press(page, 'Done');
  await expectTotal(page, 2);
  await see(sheet(page), /Filtered by: .*Stabbing/);
  assert.deepEqual(await rowsOf(page, 'By kind of danger'), ['Stabbing 2']);

  await press(page, 'Change filters');
  await press(page, 'Clear filters');
  await page.locator('[name=incident_to]').fill('2021-02-28');
  await press(page, 'Done');
  await expectTotal(page, 4);

  await marks(page, 'Hotspot 1').click();
  await see(sheet(page), '2 spots lie within');
  await press(page, 'Back');
  await page.locator('.map').focus();
  await page.route('**/api/trends?*', (route) => route.abort(), { times: 1 });
  await press(page, 'Area in view');
  await see(sheet(page), 'No connection');
  const asked = page.waitForRequest('**/api/stats?*');
  await press(page, 'Try again');
  assert.ok(new URL((await asked).url()).searchParams.has('bbox'));
  await expectTotal(page, 4);
});

test('the report sets any month and area beside the month before, and prints alone', async (t) => {
  const page = await openInsights(t, { ...desktop, isMobile: false });
  await press(page, 'Change filters');
  await page.locator('[name=incident_from]').fill('2021-03-10'); // The report's own months take its place.
  await press(page, 'Done');
  await expectTotal(page, 3);
  await press(page, 'Monthly report to print');
  await see(sheet(page), 'Uganda: March 2021');
  await see(sheet(page), 'There were 5 spots in March 2021, against 3 in February 2021. That is 67% more.');
  assert.deepEqual(await rowsOf(page, 'By kind of danger'), ['Robbery 3 3 0', 'Stabbing 2 0 +2']);
  assert.match((await rowsOf(page, 'Hotspots in March 2021')).join('|'), /^1\. .* 3 5\|2\. .* 2 3$/);
  assert.match(await csvOf(page, 'By kind of danger'), /"Stabbing",2,0,2\r\n$/);
  await inspect(page, 'report-desktop');

  await page.emulateMedia({ media: 'print' });
  for (const hidden of [page.getByRole('navigation'), page.getByRole('button', { name: 'SOS' }), page.getByRole('button', { name: 'Print' })]) {
    assert.equal(await hidden.count(), 0);
  }
  assert.equal(await marks(page, /^Hotspot \d/).count(), 2);
  assert.ok(await sheet(page).evaluate((element) => element.scrollHeight <= element.clientHeight), 'nothing is cut off');
  const pdf = await page.pdf({ format: 'A4', margin: { top: '1cm', right: '1cm', bottom: '1cm', left: '1cm' }, path: process.env.SCREENSHOTS && join(process.env.SCREENSHOTS, 'report.pdf') });
  assert.ok(pdf.toString('latin1').match(/\/Type \/Page\b/g).length <= 2);
  await page.emulateMedia({ media: null });

  await page.setViewportSize({ width: 360, height: 720 });
  await page.getByRole('combobox', { name: 'Month' }).selectOption('January');
  await see(sheet(page), 'There were 0 spots in January 2021, against 1 in December 2020');
  await page.getByRole('searchbox', { name: 'Or search for a place' }).fill('The gravest');
  await sheet(page).getByRole('button', { name: 'The gravest' }).click();
  await see(sheet(page), 'Around The gravest: January 2021');
  await see(sheet(page), 'against 0 in December 2020');
  await inspect(page, 'report');
});

// This comes last, as it adds a spot.
test('a fresh spot outranks faded ones, until history is asked for', async (t) => {
  await report({ lat: 0.33, lng: 32.6, title: 'Last night', area: 'Bukoto' });
  const page = await openInsights(t);
  await see(sheet(page), 'Faded spots are left out');
  assert.equal(await marks(page, /^Hotspot \d/).count(), 1);
  await press(page, 'Change filters');
  await page.getByRole('checkbox').check();
  await marks(page, 'Hotspot 4').waitFor();
  await press(page, 'Done');
  await part(page, 'By year').scrollIntoViewIfNeeded();
  assert.deepEqual((await rowsOf(page, 'By year')).slice(0, 3), ['2020 1', '2021 8', '2022 0']);
});
