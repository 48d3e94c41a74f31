import assert from 'node:assert/strict';
import { createServer, connect } from 'node:net';
import { once } from 'node:events';
import { call, desktop, eventually, phone, site, test } from './harness.js';
import { marks, openTab, sheet, visit } from './visitor.js';

const BUDGET_BYTES = 120_000;

/** A relay to the server that counts all it sends back: headers and the service worker's requests too. */
async function meter(t) {
  const sockets = [];
  const relay = createServer((browser) => {
    const server = connect(new URL(site).port, '127.0.0.1');
    sockets.push(server);
    browser.on('error', () => server.destroy()).pipe(server).on('error', () => browser.destroy()).pipe(browser);
  }).listen(0, '127.0.0.1');
  await once(relay, 'listening');
  t.after(() => {
    relay.close().unref();
    for (const socket of sockets) socket.unref();
  });
  return { url: `http://127.0.0.1:${relay.address().port}`, bytes: () => sockets.reduce((sum, socket) => sum + socket.bytesRead, 0) };
}

for (const [name, device] of Object.entries({ phone, desktop })) {
  test(`a first visit to the densest part of the map fits the budget on a ${name}`, async (t) => {
    assert.equal((await call('GET', '/api/stats')).totals.total, 100_000);
    const { url, bytes } = await meter(t);
    const page = await visit(t, { lat: 0.33, lng: 32.58 }, { ...device, zoom: 13, baseURL: url, serviceWorkers: 'allow' });
    if (name === 'phone') await openTab(page, 'Spots');
    await sheet(page).getByRole('listitem').first().waitFor();
    await marks(page).first().waitFor();
    await page.evaluate(() => navigator.serviceWorker.ready);
    let last = { bytes: 0, at: 0 };
    await eventually(() => {
      if (bytes() !== last.bytes) last = { bytes: bytes(), at: Date.now() };
      assert.ok(Date.now() - last.at > 2500, 'the page is still downloading');
    });
    t.diagnostic(`${bytes()} bytes`);
    assert.ok(bytes() <= BUDGET_BYTES, `${bytes()} bytes`);
  });
}
