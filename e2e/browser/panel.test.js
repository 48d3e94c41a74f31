// Everyday work in the moderators' panel.

import assert from 'node:assert/strict';
import { call, desktop, hostile, inspect, newPage, phone, report, test } from './harness.js';
import { act, admin, becomes, card, cardCount, dialog, flag, hold, open, password, press, publish, read, settled } from './panel-helpers.js';

for (const [name, device] of Object.entries({ phone, desktop })) {
  test(`${name}: a card shows text, flags, map and duplicates, and one tap settles it`, async (t) => {
    const original = await publish({ title: 'Phone snatching near the market gate' });
    const junk = await hold({ title: hostile, area: hostile, description: hostile, source_url: 'https://example.org/"><b>' });
    const spot = await report({
      title: 'Boda riders grab phones at Kalerwe', area: 'Kalerwe', severity: 4, lat: original.lat + 0.0003, lng: original.lng + 0.0006,
      description: 'Two riders wait by the roundabout after dark and follow people who leave the taxi stage.',
    });
    await flag(spot, 'duplicate', 'Same as the one at the gate');
    await flag(spot, 'inaccurate');
    await flag(spot, 'resolved', 'There are lights now');

    const page = await open(t, device, 'pending');
    await card(page, spot).locator('.leaflet-tile-loaded').first().waitFor();
    for (const words of ['Hidden by flags', 'Two riders wait', 'There are lights now', original.title]) {
      await card(page, spot).getByText(words).waitFor();
    }
    await page.getByRole('link', { name: 'Pending 2' }).waitFor();
    assert.equal(await card(page, junk).getByRole('heading').innerText(), hostile);
    await inspect(page, `panel-${name}-queue`);

    await press(card(page, spot), 'Approve');
    await becomes(spot, 'moderation', 'approved');
    await cardCount(page, 1);
    if (device === phone) await inspect(page, 'panel-approved');
    await press(card(page, junk), 'Reject');
    await page.getByText('All clear').waitFor();
    await page.getByText(`Rejected: ${hostile}`).waitFor();
    await press(page, 'Undo');
    await card(page, junk).waitFor();
    await page.getByText('All clear').waitFor({ state: 'hidden' });
    await becomes(junk, 'moderation', 'pending');
  });

  test(`${name}: an edit shows in the log, and is reverted there`, async (t) => {
    const spot = await publish({ title: 'Okello robs people here', description: 'By the bridge.' });
    await flag(spot, 'names_person', hostile);
    const page = await open(t, device, 'flagged', { failures: /400/ });
    await press(card(page, spot), 'Edit');
    await page.getByLabel('Title', { exact: true }).fill('No');
    await press(page, 'Save');
    await dialog(page).getByRole('alert').getByText('title').waitFor();
    await page.getByLabel('Title', { exact: true }).fill('Robberies at the bridge');
    if (device === phone) await inspect(page, 'panel-edit'); // A dialog is the same on a wide screen.
    await page.getByLabel('Note for the log').fill(hostile);
    await dialog(page).locator('.leaflet-container').click({ position: { x: 200, y: 30 } });
    await press(page, 'Save');
    await card(page, spot).getByText('Robberies at the bridge').waitFor();
    const { lat } = await read(spot);
    assert.ok(lat > spot.lat && lat < spot.lat + 0.01, `the pin moved to ${lat}`);

    await press(card(page, spot), 'More');
    if (device === phone) await inspect(page, 'panel-menu');
    await page.getByRole('link', { name: 'History' }).click();
    await page.getByText('Okello robs people here').waitFor();
    await page.getByText(hostile).waitFor();
    await inspect(page, `panel-${name}-log`);
    await press(page, 'Revert');
    await becomes(spot, 'title', spot.title);
  });
}

