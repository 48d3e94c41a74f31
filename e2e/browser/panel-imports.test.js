// The panel on a server with three old imported spots, from two sources.

import assert from 'node:assert/strict';
import { inspect, phone, test } from './harness.js';
import { admin, card, cardCount, open, press, read } from './panel-helpers.js';

test('old spots are listed by their import, and the grave ones are renewed or resolved before they fade', async (t) => {
  const { spots } = await admin('GET', '/spots');
  const [killing, stabbing] = ['Old killing', 'Old stabbing'].map((title) => spots.find((spot) => spot.title === title));
  const page = await open(t, phone, 'all');
  await cardCount(page, 3);
  await card(page, killing).getByRole('link', { name: 'Imported from Police & press' }).click();
  await page.getByText('Spots imported from “Police & press”').waitFor();
  await cardCount(page, 2);

  await page.getByRole('link', { name: 'Queues' }).click();
  await page.getByRole('link', { name: 'Stale 2' }).click();
  await card(page, killing).getByText('Support is 6%').waitFor();
  await inspect(page, 'panel-stale');
  await press(card(page, stabbing), 'Resolve');
  await press(card(page, killing), 'Still dangerous');
  await page.getByRole('link', { name: 'Stale 0' }).waitFor();
  assert.equal((await read(stabbing)).active, false);
  assert.equal((await read(killing)).support, 1);
});
