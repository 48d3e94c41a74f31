// A link to the server that a test can cut. Chromium's own offline mode lets through the first requests of a page that
// a service worker has just opened.

import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { site } from './harness.js';

/** Returns the URL to browse, and a switch for the link and for what the browser believes about it. */
export async function cuttableLink(t) {
  const { hostname, port } = new URL(site);
  const open = new Set();
  let cut = false;
  let stalled = false;
  const relay = createServer((socket) => {
    if (cut) return socket.destroy();
    open.add(socket);
    if (stalled) return socket.on('error', () => {}).unref();
    pipeline(socket, connect(port, hostname), socket, () => open.delete(socket));
  });
  await once(relay.listen(0, hostname), 'listening');
  relay.unref();
  t.after(() => relay.close());

  function setOffline(page, offline) {
    cut = offline;
    if (cut) for (const socket of open) socket.destroy();
    return page.context().setOffline(offline);
  }

  /** From now on the link takes connections, and never answers. */
  function stall() {
    stalled = true;
    for (const socket of open) socket.destroy();
  }
  return { stall, baseURL: `http://${hostname}:${relay.address().port}`, setOffline };
}
