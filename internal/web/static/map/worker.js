// Keeps the page's own files, so that it opens with no signal. It never keeps spots, which go stale, or base map tiles,
// whose providers forbid it.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const files = new URL('..', location.href).pathname; // /static/VERSION/

async function keepPage() {
  const cache = await caches.open(files);
  const page = await fetch('/');
  const linked = (await page.clone().text()).match(/\/static\/[^"]+/g);
  for (const path of new Set(linked)) {
    const file = await fetch(path); // the browser has it already
    // During an upgrade, a replica may answer with another version's file.
    if (!file.headers.get('Cache-Control')?.includes('immutable')) throw new Error(`${path} must not be kept`);
    await cache.put(path, file);
  }
  await cache.put('/', page);
  await worker.skipWaiting();
}

async function dropOldPages() {
  for (const name of await caches.keys()) {
    if (name !== files) await caches.delete(name);
  }
}

/** @param {Request} request */
async function openPage(request) {
  const fresh = await fetch(request).catch(() => Response.error());
  return fresh.ok ? fresh : (await caches.match('/')) ?? fresh;
}

worker.addEventListener('install', (event) => event.waitUntil(keepPage()));
worker.addEventListener('activate', (event) => event.waitUntil(dropOldPages()));
worker.addEventListener('fetch', (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (origin !== location.origin) return;
  if (pathname === '/') event.respondWith(openPage(event.request));
  else if (pathname.startsWith(files)) event.respondWith(caches.match(pathname).then((kept) => kept ?? fetch(event.request)));
});
