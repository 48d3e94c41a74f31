// The service worker. It caches the page's own files, so that the page opens with no signal. It never caches spots, which
// go stale, or base map tiles, whose providers forbid it. It also shows push messages, for the map and the panel alike.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const files = new URL('..', location.href).pathname; // /static/VERSION.LANGUAGE/
/** A link may connect and never answer. The emergency numbers must not wait for it. */
const PAGE_TIMEOUT_MS = 2500;

/**
 * During an upgrade, a replica may answer with another version's file, which it does not mark as immutable.
 * @param {Response} file
 */
const isCacheable = (file) => file.headers.get('Cache-Control')?.includes('immutable');

async function cachePage() {
  const cache = await caches.open(files);
  const page = await fetch(`/?lang=${files.split(/[./]/)[3]}`);
  const linked = (await page.clone().text()).match(/\/static\/[^"]+\.(js|css|svg)/g);
  for (const path of new Set(linked)) {
    const file = await fetch(path); // This comes from the browser's HTTP cache.
    if (!path.startsWith(files) || !isCacheable(file)) throw new Error(`${path} belongs to another version`);
    await cache.put(path, file);
  }
  await cache.put('/', page);
  await worker.skipWaiting();
}

async function activate() {
  for (const name of await caches.keys()) {
    if (name.startsWith('/static/') && name !== files) await caches.delete(name);
  }
  // From now on, files that the open page loads on demand are cached too.
  await worker.clients.claim();
}

/**
 * Prefers the server's page, and falls back on the cached one if that fails or is slow.
 * @param {Request} request
 */
async function openPage(request) {
  const fresh = fetch(request).catch(() => Response.error());
  /** @type {Response | undefined} */
  const inTime = await Promise.race([fresh, new Promise((resolve) => setTimeout(resolve, PAGE_TIMEOUT_MS))]);
  return inTime?.ok ? inTime : (await caches.match('/', { ignoreVary: true })) ?? fresh;
}

/** @param {FetchEvent} event */
async function openFile(event) {
  const cache = await caches.open(files);
  const cached = await cache.match(event.request.url, { ignoreVary: true });
  if (cached) return cached;
  const file = await fetch(event.request);
  if (isCacheable(file)) event.waitUntil(cache.put(event.request.url, file.clone()));
  return file;
}

worker.addEventListener('install', (event) => event.waitUntil(cachePage()));
worker.addEventListener('activate', (event) => event.waitUntil(activate()));
worker.addEventListener('fetch', (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (origin !== location.origin) return;
  if (pathname === '/') event.respondWith(openPage(event.request));
  else if (pathname.startsWith(files)) event.respondWith(openFile(event));
});

worker.addEventListener('push', (event) => {
  const { title, body, url, tag } = event.data?.json() ?? {};
  event.waitUntil(worker.registration.showNotification?.(title, { body, tag, data: url, icon: `${files}shared/icon-192.png` }));
});

worker.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(worker.clients.openWindow(event.notification.data));
});
