// Stray taps, colleagues who act at the same time, and links that fail half-way.

import assert from 'node:assert/strict';
import { call, eventually, inspect, phone, report, test } from './harness.js';
import {
  act, addAccount, admin, becomes, buttonIn, card, cardCount, dialog, flag, hold, open, password, press, publish, read, settled, vote,
} from './panel-helpers.js';
import { tapAt } from './visitor.js';

async function middleOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Stops the page's clock, so that taps are as quick as a double tap on any machine. Returns the writes that follow. */
async function stopClock(page) {
  await settled(page);
  await page.clock.install({ time: Date.now() - 3_600_000 });
  await page.clock.pauseAt(Date.now());
  const writes = [];
  page.on('request', (request) => request.method() !== 'GET' && writes.push(request.postDataJSON()?.action));
  return writes;
}

async function restartClock(page) {
  await page.clock.resume();
  await settled(page);
}

test('a double tap on Reject neither restores the spot nor rejects the next', async (t) => {
  const [next, first] = [await hold(), await hold()];
  const page = await open(t, phone, 'pending');
  await cardCount(page, 2);
  const writes = await stopClock(page);
  let point = await middleOf(buttonIn(card(page, first), 'Reject'));
  await tapAt(page, ...point);
  await page.getByText('Rejected: ').waitFor();
  assert.deepEqual(await middleOf(buttonIn(card(page, next), 'Reject')), point);
  await tapAt(page, ...point);
  await restartClock(page);
  assert.deepEqual(writes, ['reject']);

  await page.goto(`/admin#/all?q=%23${next.id}`);
  await page.getByRole('searchbox').waitFor();
  await card(page, next).waitFor();
  const later = await stopClock(page);
  point = await middleOf(buttonIn(card(page, next), 'Reject'));
  await tapAt(page, ...point);
  await buttonIn(card(page, next), 'Restore').waitFor();
  await tapAt(page, ...point);
  await restartClock(page);
  assert.deepEqual(later, ['reject']);

  await tapAt(page, ...point);
  await becomes(next, 'moderation', 'approved');
});

test('a tap does not reach what a dialog or a notice has just covered or uncovered', async (t) => {
  const spot = await hold();
  const page = await open(t, phone, 'pending');
  await card(page, spot).waitFor();
  const writes = await stopClock(page);
  await tapAt(page, ...await middleOf(buttonIn(page, 'More')));
  await tapAt(page, ...await middleOf(buttonIn(dialog(page), 'Verify')));
  await tapAt(page, 180, 20);
  await page.clock.runFor(1000);
  await tapAt(page, ...await middleOf(buttonIn(dialog(page), 'Close')));
  await page.locator('dialog').waitFor({ state: 'detached' });
  await tapAt(page, ...await middleOf(buttonIn(page, 'Approve')));
  await page.clock.runFor(1000);
  assert.deepEqual(writes, []);

  // The screen is now so short that a notice lies over the buttons of the card.
  const [x, y] = await middleOf(buttonIn(page, 'Approve'));
  await page.setViewportSize({ width: 360, height: Math.round(y) + 90 });
  await page.evaluate(async () => {
    const { showNotice } = await import(document.querySelector('link[href$="notice.js"]').href);
    showNotice('Something was done.', { seconds: 2 });
  });
  await page.clock.runFor(2100);
  await tapAt(page, x, y);
  await restartClock(page);
  assert.deepEqual(writes, []);
  await tapAt(page, x, y);
  await becomes(spot, 'moderation', 'approved');
});

test('a merge shows both spots first, checks both versions, keeps the danger and is undone', async (t) => {
  const far = await report({ title: 'Far to the north', lat: 3.5 });
  const mild = await publish({ title: 'Feels unsafe by the bridge', severity: 2 });
  const grave = await report({ title: 'Killing at the bridge', severity: 5, lat: mild.lat + 0.002 });
  await act(grave, 'verify');
  const page = await open(t, phone, `all?q=%23${grave.id}`, { failures: /409/ });
  const mergeInto = async ({ id }) => {
    await press(card(page, grave), 'More');
    await press(page, 'Merge');
    await page.getByLabel('Number of the spot that stays').fill(String(id));
    await press(page, 'Continue');
  };
  await mergeInto(far);
  await page.getByText(/They are 3\d\d(\.\d)? km apart, which is far/).waitFor();
  await page.getByRole('region', { name: 'Stays' }).getByText(far.title).waitFor();
  await page.getByRole('region', { name: 'Leaves the map' }).getByText(grave.title).waitFor();
  await inspect(page, 'panel-merge');
  await press(page, 'Cancel');

  await mergeInto(mild);
  await page.getByText('They are 220 m apart.').waitFor();
  await admin('PATCH', `/spots/${mild.id}`, { title: 'Retitled by a colleague' });
  await press(dialog(page), 'Merge');
  await page.getByText('so they were not merged').waitFor();
  await page.getByRole('region', { name: 'Stays' }).getByText('Retitled by a colleague').waitFor();
  await press(dialog(page), 'Merge');
  await becomes(mild, 'severity', 5);
  await becomes(mild, 'moderator_verified', true);

  await press(page, 'Undo');
  await card(page, grave).getByText('On the map').waitFor();
  const { severity, confirmations } = await read(mild);
  assert.deepEqual({ severity, confirmations }, { severity: 2, confirmations: 1 });
});

