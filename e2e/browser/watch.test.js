// Watching an area, from the first tap to the notification. The server's push goes to a stand-in for the push service,
// which decrypts it and hands it to Chromium's service worker.

import assert from 'node:assert/strict';
import { createDecipheriv, createECDH, hkdfSync, randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { call, eventually, hostile, inspect, report, site, test } from './harness.js';
import { assertInSight, north, openTab, press, record, see, sheet, visit } from './visitor.js';

/** Opens a message of one record, as RFC 8291 has a browser do. */
function decrypt(message, keys, secret) {
  const [salt, senderKey, sealed] = [message.subarray(0, 16), message.subarray(21, 86), message.subarray(86)];
  const derive = (...parts) => Buffer.from(hkdfSync('sha256', ...parts));
  const material = derive(keys.computeSecret(senderKey), secret, Buffer.concat([Buffer.from('WebPush: info\0'), keys.getPublicKey(), senderKey]), 32);
  const cipher = createDecipheriv('aes-128-gcm', derive(material, salt, 'Content-Encoding: aes128gcm\0', 16), derive(material, salt, 'Content-Encoding: nonce\0', 12));
  cipher.setAuthTag(sealed.subarray(-16));
  const padded = Buffer.concat([cipher.update(sealed.subarray(0, -16)), cipher.final()]);
  return String(padded.subarray(0, padded.lastIndexOf(2)));
}

/** Returns a subscription at a new stand-in, and the list that fills with its messages. */
async function pushService(t) {
  const [keys, secret, messages] = [createECDH('prime256v1'), randomBytes(16), []];
  keys.generateKeys();
  const service = createServer(async (request, response) => {
    messages.push(decrypt(await buffer(request), keys, secret));
    response.writeHead(201).end();
  }).listen(0, '127.0.0.1');
  await once(service, 'listening');
  t.after(() => service.close().unref());
  const endpoint = `http://127.0.0.1:${service.address().port}/${randomUUID()}`;
  return { messages, subscription: { endpoint, keys: { p256dh: keys.getPublicKey('base64url'), auth: secret.toString('base64url') } } };
}

/** Chromium would subscribe with Google's service. This gives it the stand-in's subscription instead. */
function subscribeAt(subscription) {
  const made = { toJSON: () => subscription };
  PushManager.prototype.getSubscription = async () => (localStorage.subscribed ? made : null);
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    localStorage.subscribed = applicationServerKey;
    return made;
  };
}

async function visitWithPush(t, at, options) {
  const { messages, subscription } = await pushService(t);
  const page = await visit(t, at, { serviceWorkers: 'allow', permissions: ['notifications'], before: (blank) => blank.addInitScript(subscribeAt, subscription), ...options });
  return { page, messages };
}

async function openWatch(page) {
  await openTab(page, 'Spots');
  await press(page, 'Watch this area');
}

const savedWatch = (page) => page.evaluate(() => JSON.parse(localStorage.getItem('spotwatch.watch')));
const statusOf = async ({ server }) => (await fetch(`${site}/api/watches/${server.id}`, { headers: { Authorization: `Bearer ${server.token}` } })).status;

test('two taps watch an area, a confirmed danger there becomes a notification, and a tap on that opens the spot', async (t) => {
  const at = { lat: 1.012_345, lng: 33.054_321 };
  const { page, messages } = await visitWithPush(t, at);
  const requests = record(page, '/api/watches');
  await openWatch(page);
  await see(sheet(page), 'squares of about 1 km');
  await assertInSight(page.getByRole('button', { name: 'Notify me', exact: true }));
  await inspect(page, 'watch');
  await press(page, 'Notify me');
  await see(page, 'You will be notified');
  assert.deepEqual(requests[0].postDataJSON().areas, [{ lat: 1.012, lng: 33.054, radius_m: 2000 }]);
  assert.equal(await page.evaluate(() => localStorage.subscribed), (await call('GET', '/api/region')).push_key);

  const spot = await report({ ...north(at, 500), title: hostile });
  await call('POST', `/api/spots/${spot.id}/vote`, { value: 1 });
  await eventually(() => assert.equal(messages.length, 1));
  // Chromium forgets a notification that is listed between being stored and being shown, so the test waits for the showing.
  const [worker] = page.context().serviceWorkers();
  await worker.evaluate(() => {
    const show = registration.showNotification.bind(registration);
    registration.showNotification = (...details) => show(...details).then(() => { self.hasShown = true; });
  });
  const devtools = await page.context().newCDPSession(page);
  const registered = new Promise((resolve) => devtools.on('ServiceWorker.workerRegistrationUpdated', ({ registrations: [first] }) => first && resolve(first)));
  await devtools.send('ServiceWorker.enable');
  await devtools.send('ServiceWorker.deliverPushMessage', { origin: site, registrationId: (await registered).registrationId, data: messages[0] });

  await eventually(async () => assert.ok(await worker.evaluate(() => self.hasShown)));
  const { title, body } = JSON.parse(messages[0]);
  assert.match(title + body, /img src=x/);
  await eventually(async () => assert.deepEqual(
    await worker.evaluate(async () => (await registration.getNotifications()).map((shown) => [shown.title, shown.body])), [[title, body]]));

  // Only a real tap may open a window, so the test takes the address and opens it itself.
  const opened = await worker.evaluate(async () => {
    const [notification] = await registration.getNotifications();
    return new Promise((resolve) => {
      clients.openWindow = resolve;
      dispatchEvent(Object.assign(new NotificationEvent('notificationclick', { notification }), { waitUntil() {} }));
    });
  });
  await page.goto(opened);
  await sheet(page).getByRole('heading', { name: hostile }).waitFor();
});

