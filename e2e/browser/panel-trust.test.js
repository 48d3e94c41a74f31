// Surges, ageing evidence, withheld text and the operator's own categories, in the panel.

import assert from 'node:assert/strict';
import { call, eventually, hostile, inspect, phone, test } from './harness.js';
import {
  admin, assertFits, becomes, buttonIn, card, dialog, flag, open, press, publish, read, settled, useScreen,
} from './panel-helpers.js';

const from = (address) => ({ 'X-Forwarded-For': address });
const stored = async (id) => (await admin('GET', '/categories')).categories.find((category) => category.id === id);

test('a new report is kept, marked as over, and reopened when someone confirms it', async (t) => {
  const spot = await publish({ title: 'Snatching at the stage', rough: true });
  const page = await open(t, phone, 'new');
  await card(page, spot).getByText(/Support is 40%\. It fades on/).waitFor();
  await card(page, spot).getByText('Rough position').waitFor();
  await page.getByRole('link', { name: 'New 1' }).waitFor();
  await inspect(page, 'panel-new');
  await press(page, 'Keep');
  await page.getByRole('link', { name: 'New 0' }).waitFor();

  await flag(spot, 'resolved', 'There are lights now');
  await page.getByRole('link', { name: 'Flagged' }).click();
  await press(card(page, spot), 'Resolve');
  await becomes(spot, 'active', false);

  await call('POST', `/api/spots/${spot.id}/vote`, { value: 1 });
  await page.getByRole('link', { name: 'Flagged' }).click();
  await card(page, spot).getByText('Confirmed after it was over').waitFor();
  await card(page, spot).getByText('marked this danger as over').waitFor();
  await press(page, 'Dangerous again');
  await becomes(spot, 'active', true);
});

test('withheld text is shown to the moderator, who edits it before it is public again', async (t) => {
  const spot = await publish({ title: 'Okello robs people here' });
  for (let i = 0; i < 3; i++) await call('POST', `/api/spots/${spot.id}/vote`, { value: 1 });
  for (let i = 0; i < 3; i++) await flag(spot, 'names_person');
  const page = await open(t, phone, 'flagged');
  await card(page, spot).getByRole('heading', { name: spot.title }).waitFor();
  await card(page, spot).getByText('Flags keep this text from the public').waitFor();
  await inspect(page, 'panel-withheld');
  await press(page, 'Edit');
  await page.getByLabel('Title', { exact: true }).fill('Robberies here');
  await press(page, 'Save');
  await card(page, spot).getByText('Robberies here').waitFor();
  await press(page, 'Keep');
  await eventually(async () => assert.equal((await call('GET', `/api/spots/${spot.id}`)).spot.title, 'Robberies here'));
});

test('someone who only flags is found and rejected, and the spots stay', async (t) => {
  const spots = [await publish(), await publish()];
  for (const { id } of spots) await call('POST', `/api/spots/${id}/flag`, { reason: 'inaccurate' }, from('192.0.2.9'));
  await call('POST', `/api/spots/${spots[0].id}/vote`, { value: 1 });
  const { reporter } = (await read(spots[0])).flags[0];
  const page = await open(t, phone, 'flagged');
  await card(page, spots[1]).getByText(`Person ${reporter.slice(0, 6)}`).waitFor();
  await press(card(page, spots[0]), 'Who voted or flagged');
  await dialog(page).getByText('Confirmed').waitFor();
  await inspect(page, 'panel-sources');
  await press(dialog(page).getByRole('listitem').filter({ hasText: 'Flagged' }), 'Reject source');
  await page.getByText('takes back 0 reports, 0 votes and 2 flags').waitFor();
  await press(page, 'Reject source');
  await page.getByText('Nothing is flagged').waitFor();
  for (const spot of spots) assert.equal((await read(spot)).moderation, 'approved');
});

