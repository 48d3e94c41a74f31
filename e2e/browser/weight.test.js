import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { call, desktop, eventually, newPage, phone, site, test } from './harness.js';
import { marks, openTab, sheet } from './visitor.js';

const BUDGET_BYTES = 120_000;

/** A relay to the server that counts all it sends back: headers and the service worker's requests too. */
async function meter(t) {
  const sockets = [];
  const files = [];
  const relay = createServer((browser) => {
    const server = connect(new URL(site).port, '127.0.0.1');
    sockets.push(server);
    browser.on('data', (request) => files.push(...String(request).match(/(?<=^GET )\/static\S+/) ?? []));
    browser.on('error', () => server.destroy()).pipe(server).on('error', () => browser.destroy()).pipe(browser);
  }).listen(0, '127.0.0.1');
  await once(relay, 'listening');
  t.after(() => {
    relay.close().unref();
    for (const socket of sockets) socket.unref();
  });
  return { files, url: `http://127.0.0.1:${relay.address().port}`, bytes: () => sockets.reduce((sum, socket) => sum + socket.bytesRead, 0) };
}

/** The import reaches the change log in steps. A page that is open meanwhile also gets the start of them. */
async function importSettled() {
  const stream = (await fetch(`${site}/api/events`, { headers: { 'X-Device-Id': randomUUID() } })).body.pipeThrough(new TextDecoderStream()).getReader();
  const [, cursor] = (await stream.read()).value.match(/^id: (.*)$/m);
  await stream.cancel();
  const { spots, more } = await call('GET', `/api/changes?cursor=${cursor}`);
  assert.ok(spots.length === 0 && !more);
}

for (const [name, device] of Object.entries({ phone, desktop, 'desktop in Swahili': { ...desktop, locale: 'sw' }, 'desktop in French': { ...desktop, locale: 'fr' } })) {
  test(`a first visit, with its list, fits the budget on a ${name}`, async (t) => {
    assert.equal((await call('GET', '/api/stats')).totals.total, 100_000);
    await eventually(importSettled);
    const { url, bytes, files } = await meter(t);
    const page = await newPage(t, device);
    await page.goto(url);
    if (name === 'phone') await openTab(page, 'Spots');
    await sheet(page).getByRole('listitem').first().waitFor();
    await marks(page).first().waitFor();
    await page.evaluate(() => navigator.serviceWorker.ready);
    let last = { bytes: 0, at: 0 };
    await eventually(() => {
      if (bytes() !== last.bytes) last = { bytes: bytes(), at: Date.now() };
      assert.ok(Date.now() - last.at > 3500, 'the page is still downloading');
    });
    t.diagnostic(`${bytes()} bytes`);
    assert.deepEqual(files, [...new Set(files)], 'no file is fetched twice');
    assert.ok(bytes() <= BUDGET_BYTES, `${bytes()} bytes`);
  });
}
