import assert from 'node:assert/strict';
import { call, desktop, inspect, newPage, phone, test } from './harness.js';
import { marks, openTab, press, see, sheet, visit } from './visitor.js';

const kampala = { lat: 0.33, lng: 32.58 };

test('a first visit opens where the spots are, labelled as a demo', async (t) => {
  const page = await newPage(t, phone);
  await page.goto('/');
  await see(page, 'Demo: every spot is made up');
  await marks(page).nth(7).waitFor();
  await inspect(page, 'first-visit');
  await openTab(page, 'Insights');
  await see(page, 'Most reported areas');
  assert.equal(await page.getByRole('definition').first().textContent(), String((await call('GET', '/api/stats')).totals.total));
  const height = async () => (await sheet(page).boundingBox()).height;
  const half = await height();
  await press(page, 'Show more of this panel');
  assert.ok(await height() > 1.5 * half);
  await inspect(page, 'demo-insights');
  await press(page, 'Show more of this panel');
  assert.equal(await height(), half);
  await openTab(page, 'Route');
  await sheet(page).locator('form').waitFor();
});

for (const [name, device] of Object.entries({ phone, desktop: { ...desktop, isMobile: false } })) {
  test(`the list grows and leads to a spot on a ${name}`, async (t) => {
    const page = await visit(t, kampala, { ...device, zoom: 13 });
    await openTab(page, 'Spots');
    const rows = sheet(page).getByRole('listitem');
    await rows.first().waitFor();
    await marks(page).first().waitFor();
    assert.equal(await rows.count(), 20);
    await inspect(page, `${name}-list`);
    await page.getByText('Show more').click();
    await rows.nth(20).click();
    await see(page, 'Still dangerous?');
    await marks(page).first().waitFor();
    await inspect(page, `${name}-spot`);
  });
}