test('an admin loads a preset and edits categories, and keeps a colleague’s changes', async (t) => {
  const original = (await admin('GET', '/categories')).categories;
  await publish({ category: 'robbery' });
  const page = await open(t, phone, 'categories', { failures: /400/ });
  t.after(() => admin('PUT', '/categories', { categories: original }));
  const row = (name) => page.getByRole('listitem').filter({ has: page.getByRole('heading', { name, exact: true }) });
  await press(page, 'Use presets');
  await page.getByLabel('Road safety').check();
  await page.getByLabel('Replace the current categories').check();
  await page.getByText(/will be removed.*Murder/).waitFor();
  await inspect(page, 'panel-presets');
  await press(page, 'Save');
  await row('Robbery').getByText('Retired').waitFor();
  assert.equal(await row('Murder').count(), 0);
  await inspect(page, 'panel-categories');

  await press(page, 'Add a category');
  await page.getByLabel(/^Id/).fill('open_drain');
  await page.getByLabel('Name').fill(hostile.slice(0, 40));
  await page.getByLabel('Another language’s code').fill('sw');
  await press(dialog(page), 'Add');
  await page.getByLabel('Name').last().fill('Mtaro wazi');
  await page.getByLabel('Icon').selectOption('pothole');
  await page.getByLabel('Half-life in days').fill('');
  await page.getByLabel('Radius in metres').fill('5');
  await page.getByLabel('By car').uncheck();
  await page.getByLabel('Place in the list').fill('1');
  await press(page, 'Save');
  await page.getByText(/^Radius in metres must be from 10/).waitFor();
  assert.equal(await page.getByLabel('Radius in metres').getAttribute('aria-invalid'), 'true');
  await page.getByLabel('Radius in metres').fill('20');
  await inspect(page, 'panel-category');
  await press(page, 'Save');
  await row(hostile.slice(0, 40)).getByText('Never fades').waitFor();
  await eventually(async () => assert.ok((await call('GET', '/api/region')).categories.includes('open_drain')));
  const { severities, ...added } = (await call('GET', '/api/region')).category_details[0];
  assert.deepEqual(added, {
    id: 'open_drain', label: { en: hostile.slice(0, 40), sw: 'Mtaro wazi' }, icon: 'pothole', half_life_days: null, radius_m: 20,
    modes: ['motorcycle', 'bicycle', 'foot'], rough: false, retired: false,
  });

  await press(row(hostile.slice(0, 40)), 'Edit');
  await page.getByLabel('Name').first().fill('Open drain');
  const theirs = (await admin('GET', '/categories')).categories;
  Object.assign(theirs[0], { radius_m: 40, label: { ...theirs[0].label, lg: 'Omwala' } });
  theirs[1].radius_m = 99;
  await admin('PUT', '/categories', { categories: theirs });
  await press(page, 'Save');
  await page.getByText('changed while you were editing').waitFor();
  await press(page, 'Save');
  await row('Open drain').getByText('Radius of 40 m').waitFor();
  assert.deepEqual(await stored('open_drain'), { ...theirs[0], label: { en: 'Open drain', sw: 'Mtaro wazi', lg: 'Omwala' }, severities });
  assert.equal((await stored(theirs[1].id)).radius_m, 99);

  const spot = await publish({ category: 'open_drain' });
  await page.getByRole('link', { name: 'All spots' }).click();
  await card(page, spot).getByText('Open drain').waitFor();
  await page.goto('/admin#/log');
  await page.getByRole('listitem').filter({ hasText: 'Categories changed' }).first().getByText('Open drain').waitFor();
});

test('a surge of flags is rejected and undone, even when the browser sends the request twice', async (t) => {
  const spots = await Promise.all(Array.from({ length: 10 }, () => publish()));
  for (const { id } of spots) {
    await Promise.all([1, 2, 3].map((sender) => call('POST', `/api/spots/${id}/flag`, { reason: 'inaccurate' }, from(`203.0.113.${sender}`))));
  }
  const lengths = async () => {
    const { pending, flagged } = (await admin('GET', '/overview')).queues;
    return { pending, flagged };
  };
  const before = await lengths();
  const page = await open(t, phone, 'surges');
  await page.route('**/reject', async (route) => route.fulfill({ response: await route.fetch().then(() => route.fetch()) }), { times: 1 });
  await press(page, 'Reject 3 networks');
  await page.getByText('Surge rejected: 0 reports, 0 votes and 30 flags').waitFor();
  assert.deepEqual(await lengths(), { pending: 0, flagged: 0 });
  await press(page, 'Undo');
  await eventually(async () => assert.deepEqual(await lengths(), before));
  for (const { id } of (await admin('GET', '/surges')).surges) await admin('POST', `/surges/${id}/dismiss`);
});

test('a flood from ten addresses is cleared in two taps, honest reports stay, and it can be undone', async (t) => {
  const honest = [await publish({ title: 'An honest report' })];
  for (let round = 0; round < 25; round++) {
    await Promise.all(Array.from({ length: 10 }, (_, sender) => call('POST', '/api/spots', {
      title: `Cheap loans ${round}`, lat: 1 + round / 20, lng: 31 + sender / 10, category: 'other', severity: 5, time_of_day: 'any',
    }, { ...from(`198.51.100.${sender + 1}`), 'X-Device-Id': `flooding-phone-${sender}-${round}` })));
    if (round % 10 === 0) honest.push(await publish({ title: 'An honest report' }));
  }
  const onTheMap = async () => (await call('GET', '/api/spots')).spots.map(({ id }) => id).sort((a, b) => a - b);
  const waiting = async () => (await admin('GET', '/overview')).queues.pending;
  const state = async () => [await onTheMap(), await waiting()];
  const before = await eventually(async () => {
    const [ids, pending] = await state();
    assert.equal(ids.length + pending, 250 + honest.length);
    return [ids, pending];
  });

  const page = await open(t, phone, 'flagged');
  await page.evaluate(() => {
    window.taps = 0;
    addEventListener('pointerdown', () => window.taps++, true);
  });
  const banner = page.getByRole('link', { name: 'There is 1 surge' });
  await banner.waitFor();
  await page.getByText('Nothing is flagged').waitFor();
  assert.ok(await page.getByText('All clear').isHidden());
  await inspect(page, 'panel-surge-banner');
  await banner.tap();
  const reject = buttonIn(page, 'Reject 10 networks');
  await reject.waitFor();
  await inspect(page, 'panel-surge');
  const { y, height } = await reject.boundingBox();
  assert.ok(y + height < phone.viewport.height, 'the button is in reach without scrolling');
  await settled(page);
  await reject.tap();
  await page.getByText('Surge rejected: 250 reports').waitFor();
  assert.equal(await page.evaluate(() => window.taps), 2);
  await eventually(async () => assert.deepEqual(await state(), [honest.map(({ id }) => id), 0]));

  await press(page, 'Undo');
  await reject.waitFor();
  await eventually(async () => assert.deepEqual(await state(), before));

  await useScreen(page, 320, 32);
  await assertFits(page, 'surge');
  await press(page, 'Leave it all');
  await page.getByText('still wait in Pending').waitFor();
  await page.getByText('All clear').waitFor();
});
