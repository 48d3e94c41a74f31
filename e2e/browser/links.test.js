// The page's address, the map in a frame, installing, and following an area where there is no push.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { eventually, inspect, newPage, phone, report, site, test } from './harness.js';
import { addressOf, marks, north, openTab, press, record, see, sheet, visit } from './visitor.js';

test('the address holds the view and the filters, and opens the same map on another phone', async (t) => {
  const at = { lat: 3.9, lng: 32 };
  await report({ ...at, title: 'A robbery' });
  await report({ ...north(at, 150), title: 'A stabbing', category: 'stabbing' });
  await report({ lat: 3.95, lng: 32, title: 'Farther north', category: 'stabbing' });
  const page = await visit(t, at);
  await press(page, 'Filters');
  await page.getByRole('combobox', { name: /^Danger/ }).selectOption('stabbing');
  await page.getByLabel('Show history').check();
  await page.goBack();
  await eventually(() => assert.equal(page.url(), `${site}/?category=stabbing&history=1#map=17/3.9000/32.0000`));

  const other = await visit(t, { lat: 1, lng: 30 }, { path: page.url().replace('?', '?status=nonsense&incident_to=never&') });
  await marks(other, 'A stabbing').waitFor();
  assert.equal(await marks(other).count(), 1);
  await see(other, 'Filters hide some spots');
  assert.equal(addressOf(other), '/?category=stabbing&history=1');
  await other.evaluate(() => { location.hash = 'map=17/3.95/32'; });
  await marks(other, 'Farther north').waitFor();
});

test('another site can frame the read-only map', async (t) => {
  const spot = await report({ lat: 3.8, lng: 32, title: 'Seen from outside' });
  await report({ ...north(spot, 100), title: 'By day', time_of_day: 'day' });
  const host = createServer((_, response) => response.setHeader('Content-Type', 'text/html').end(
    `<link rel="icon" href="data:,"><iframe src="${site}/embed?when=night#map=17/3.8/32" width="640" height="400"></iframe>`)).listen(0, '127.0.0.1');
  await once(host, 'listening');
  t.after(() => host.close().unref());
  const page = await newPage(t);
  const requests = record(page, '/');
  await page.goto(`http://127.0.0.1:${host.address().port}`);
  const frame = page.frameLocator('iframe');
  await marks(frame, spot.title).click();
  await see(sheet(frame), 'Yes: 1. No: 0.');
  assert.equal(await marks(frame).count(), 1);
  assert.deepEqual(await sheet(frame).getByRole('button').evaluateAll((all) => all.map((button) => button.ariaLabel)), ['Close']);
  const link = frame.getByRole('link', { name: 'Open the full map' });
  await link.focus();
  assert.match(await link.getAttribute('href'), new RegExp(`^/\\?when=night&spot=${spot.id}#map=17/3.8`));
  assert.deepEqual(requests.map((request) => request.url()).filter((url) => /report\.js|worker\.js|\/api\/me/.test(url)), []);
  assert.equal(await page.evaluate(() => history.length), 2, 'the blank page and this one');

  for (const [name, viewport] of Object.entries({ narrow: phone.viewport, wide: { width: 640, height: 400 } })) {
    await page.setViewportSize(viewport);
    await page.goto(`/embed?spot=${spot.id}`);
    await see(sheet(page), spot.title);
    await inspect(page, `embed-${name}`);
  }
});

test('the page has a manifest that Chromium accepts, with the icons that installing needs', async (t) => {
  const page = await visit(t, { lat: 3.85, lng: 32 });
  const devtools = await page.context().newCDPSession(page);
  const { errors, manifest } = await devtools.send('Page.getAppManifest');
  assert.deepEqual([errors, manifest.startUrl], [[], `${site}/`]);
  assert.equal(manifest.display, 'kStandalone');
  const widths = await page.evaluate((icons) => Promise.all(icons.filter(({ type }) => type === 'image/png').map(async ({ url }) => {
    const image = Object.assign(new Image(), { src: url });
    await image.decode();
    return image.naturalWidth;
  })), manifest.icons);
  assert.deepEqual([...new Set(widths)], [192, 512]);
});

test('with push off, watching an area offers its feed', async (t) => {
  const at = { lat: 3.7, lng: 32 };
  await report({ ...north(at, 1500), title: 'Within two kilometres' });
  await report({ ...north(at, 4000), title: 'Within five kilometres' });
  const page = await visit(t, at);
  await openTab(page, 'Spots');
  await press(page, 'Watch this area');
  await see(page, 'This map sends no notifications');
  const feed = async () => (await (await fetch(site + await page.getByRole('link', { name: 'Feed of this area' }).getAttribute('href'))).text()).match(/Within \w+(?= kilometres<\/title>)/g).sort();
  assert.deepEqual(await feed(), ['Within two']);
  await page.getByLabel('How far around').selectOption('5 km');
  assert.deepEqual(await feed(), ['Within five', 'Within two']);
  await inspect(page, 'watch-feed');
});
