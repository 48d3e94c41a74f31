import assert from 'node:assert/strict';
import { hostile, inspect, report, test } from './harness.js';
import { marks, press, see, sheet, visit } from './visitor.js';

const far = { lat: 3, lng: 33 };
const box = (page) => page.getByRole('searchbox');

/** Stops the page's clock, and returns a function that lists the searches made so far. */
async function watchSearches(page) {
  await page.clock.pauseAt(Date.now() + 30_000);
  await page.evaluate(() => {
    const realFetch = fetch;
    window.searches = [];
    window.fetch = (url, options) => {
      if (url.pathname === '/api/search') window.searches.push(url.search);
      return realFetch(url, options);
    };
  });
  return () => page.evaluate(() => window.searches);
}

test('spots come as one types, and places after 450 ms', async (t) => {
  await report({ lat: 0.6, lng: 33.5, title: 'Kiwatule flyover', area: hostile });
  await report({ lat: 0.425, lng: 33.2, title: 'Behind the stalls' });
  const page = await visit(t, far, { zoom: 8, before: (blank) => blank.clock.install() });
  const searches = await watchSearches(page);
  await box(page).pressSequentially('kiwatle');
  await page.clock.runFor(449);
  assert.deepEqual(await searches(), ['?q=kiwatle&places=0']);
  await see(page, 'Kiwatule flyover');
  await page.clock.runFor(1);
  assert.deepEqual(await searches(), ['?q=kiwatle&places=0', '?q=kiwatle']);
  await page.clock.resume();
  await see(page, '<b>Jinja</b>');
  await inspect(page, 'search');

  await page.getByRole('button', { name: 'Main Market' }).click();
  await marks(page, 'Behind the stalls').waitFor();
});

test('places wait for Enter where the geocoder forbids more', async (t) => {
  const page = await visit(t, far, {
    async before(blank) {
      await blank.clock.install();
      await blank.route('**/api/region', async (route) => route.fulfill({ json: { ...await (await route.fetch()).json(), places_as_you_type: false } }));
    },
  });
  const searches = await watchSearches(page);
  await box(page).fill('market');
  await page.clock.runFor(5000);
  await see(page, 'Press Enter');
  assert.deepEqual(await searches(), ['?q=market&places=0']);
  await page.keyboard.press('Enter');
  await see(page, 'Main Market');
});

test('a throttled place look-up still shows its spots, which the arrow keys reach', async (t) => {
  await report({ lat: 0.7, lng: 33.5, title: 'Namugongo shrine road' });
  const page = await visit(t, far, { failures: /429/ });
  for (const words of [hostile, 'second look-up', 'namugongo']) {
    await box(page).fill(words);
    const answered = page.waitForResponse((reply) => new URL(reply.url()).searchParams.get('q') === words && !reply.url().includes('places=0'));
    await page.keyboard.press('Enter');
    await answered;
  }
  await page.getByRole('timer').waitFor();
  await see(page, 'Namugongo shrine road');
  await inspect(page, 'search-throttled');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await see(sheet(page), 'Namugongo shrine road');
  await press(page, 'Dismiss');
});