test('when two edit one field, both texts are shown and a second Save keeps the colleague’s', async (t) => {
  const spot = await hold({ title: 'Okello robs peple', description: 'Okello waits hear.' });
  const page = await open(t, phone, 'pending', { failures: /409/ });
  await press(card(page, spot), 'Edit');
  await page.getByLabel('Title', { exact: true }).fill('Okello robs people');
  await page.getByLabel('Description').fill('A man waits here.');
  await admin('PATCH', `/spots/${spot.id}`, { title: 'Robberies here', description: 'Someone waits.', area: 'Their area' });
  await press(page, 'Save');
  await page.getByText('changed the same field').waitFor();
  const [title, description] = await page.locator('.both-values').all();
  assert.match(await title.innerText(), /Theirs\s+Robberies here.*Yours\s+Okello robs people/s);
  assert.equal(await page.getByLabel('Area').inputValue(), 'Their area');
  await inspect(page, 'panel-edit-conflict');
  await press(description, 'Use mine');
  await press(page, 'Save');
  await becomes(spot, 'description', 'A man waits here.');
  assert.equal((await read(spot)).title, 'Robberies here');
});

test('Keep does not close a flag that came after the card, and Reject source minds the version', async (t) => {
  const spot = await publish();
  await flag(spot, 'inaccurate');
  const page = await open(t, phone, 'flagged', { failures: /409/ });
  await card(page, spot).waitFor();
  await flag(spot, 'names_person', 'That is my brother');
  await press(page, 'Keep');
  await card(page, spot).getByText('That is my brother').waitFor();
  assert.equal((await read(spot)).flags.length, 2);

  await press(page, 'More');
  await press(page, 'Reject source');
  await page.getByText('takes back 1 report').waitFor();
  await act(spot, 'verify');
  await press(page, 'Reject source');
  await card(page, spot).getByText('Verified by a moderator').waitFor();
  assert.equal((await read(spot)).moderation, 'approved');
});

test('a stale Team or Settings page does not undo what another admin did', async (t) => {
  const okello = await addAccount('okello@example.org', 'admin');
  const stored = async () => (await admin('GET', '/team')).users.find(({ id }) => id === okello.id);
  const page = await open(t, phone, 'team', { failures: /409/ });
  await press(page.getByRole('listitem').filter({ hasText: okello.email }), 'Change');
  await admin('PATCH', `/team/${okello.id}`, { role: 'moderator' });
  await page.getByLabel('New password').fill('another long password');
  await press(page, 'Save');
  await page.getByText('changed while you were editing').waitFor();
  await press(page, 'Save');
  await page.getByText('Saved.').waitFor();
  assert.equal((await stored()).role, 'moderator');
  await call('POST', '/api/auth/login', { email: okello.email, password: 'another long password' });

  await page.goto('/admin#/settings');
  await page.getByLabel('Flags that hide a spot').fill('7');
  await admin('PUT', '/settings', { requireApproval: true });
  t.after(() => admin('PUT', '/settings', { requireApproval: false, autoHideThreshold: 3 }));
  await press(page, 'Save');
  await page.getByText('changed while you were editing').waitFor();
  await press(page, 'Save');
  await eventually(async () => assert.equal((await admin('GET', '/settings')).autoHideThreshold, 7));
  assert.equal((await admin('GET', '/settings')).requireApproval, true);
});