test('a watch takes options and more areas, comes back if the server lost it, and ends with its last area', async (t) => {
  const { page } = await visitWithPush(t, { lat: 1.2, lng: 33 }, { failures: /404/ });
  const requests = record(page, '/api/watches');
  await openWatch(page);
  for (let i = 0; i < 2; i++) {
    await press(page, 'Notify me');
    await see(page, 'You will be notified');
    await press(page, 'Dismiss');
  }
  await page.getByRole('searchbox').fill('1.5, 33.5');
  await page.keyboard.press('Enter');
  await page.getByRole('list', { name: 'Places' }).getByRole('button').click();
  await press(page, 'Watch this area');
  await page.getByText('Choose which dangers').click();
  await page.getByLabel('How serious').selectOption('4');
  await page.getByLabel('Stabbing').check();
  await press(page, 'Save and notify me');
  await see(page, 'You will be notified');
  const { areas, min_severity: severity, categories } = requests.at(-1).postDataJSON();
  assert.deepEqual([requests.map((request) => request.method()), areas.map(({ lat }) => lat), severity, categories], [['POST', 'PUT', 'PUT'], [1.2, 1.5], 4, ['stabbing']]);

  const lost = await savedWatch(page);
  await call('DELETE', `/api/watches/${lost.server.id}`, undefined, { Authorization: `Bearer ${lost.server.token}` });
  await page.reload();
  // Polling the server instead would use up this visitor's reads.
  await eventually(async () => assert.notEqual((await savedWatch(page)).server.id, lost.server.id));
  const renewed = await savedWatch(page);
  assert.equal(await statusOf(renewed), 200);

  await openWatch(page);
  for (const left of [1, 0]) {
    await page.getByRole('button', { name: 'Stop watching' }).first().click();
    await eventually(async () => assert.equal(await page.getByRole('button', { name: 'Stop watching' }).count(), left));
  }
  assert.deepEqual([await savedWatch(page), await statusOf(renewed)], [null, 404]);
});

test('the page says when the browser has dropped its subscription, and starts again', async (t) => {
  const { page } = await visitWithPush(t, { lat: 1.7, lng: 33 });
  await openWatch(page);
  await press(page, 'Notify me');
  await see(page, 'You will be notified');
  await page.evaluate(() => delete localStorage.subscribed);
  await page.reload();
  await press(page, 'Notifications have stopped');
  await press(page, 'Start notifications again');
  await page.getByText('Notifications have stopped').waitFor({ state: 'detached' });
});

test('a refused permission is explained, and nothing is stored', async (t) => {
  const { page } = await visitWithPush(t, { lat: 1.8, lng: 33 }, { permissions: [] });
  await openWatch(page);
  await press(page, 'Notify me');
  await see(page.getByRole('alert'), 'may not send you notifications');
  assert.equal(await savedWatch(page), null);
});

test('an iPhone is told to add the map to its Home Screen', async (t) => {
  const page = await visit(t, { lat: 1.9, lng: 33 }, {
    before: (blank) => blank.addInitScript(() => {
      delete window.PushManager;
      navigator.standalone = false;
    }),
  });
  await openWatch(page);
  await see(page, 'Add to Home Screen');
  await page.getByRole('link', { name: 'Feed of this area' }).waitFor();
});
