// What a choice of language reaches: the API's messages, the offline page, and the screens that load on demand.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { eventually, inspect, report, test } from './harness.js';
import { cuttableLink } from './link.js';
import { assertInSight, openTab, see, sheet, visit } from './visitor.js';

const words = (folder, code, name) => JSON.parse(readFileSync(`${folder}/${code}/${name}.json`));

const workerOf = (page) => page.evaluate(() => navigator.serviceWorker.controller?.scriptURL ?? '');

test('an English phone that chooses Swahili gets the server’s messages in it, and opens offline in it', async (t) => {
  const { baseURL, setOffline } = await cuttableLink(t);
  const page = await visit(t, { lat: 0.5, lng: 32 }, { baseURL, locale: 'en-US', serviceWorkers: 'allow', failures: /net::ERR_/ });
  const text = words('../locales', 'sw', 'map');
  await eventually(async () => assert.match(await workerOf(page), /\.en\//));
  await openTab(page, 'Spots');
  await page.locator('select.language').selectOption('sw');
  await see(page.getByRole('navigation'), text.tabs.route);

  const reply = page.waitForResponse(/\/api\/search\?(?!.*places=0)/);
  await page.getByLabel(text.search.label).fill('51.5, -0.12');
  await page.keyboard.press('Enter');
  assert.equal((await (await reply).json()).error, 'Sehemu hiyo iko nje ya Uganda.');

  await eventually(async () => assert.match(await workerOf(page), /\.sw\//));
  await setOffline(page, true);
  await page.reload();
  await see(page.getByRole('navigation'), text.tabs.route);
});

for (const [code, folder] of [['sw', '../locales'], ['ar', process.env.LOCALES_DIR]]) {
  test(`the screens that load on demand fit 360 px in ${code}`, async (t) => {
    const text = words(folder, code, 'map');
    const page = await visit(t, await report({ lat: 1, lng: 32 }), { locale: code });
    for (const tab of await page.getByRole('navigation').getByRole('button').all()) await assertInSight(tab);
    for (const screen of ['route', 'warn', 'insights']) {
      await openTab(page, text.tabs[screen]);
      await see(sheet(page), words(folder, code, screen).title);
      await sheet(page).getByText(text.loading).first().waitFor({ state: 'detached' });
      assert.doesNotMatch(await page.locator('body').textContent(), /undefined|\{\{|=>/);
      await inspect(page, `${screen}-${code}`);
    }
  });
}