test('after a lost reply, the panel says what the server did', async (t) => {
  const [selected, unheard, repeated, lost] = [await hold(), await hold({ title: 'Unheard' }), await hold({ title: 'Repeated' }), await hold({ title: 'Lost' })];
  const page = await open(t, phone, 'pending', { failures: /ERR_FAILED|409/ });
  const loseReply = (url) => page.route(url, (route) => route.fetch().then(() => route.abort()), { times: 1 });

  await loseReply('**/moderate');
  await press(card(page, lost), 'Approve');
  await page.getByText('Approved: Lost').waitFor();
  await loseReply('**/revert');
  await press(page, 'Undo');
  await page.getByText('Undone.').waitFor();
  await card(page, lost).waitFor();

  // A browser sends a request again by itself when its connection is reset.
  await page.route('**/moderate', async (route) => route.fulfill({ response: await route.fetch().then(() => route.fetch()) }), { times: 1 });
  await press(card(page, repeated), 'Reject');
  await page.getByText('Rejected: Repeated').waitFor();

  await loseReply('**/moderate');
  await page.route('**/log?*', (route) => route.abort(), { times: 1 });
  await press(card(page, unheard), 'Approve');
  await card(page, unheard).getByText('may or may not have been done').waitFor();
  assert.equal(await page.getByText('Not done').count(), 0);
  await press(card(page, unheard), 'Approve');
  await page.getByText('Approved: Unheard').waitFor();
  assert.equal((await admin('GET', `/log?spot_id=${unheard.id}`)).entries.filter(({ action }) => action === 'approve').length, 1);

  await loseReply('**/bulk');
  await press(page, 'Select all');
  await press(page.getByRole('region', { name: 'Selected spots' }), 'Reject');
  await page.getByText('Rejected: 2 spots').waitFor();
  await becomes(selected, 'moderation', 'rejected');
});

test('Revert is not offered for a change that a withdrawal request has overtaken', async (t) => {
  const fields = { title: 'Robberies at the stage', lat: 2.2, lng: 32.5, category: 'robbery', severity: 3, time_of_day: 'any' };
  const { spot, withdraw_token: token } = await call('POST', '/api/spots', fields);
  await act(spot, 'verify');
  const page = await open(t, phone, `log?spot_id=${spot.id}`, { failures: /409/ });
  await buttonIn(page, 'Revert').waitFor();
  await call('DELETE', `/api/spots/${spot.id}`, undefined, { Authorization: `Bearer ${token}` });
  await press(page, 'Revert');
  assert.doesNotMatch(await page.getByRole('alert').filter({ hasText: /./ }).innerText(), /Revert that one first/);
  await page.getByText('Withdrawal requested').waitFor();
  assert.equal(await buttonIn(page, 'Revert').count(), 0);
});

test('where there is no dialog element, as on iOS 14, an edit still outlasts a tap outside', async (t) => {
  const spot = await hold();
  const page = await open(t, phone, 'pending');
  await page.evaluate(() => delete HTMLDialogElement.prototype.showModal);
  await press(card(page, spot), 'Edit');
  await page.getByLabel('Area').fill('Kalerwe');
  await settled(page);
  await page.locator('.backdrop').tap({ position: { x: 180, y: 4 } });
  await inspect(page, 'panel-old-dialog');
  await press(page, 'Save');
  await becomes(spot, 'area', 'Kalerwe');
  await page.locator('.backdrop').waitFor({ state: 'detached' });
});

test('Keep on a disputed spot says that it stays off routes', async (t) => {
  const spot = await publish({ severity: 2 });
  await vote(spot, -1, 4);
  const page = await open(t, phone, 'disputed');
  await card(page, spot).getByText('off routes and warnings, even if you keep it').waitFor();
  await inspect(page, 'panel-disputed');
  await press(page, 'Keep');
  await page.getByText('Kept, but denials still hold it off routes').waitFor();
});

test('typed text outlasts a tap outside, Escape, Back and the end of the session', async (t) => {
  const spot = await hold();
  const { token, email } = await addAccount('grace@example.org', 'moderator');
  const page = await open(t, phone, 'all', { token, failures: /401/ });
  await page.getByRole('link', { name: 'Queues' }).click();
  await press(card(page, spot), 'More');
  await settled(page);
  await page.touchscreen.tap(180, 10);
  await page.locator('dialog').waitFor({ state: 'detached' });

  await press(card(page, spot), 'Edit');
  await page.getByLabel('Description').fill('A long and careful text.');
  await settled(page);
  for (let i = 0; i < 2; i++) {
    await page.touchscreen.tap(180, 10);
    await page.keyboard.press('Escape');
  }
  await page.goBack();
  await call('POST', '/api/auth/logout', undefined, { Authorization: `Bearer ${token}` });
  await page.evaluate(() => document.querySelector('dialog form').requestSubmit());
  await page.getByText('Your session has ended').waitFor();
  assert.equal(await page.getByLabel('E-mail address').inputValue(), email);
  await page.getByLabel('Password').fill(password);
  await inspect(page, 'panel-session-ended');
  await press(page, 'Sign in');
  await becomes(spot, 'description', 'A long and careful text.');
  await card(page, spot).getByText('A long and careful text.').waitFor();
});
