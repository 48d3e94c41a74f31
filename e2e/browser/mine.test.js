// "Your reports": what has become of each, and taking one back.

import assert from 'node:assert/strict';
import { asAdmin, call, inspect, moderate, report, test } from './harness.js';
import { holdRequests, north, openTab, press, reportHere, see, sendAsAPerson, sheet, spotsAt, visit } from './visitor.js';

async function openOwnReports(page) {
  await openTab(page, 'Spots');
  await press(page, 'Your reports');
}

/** Sends a report from the page, and returns its spot's id. */
async function send(page, title, { held = false } = {}) {
  await reportHere(page, title);
  if (held) await page.locator('[name=website]').fill('a filled honeypot');
  const reply = page.waitForResponse((response) => response.request().method() === 'POST');
  await sendAsAPerson(page);
  await see(page, 'Thank you');
  return (await (await reply).json()).spot;
}

test('the list follows an approval, a rejection and an erasure', async (t) => {
  const page = await visit(t, { lat: 2, lng: 33 }, { failures: /404|ERR_FAILED/ });
  const spot = await send(page, 'Watched', { held: true });
  await openOwnReports(page);
  await see(sheet(page), 'Waiting for a moderator');
  await moderate(spot, 'approve');
  await see(sheet(page), /^On the map$/);
  await moderate(spot, 'reject');
  await see(sheet(page), 'Rejected by a moderator');
  await inspect(page, 'mine');

  await page.route(`**/api/spots/${spot.id}`, (route) => route.abort());
  await asAdmin('DELETE', `/spots/${spot.id}`);
  await openOwnReports(page);
  await see(sheet(page), 'could not be checked');
  await page.unrouteAll();
  await openOwnReports(page);
  await see(sheet(page), 'Deleted');
  await press(page, 'Forget');
  await see(sheet(page), 'You have no reports');
});

test('Withdraw says beforehand that a moderator must decide, and the list says so afterwards', async (t) => {
  const at = { lat: 2.1, lng: 33 };
  const page = await visit(t, at);
  const spot = await send(page, 'Backed by another');
  await openOwnReports(page);
  await press(page, 'Withdraw');
  await see(page.getByRole('dialog'), 'It will be deleted');
  await press(page, 'Cancel');

  await call('POST', `/api/spots/${spot.id}/vote`, { value: 1 });
  await press(page, 'Withdraw');
  await see(page.getByRole('dialog'), 'until a moderator has decided');
  await press(page, 'Ask a moderator');
  await see(sheet(page), 'Withdrawal waits for a moderator');
  await page.reload();
  await openOwnReports(page);
  await see(sheet(page), 'Withdrawal waits for a moderator');
  await spotsAt(at, 1);
});

test('a report that was merged leads to the spot that stayed', async (t) => {
  const at = { lat: 2.2, lng: 33 };
  const page = await visit(t, at, { failures: /404/ });
  const spot = await send(page, 'Mine');
  const other = await report({ ...north(at, 40), title: 'The one that stays' });
  await openOwnReports(page);
  await asAdmin('POST', `/spots/${spot.id}/merge`, { into: other.id });
  await see(sheet(page), 'Merged into another spot');
  await press(page, 'View');
  await see(sheet(page), 'The one that stays');
});

for (const [i, when] of ['was sent', 'is on its way'].entries()) {
  test(`Discard withdraws a report that ${when} by the time that it is confirmed`, async (t) => {
    const at = { lat: 2.3 + i / 10, lng: 33 };
    const page = await visit(t, at, { failures: /net::ERR_|404/ });
    await page.context().setOffline(true);
    await reportHere(page, 'Regretted');
    await press(page, 'Send report');
    await press(page, '1 report waiting to be sent');
    await press(page, 'Discard');

    const release = await holdRequests(page, '**/api/spots');
    const posted = page.waitForRequest('**/api/spots');
    await page.context().setOffline(false);
    await posted;
    if (when === 'was sent') {
      release();
      await see(page, 'Your report is on the map');
    }
    await press(page.getByRole('dialog'), 'Discard');
    release();
    await see(page, 'Your report is withdrawn');
    await spotsAt(at, 0);
    await see(sheet(page), 'You have no reports');
  });
}

for (const [i, arrived] of [true, false].entries()) {
  test(`a discarded report whose ${arrived ? 'reply' : 'request'} was lost is off the map once the link is back`, async (t) => {
    const at = { lat: 2.5 + i / 10, lng: 33 };
    const page = await visit(t, at, { failures: /ERR_FAILED|404|410/ });
    let linkIsBack = false;
    await page.route('**/api/spots', async (route) => {
      if (linkIsBack) return route.continue();
      if (arrived) await route.fetch();
      return route.abort();
    });
    await reportHere(page, 'Regretted');
    await sendAsAPerson(page);
    await press(page, '1 report waiting to be sent');
    await spotsAt(at, Number(arrived));
    await press(page, 'Discard');
    await press(page.getByRole('dialog'), 'Discard');
    await see(sheet(page), 'Waiting to be withdrawn');
    // Another report that must wait out a 429 does not hold the withdrawal up.
    await page.evaluate(() => {
      const name = Object.keys(localStorage).find((key) => key.endsWith('reports'));
      const [entry] = JSON.parse(localStorage[name]);
      localStorage[name] = JSON.stringify([entry, { ...entry, key: 'paused', state: 'waiting', pause: { from: Date.now(), ms: 3_600_000 } }]);
    });

    // Any sooner, a retry by the old page could get through, and its notice would go with the reload.
    page.once('domcontentloaded', () => { linkIsBack = true; });
    const repeated = page.waitForResponse('**/api/spots');
    await page.reload();
    assert.equal((await repeated).status(), arrived ? 201 : 410, 'a report that had not arrived is never stored');
    await see(page, 'Your report is withdrawn');
    await spotsAt(at, 0);
  });
}

test('a discarded report whose withdrawal is refused says so, and can be withdrawn later', async (t) => {
  const at = { lat: 2.7, lng: 33 };
  const page = await visit(t, at, { failures: /ERR_FAILED|403|404/ });
  let linkIsBack = false;
  await page.route('**/api/spots', async (route) => {
    const response = await route.fetch();
    return linkIsBack ? route.fulfill({ response }) : route.abort();
  });
  let refuses = true;
  await page.route('**/api/spots/*', (route) => (refuses && route.request().method() === 'DELETE'
    ? route.fulfill({ status: 403, json: { error: 'A proxy is in the way.' } })
    : route.continue()));
  await reportHere(page, 'Regretted');
  await sendAsAPerson(page);
  await press(page, '1 report waiting to be sent');
  await press(page, 'Discard');
  await press(page.getByRole('dialog'), 'Discard');
  await see(sheet(page), 'Waiting to be withdrawn');

  linkIsBack = true;
  await page.evaluate(() => dispatchEvent(new Event('online')));
  await see(page, 'could not be withdrawn. A proxy is in the way.');
  await spotsAt(at, 1);

  refuses = false;
  await press(page, 'Dismiss');
  await press(sheet(page), 'Withdraw');
  await press(page.getByRole('dialog'), 'Withdraw');
  await see(page, 'Your report is withdrawn');
  await spotsAt(at, 0);
});