test('Select all takes the whole queue, and names the spots that it and its undo left alone', async (t) => {
  const [oldest, ...others] = [await hold({ title: 'The oldest' }), ...await Promise.all(Array.from({ length: 51 }, () => hold()))];
  const newest = others.reduce((a, b) => (a.id > b.id ? a : b));
  const page = await open(t, phone, 'pending');
  await cardCount(page, 50);
  assert.ok(await page.locator('.leaflet-container').count() < 5, 'only the maps in view are drawn');
  await admin('PATCH', `/spots/${newest.id}`, { title: 'Retitled' });
  await press(page, 'Select all');
  await page.getByText('52 selected').waitFor();
  await press(page.getByRole('region', { name: 'Selected spots' }), 'Approve');
  await page.getByText('Approved: 51 spots').waitFor();
  await page.getByRole('alert').getByRole('link', { name: `#${newest.id} ${newest.title}` }).waitFor();
  await cardCount(page, 1);
  await inspect(page, 'panel-skipped');

  await act(oldest, 'verify');
  await page.keyboard.press('u');
  await page.getByRole('alert').getByRole('link', { name: `#${oldest.id} The oldest` }).waitFor();
  await press(page, 'Show more');
  await cardCount(page, 51);
});

test('the keyboard clears a queue without waiting for the server', async (t) => {
  const [fourth, third, second, first] = [await hold(), await hold(), await hold(), await hold()];
  const page = await open(t, desktop, 'pending');
  await cardCount(page, 4);
  await page.keyboard.press('?');
  await inspect(page, 'panel-keys');
  await settled(page);
  await page.keyboard.press('Escape');
  await page.locator('dialog').waitFor({ state: 'detached' });

  let letThrough;
  const slowLink = new Promise((resolve) => { letThrough = resolve; });
  await page.route('**/moderate', (route) => slowLink.then(() => route.continue()));
  await page.keyboard.type('jar');
  await cardCount(page, 2);
  await page.keyboard.press('u');
  letThrough();
  await card(page, second).waitFor();
  await becomes(first, 'moderation', 'approved');

  await page.keyboard.type('jxjx');
  await inspect(page, 'panel-desktop-selection');
  await page.keyboard.press('v');
  await becomes(third, 'moderator_verified', true);
  await becomes(fourth, 'moderator_verified', true);
  await becomes(second, 'moderation', 'pending');
});

test('a colleague who got there first is not overridden', async (t) => {
  const [edited, erased, rejected] = [await hold(), await hold(), await hold()];
  const page = await open(t, phone, 'pending', { failures: /40[49]/ });
  await cardCount(page, 3);
  await admin('POST', `/spots/${rejected.id}/moderate`, { action: 'reject' });
  await admin('DELETE', `/spots/${erased.id}`);

  await press(card(page, rejected), 'Approve');
  await card(page, rejected).getByText('changed while you were looking').waitFor();
  await cardCount(page, 3);
  await card(page, erased).getByRole('checkbox').check();
  await card(page, rejected).scrollIntoViewIfNeeded();
  await inspect(page, 'panel-conflict');
  await press(page, 'Clear the selection');
  await press(card(page, rejected), 'Skip it');
  await becomes(rejected, 'moderation', 'rejected');
  await press(card(page, erased), 'Approve');
  await page.getByText('erased or withdrawn').waitFor();

  await press(card(page, edited), 'Edit');
  await page.getByLabel('Title', { exact: true }).fill('My title');
  await admin('PATCH', `/spots/${edited.id}`, { area: 'Their area' });
  await press(page, 'Save');
  await page.getByText('while you were editing').waitFor();
  assert.equal(await page.getByLabel('Area').inputValue(), 'Their area');
  await press(page, 'Save');
  await becomes(edited, 'title', 'My title');
});

test('a lost connection loses no spot', async (t) => {
  const spot = await hold();
  const page = await open(t, phone, 'pending', { failures: /ERR_INTERNET_DISCONNECTED/ });
  await card(page, spot).waitFor();
  await page.context().setOffline(true);
  await press(card(page, spot), 'Approve');
  await card(page, spot).getByText('No connection').waitFor();
  await page.getByRole('link', { name: 'All spots' }).click();
  await page.getByRole('button', { name: 'Try again' }).waitFor();
  await inspect(page, 'panel-offline');
  await page.context().setOffline(false);
  await press(page, 'Try again');
  await card(page, spot).waitFor();
});

