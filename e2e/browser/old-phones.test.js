// Old browsers and bad links. Chromium stands in for an old browser by having its newer features taken away.

import assert from 'node:assert/strict';
import { inspect, newPage, phone, report, test } from './harness.js';
import { cuttableLink } from './link.js';
import { assertInSight, marks, openTab, press, reportHere, see, sendAsAPerson, settled, sheet, visit } from './visitor.js';

function becomeOld() {
  for (const [owner, names] of [
    [Array.prototype, ['at', 'findLast']], [String.prototype, ['at', 'replaceAll']], [Element.prototype, ['replaceChildren']],
    [HTMLDialogElement.prototype, ['show', 'showModal', 'close']], [window, ['TextDecoderStream', 'structuredClone']], [AbortSignal, ['timeout']],
  ]) for (const name of names) delete owner[name];
  CSS.supports = () => false;
}

test('a browser as old as iOS 14 shows spots, follows changes, reports and opens dialogs', async (t) => {
  const at = { lat: 3.5, lng: 33 };
  const page = await visit(t, at, { before: (blank) => blank.addInitScript(becomeOld), failures: /404/ });
  await press(page, 'SOS');
  await assertInSight(page.getByRole('dialog').getByRole('link').first());
  await inspect(page, 'old-dialog');
  await settled(page);
  await page.keyboard.press('Escape');
  assert.equal(await page.getByRole('dialog').count(), 0);

  await reportHere(page, 'From an old phone');
  await sendAsAPerson(page);
  await see(sheet(page), 'Still dangerous?');
  assert.equal(await page.getByRole('button', { name: 'Share' }).evaluate((button) => getComputedStyle(button).marginRight), '4px', 'half of the gap');
  await press(page, 'Withdraw');
  await press(page.getByRole('dialog'), 'Withdraw');
  await see(page, 'Your report is withdrawn');
  await report({ ...at, title: 'From a neighbour' });
  await marks(page, 'From a neighbour').waitFor();
});

for (const path of ['/', '/admin', '/docs']) {
  test(`an older browser is told so at ${path}`, async (t) => {
    const page = await newPage(t, { ...phone, serviceWorkers: 'block' });
    await page.addInitScript(() => { delete window.ResizeObserver; });
    await page.route('**/{start,main}.js', (route) => route.fulfill({ contentType: 'text/javascript', body: '' }));
    await page.goto(path);
    await see(page.getByRole('alert'), 'too old');
  });

  test(`a link that fails half-way through the scripts leaves no blank page at ${path}`, async (t) => {
    const page = await newPage(t, { ...phone, serviceWorkers: 'block', failures: /ERR_FAILED/ });
    await page.route('**/shared/dom.js', (route) => route.abort());
    await page.goto(path);
    await see(page, 'check your signal and load the page again');
  });
}

test('a browser that cannot parse the modules is told that it is too old', async (t) => {
  const page = await newPage(t, { ...phone, serviceWorkers: 'block', exceptions: /SyntaxError|Unexpected/ });
  await page.route('**/shared/dom.js', (route) => route.fulfill({ contentType: 'text/javascript', body: 'syntax from the future' }));
  await page.goto('/');
  await see(page.getByRole('alert'), 'This browser is too old');
});

test('a fault in the page does not pass for a map with no dangers', async (t) => {
  const at = { lat: 3.6, lng: 33 };
  await report(at);
  const page = await visit(t, at, { exceptions: /TypeError/, before: (blank) => blank.route('**/api/tiles/**', (route) => route.fulfill({ json: {} })) });
  await see(page, 'Something went wrong, and spots may be missing');
});

test('SOS and the report form open on a link that connects and never answers', async (t) => {
  const { baseURL, stall } = await cuttableLink(t);
  const page = await visit(t, { lat: 3.7, lng: 33 }, { baseURL, serviceWorkers: 'allow', failures: /net::ERR_/ });
  await page.evaluate(() => navigator.serviceWorker.ready);
  stall();
  await page.reload({ waitUntil: 'commit' });
  await press(page, 'SOS');
  await see(page, 'Call 999');
  await press(page.getByRole('dialog'), 'Close');
  await openTab(page, 'Report');
  await press(page, 'Use this place');
  await see(page, 'Short title');
});
