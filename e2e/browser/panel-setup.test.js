// The panel on a server with no accounts, behind a proxy that it does not trust.

import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { inspect, newPage, phone, test } from './harness.js';

/** RFC 6238, as an authenticator app does it. */
function appCode(secret) {
  const bits = Array.from(secret, (letter) => 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.indexOf(letter).toString(2).padStart(5, '0')).join('');
  const step = Buffer.alloc(8);
  step.writeUInt32BE(Math.floor(Date.now() / 30_000), 4);
  const mac = createHmac('sha1', Buffer.from(bits.match(/.{8}/g).map((byte) => parseInt(byte, 2)))).update(step).digest();
  return String((mac.readUInt32BE(mac[19] & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
}

test('the first admin sets up an account and secures it', async (t) => {
  const page = await newPage(t, { ...phone, failures: /40[01]/ });
  const press = (name) => page.getByRole('button', { name, exact: true }).last().click();
  await page.goto(process.env.SETUP_LINK);
  await page.getByLabel('E-mail address').fill('amina@example.org');
  await page.getByLabel('Password').fill('short');
  await press('Create account');
  await page.getByText('must have at least 10 characters').waitFor();
  await inspect(page, 'panel-setup');
  await page.getByLabel('Password').fill('a long password');
  await press('Create account');

  await page.getByText('TRUSTED_PROXIES').waitFor();
  await page.getByText('All clear').waitFor();
  assert.doesNotMatch(page.url(), /token/);
  await page.locator('code', { hasText: 'spotwatch roads load' }).waitFor();
  await inspect(page, 'panel-empty');
  await page.getByRole('button', { name: 'Dismiss' }).last().click();
  await page.reload();
  await page.getByText('TRUSTED_PROXIES').waitFor();
  assert.equal(await page.getByText('spotwatch roads load').count(), 0);

  await page.getByRole('link', { name: 'More' }).click();
  await page.getByRole('link', { name: 'Your account' }).click();
  await press('Change');
  await page.getByLabel('Current password').fill('a long password');
  await page.getByLabel('New password').fill('a longer password');
  await press('Save');
  await page.getByText('Your password is changed').waitFor();

  await press('Turn on');
  await page.getByLabel('Current password').fill('a longer password');
  await press('Continue');
  const secret = await page.locator('code').innerText();
  await inspect(page, 'panel-totp');
  await page.getByLabel('Code from the app').fill(appCode(secret));
  await press('Turn on');
  const firstCodes = (await page.locator('pre').innerText()).split('\n');
  await press('I have kept them');

  await press('Renew');
  await page.getByLabel('Current password').fill('a longer password');
  await page.getByLabel('Code from the app').fill(firstCodes[0]);
  await press('Renew');
  const recovery = (await page.locator('pre').innerText()).split('\n');
  await press('I have kept them');
  await inspect(page, 'panel-account');

  await press('Sign out');
  await page.getByLabel('E-mail address').fill('amina@example.org');
  await page.getByLabel('Password').fill('a longer password');
  await page.getByLabel('Code').fill(firstCodes[1]);
  await press('Sign in');
  await page.getByText('password or code is wrong').waitFor();
  await inspect(page, 'panel-sign-in');
  await page.getByLabel('Code').fill(recovery[0]);
  await press('Sign in');

  await press('Turn off');
  await page.getByLabel('Current password').fill('a longer password');
  await page.getByLabel('Code from the app').fill(recovery[1]);
  await press('Turn off');
  await page.getByText('Off. With it on').waitFor();
});
