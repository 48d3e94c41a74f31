// The map page in other languages. "ar" is made up by the test: longer than English, and from right to left.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { call, eventually, inspect, phone, phoneOnItsSide, report, test } from './harness.js';
import { assertInSight, marks, openTab, press, see, sheet, visit } from './visitor.js';

const words = (folder, code, name) => JSON.parse(readFileSync(`${folder}/${code}/${name}.json`));

for (const [i, [code, folder, device]] of [['sw', '../locales', phone], ['fr', '../locales', phoneOnItsSide], ['ar', process.env.LOCALES_DIR, phone]].entries()) {
  test(`a spot, the list and the form fit the screen in ${code}`, async (t) => {
    const [text, spotWords] = ['map', 'spot'].map((name) => words(folder, code, name));
    const spot = await report({ lat: 1 + i, lng: 32 });
    const page = await visit(t, spot, { ...device, locale: code });
    assert.equal(await page.locator('html').getAttribute('dir'), code === 'ar' ? 'rtl' : 'ltr');
    await marks(page, spot.title).click();
    for (const label of [spotWords.confirm, spotWords.deny]) await assertInSight(sheet(page).getByRole('button', { name: new RegExp(`^${label} `) }));
    await inspect(page, `spot-${code}`);
    await openTab(page, text.tabs.spots);
    await see(sheet(page), spot.title);
    await assertInSight(page.locator('select.language'));
    await inspect(page, `list-${code}`);
    await openTab(page, text.tabs.report);
    await press(page, text.pin.confirm);
    await press(page, text.report.different);
    await press(page, text.report.send);
    await see(page, text.report.problems.tooShort.replace('{{.min}}', 3));
    await inspect(page, `form-${code}`);
    assert.doesNotMatch(await page.locator('body').textContent(), /undefined|\{\{/);
  });
}

test('the switcher changes the language, keeps the filters, and is remembered', async (t) => {
  const page = await visit(t, { lat: 0.5, lng: 32 }, { path: '/?when=night' });
  await openTab(page, 'Spots');
  await page.locator('select.language').selectOption('sw');
  await see(page, 'Vichujio vinaficha');
  await page.goto('/');
  await see(page.getByRole('navigation'), 'Maeneo');
});

test('a withheld title is in the page’s language on the map, in lists and on the spot', async (t) => {
  const text = words('../locales', 'sw', 'map');
  const spot = await report({ lat: 3.5, lng: 33 });
  for (let i = 0; i < 4; i++) await call('POST', `/api/spots/${spot.id}/vote`, { value: 1 });
  for (let i = 0; i < 3; i++) await call('POST', `/api/spots/${spot.id}/flag`, { reason: 'names_person' });
  await eventually(async () => assert.equal((await call('GET', '/api/search?q=3.5,33.0')).places[0].nearby[0].withheld, true));
  const page = await visit(t, spot, { locale: 'sw' });
  await marks(page, text.withheld).click();
  await sheet(page).getByRole('heading', { name: text.withheld }).waitFor();
  await openTab(page, text.tabs.spots);
  await see(sheet(page).getByRole('listitem'), text.withheld);
});
