// Webhooks and a moderator's own alerts. RECEIVER stands in for a chat room and for a push service.

import assert from 'node:assert/strict';
import { createECDH, randomBytes } from 'node:crypto';
import { eventually, inspect, phone, test } from './harness.js';
import { addAccount, admin, assertFits, dialog, hold, open, press, useScreen } from './panel-helpers.js';

const receiver = process.env.RECEIVER;
/** The paths that were posted to. */
const received = async () => (await (await fetch(receiver)).json()) ?? [];

test('an admin adds a webhook, tests it, sees its deliveries, turns it off and removes it', async (t) => {
  const page = await open(t, phone, 'webhooks', { failures: /400/ });
  await press(page, 'Add a webhook');
  await page.getByLabel('Address').fill(`${receiver}/chat`);
  await page.getByText('Only some spots').click();
  await page.getByLabel('Robbery').check();
  await page.getByLabel('West').fill('32');
  await press(page, 'Save');
  await page.getByText('Give all four edges').waitFor();
  for (const [edge, degrees] of Object.entries({ South: '0', East: '33', North: '1' })) await page.getByLabel(edge).fill(degrees);
  await inspect(page, 'panel-webhook-form');
  await press(page, 'Save');
  assert.match(await page.locator('pre').innerText(), /^whsec_/);
  await press(page, 'Done');
  const [{ events, categories, bbox }] = (await admin('GET', '/webhooks')).webhooks;
  assert.deepEqual([events.sort(), categories, bbox], [['review.needed', 'surge.started'], ['robbery'], [32, 0, 33, 1]]);

  await press(page, 'Send a test');
  await page.getByText('Latest: It was delivered.').waitFor();
  await hold();
  await eventually(async () => assert.equal((await admin('GET', '/webhooks')).webhooks[0].deliveries.length, 2));
  assert.deepEqual(await received(), ['/chat', '/chat']);
  await press(page, 'Turn off');
  await page.getByText('Off', { exact: true }).waitFor();
  await page.getByText('Latest:').click();
  await page.getByRole('listitem').getByText('review.needed').waitFor();
  await inspect(page, 'panel-webhooks');
  await useScreen(page, 320, 32);
  await assertFits(page, 'webhooks');

  await press(page, 'Remove');
  await press(dialog(page), 'Remove');
  await page.getByText('There are no webhooks').waitFor();
});

test('a moderator turns alerts on for a device, is pushed, and stops them by signing out', async (t) => {
  const { token } = await addAccount('okello@example.org', 'moderator');
  const page = await open(t, phone, 'more', { token });
  // Chromium would subscribe with its maker's push service, which a test must not reach.
  const keys = { p256dh: createECDH('prime256v1').generateKeys('base64url'), auth: randomBytes(16).toString('base64url') };
  await page.addInitScript((json) => {
    const subscription = { toJSON: () => json };
    Notification.requestPermission = async () => 'granted';
    PushManager.prototype.subscribe = async () => subscription;
    PushManager.prototype.getSubscription = async () => subscription;
  }, { endpoint: `${receiver}/push`, keys });
  await page.reload();
  await page.getByRole('link', { name: 'Your alerts' }).click();
  assert.equal(await page.getByRole('link', { name: 'Webhooks', includeHidden: true }).count(), 0);
  await press(page, 'Notify me on this device');
  await page.getByText('Alerts are on for this device').waitFor();
  await page.reload();
  await page.getByText('Alerts are on for this device').waitFor();
  await inspect(page, 'panel-alerts');
  await hold();
  await eventually(async () => assert.ok((await received()).includes('/push')));

  await page.goto('/admin#/account');
  const stopped = page.waitForResponse((reply) => reply.request().method() === 'DELETE' && reply.url().includes('/push?endpoint='));
  await press(page, 'Sign out');
  assert.equal((await stopped).status(), 204);
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();
});
