import assert from 'node:assert/strict';
import { call, desktop, hostile, inspect, newPage, phone, report, test } from './harness.js';
import { press, see } from './visitor.js';

test('every operation of the document can be read', async (t) => {
  const page = await newPage(t, desktop);
  await page.goto('/docs');
  await page.getByRole('heading', { name: 'Spotwatch API' }).waitFor();
  await inspect(page, 'docs');
  const { paths } = await call('GET', '/openapi.json');
  const expected = Object.values(paths).flatMap(Object.values).flatMap(({ operationId }) => operationId ?? []);
  const shown = await page.locator('.operation').evaluateAll((cards) => cards.map((card) => (card.open = true) && card.id));
  assert.deepEqual(shown.sort(), expected.sort());
  await page.getByRole('heading', { name: 'Try it' }).nth(expected.length - 1).waitFor();
  assert.doesNotMatch(await page.locator('main').textContent(), /undefined|\[object/);
  await see(page.locator('#vote'), 'vote 3/hour');
});

test('a report can be sent and withdrawn, and errors are shown', async (t) => {
  const page = await newPage(t, { ...phone, failures: /400/ });
  await page.goto('/docs#reportSpot');
  const card = page.locator('#reportSpot');
  const body = card.getByRole('textbox', { name: 'Body' });
  const example = JSON.parse(await body.inputValue());
  await body.fill('{');
  await press(card, 'Send');
  await see(card, 'Status 400');
  await body.fill(JSON.stringify({ ...example, title: hostile }));
  await press(card, 'Send');
  await see(card, 'ratelimit-remaining');
  const { spot, withdraw_token: token } = JSON.parse(await card.locator('pre', { hasText: 'withdraw_token' }).textContent());
  assert.equal(spot.title, hostile);
  await inspect(page, 'docs-trial');

  const withdraw = page.locator('#withdrawSpot');
  await withdraw.getByText('Withdraw your report').click();
  await withdraw.getByRole('textbox', { name: /^id / }).fill(String(spot.id));
  await withdraw.getByLabel('Bearer token').fill(token);
  await press(withdraw, 'Send');
  await see(withdraw, 'Status 204');
});

test('an event stream shows as it arrives, until it is stopped', async (t) => {
  const page = await newPage(t, desktop);
  await page.goto('/docs#streamChanges');
  await press(page, 'Send');
  await see(page, 'Status 200');
  await report({ title: 'Seen in the stream' });
  await see(page, 'Seen in the stream');
  await press(page, 'Stop');
  await page.getByRole('button', { name: 'Stop' }).waitFor({ state: 'detached' });
});