test('spots are found, merged, rejected by source and erased', async (t) => {
  const kept = await publish({ title: 'Nansana stage' });
  const copy = await report({ title: 'Nansana again', lat: kept.lat + 0.0002 });
  const vandal = { 'X-Forwarded-For': '192.0.2.7' };
  const spam = [];
  for (const lat of [2, 3]) {
    const fields = { title: 'Cheap loans', lat, lng: 32.5, category: 'other', severity: 1, time_of_day: 'any' };
    spam.push((await call('POST', '/api/spots', fields, vandal)).spot);
  }
  const page = await open(t, phone, 'all');
  await press(card(page, spam[1]), 'More');
  await press(page, 'Reject source');
  await page.getByText('takes back 2 reports').waitFor();
  await inspect(page, 'panel-sweep');
  await becomes(spam[0], 'moderation', 'approved');
  await press(page, 'Reject source');
  await card(page, spam[0]).getByText('Rejected').waitFor();

  await page.getByRole('searchbox').fill('nansana');
  await page.keyboard.press('Enter');
  await cardCount(page, 2);
  await press(card(page, copy), 'Merge');
  await press(dialog(page), 'Merge');
  await card(page, kept).getByText('2 confirmed').waitFor();
  await cardCount(page, 1);
  await inspect(page, 'panel-all');

  await press(card(page, kept), 'More');
  await press(page, 'Erase');
  await press(page.getByRole('dialog', { name: 'for good' }), 'Erase');
  await page.getByText('No spots found').waitFor();
  await assert.rejects(read(kept), /404/);
});

test('an admin manages the settings and the team, which a moderator cannot see', async (t) => {
  const page = await open(t, phone, 'settings');
  await page.getByLabel('Flags that hide a spot').fill('5');
  await inspect(page, 'panel-settings');
  await press(page, 'Save');
  await page.getByText('Saved').waitFor();
  assert.equal((await admin('GET', '/settings')).autoHideThreshold, 5);

  await page.goto('/admin#/team');
  await press(page, 'Add someone');
  await page.getByLabel('E-mail address').fill('okello@example.org');
  await page.getByLabel('Password').fill(password);
  await press(page, 'Save');
  const member = page.getByRole('listitem').filter({ hasText: 'okello@example.org' });
  await member.waitFor();
  await inspect(page, 'panel-team');

  const phoneInALoop = { 'X-Forwarded-For': '192.0.2.8' };
  await Promise.allSettled(Array.from({ length: 12 }, () => call('POST', '/api/spots', {}, phoneInALoop)));
  const theirs = await newPage(t, { ...phone, failures: /401/ });
  await theirs.goto('/admin#/more');
  await theirs.getByLabel('E-mail address').fill('okello@example.org');
  await theirs.getByLabel('Password').fill(password);
  await press(theirs, 'Sign in');
  await theirs.getByRole('heading', { name: 'More' }).waitFor();
  assert.equal(await theirs.getByRole('link', { name: /Team|Settings/ }).count(), 0);
  await inspect(theirs, 'panel-more');
  await theirs.getByRole('link', { name: 'Refusals' }).click();
  await theirs.getByRole('cell', { name: 'report' }).first().waitFor();
  await inspect(theirs, 'panel-refusals');

  await press(member, 'Change');
  await press(page, 'Remove');
  await press(dialog(page), 'Remove');
  await member.waitFor({ state: 'detached' });
  await theirs.evaluate(() => { location.hash = '#/log'; });
  await theirs.getByText('Your session has ended').waitFor();
  await press(theirs, 'Sign out');
  await theirs.getByRole('heading', { name: 'Sign in', level: 1 }).waitFor();
});
