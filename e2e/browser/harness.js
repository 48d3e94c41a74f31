// What every browser test shares. browse() in browser_test.go starts the server and runs the test file.

import assert from 'node:assert/strict';
import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import { after, test as nodeTest } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import axe from 'axe-core';
import { chromium } from 'playwright-core';

const TIMEOUT_MS = 30_000;

export const site = process.env.SPOTWATCH_URL;
export const phone = { viewport: { width: 360, height: 720 }, hasTouch: true, isMobile: true };
export const phoneOnItsSide = { ...phone, viewport: { width: 640, height: 360 } };
export const desktop = { viewport: { width: 1280, height: 800 } };

/** Text that does harm if a page treats it as markup. It fits a title. */
export const hostile = `<img src=x onerror=alert(1)>"'&amp;</p><script>alert(2)</script>`;

/**
 * Each new profile would load the address bar's pop-ups and a spare renderer, for a third of a test's processor time.
 * This switch replaces Playwright's own, so the second line repeats what the tests need of that.
 */
const UNUSED_FEATURES = [
  'WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'WebUIOmniboxFullPopup', 'SpareRendererForSitePerProcess',
  'DestroyProfileOnBrowserClose', 'PaintHolding', 'MediaRouter', 'OptimizationHints', 'NetworkTimeServiceQuerying', 'PreconnectToSearch',
];

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ['--disable-gpu', '--disable-quic', `--disable-features=${UNUSED_FEATURES}`, '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
});
after(() => browser.close());

/** node:test's own, narrowed by ONLY. */
export function test(name, body) {
  if (name.includes(process.env.ONLY ?? '')) nodeTest(name, body);
}

/** Makes the sender a visitor on a network of its own, with budgets and votes that no other test touches. */
const stranger = () => ({ 'X-Forwarded-For': `10.${randomInt(256)}.${randomInt(256)}.${randomInt(256)}` });

/**
 * Returns a blank page in a fresh profile. The test fails on an uncaught exception, a console error (which a breach of
 * the content security policy is), a native dialog, or a request that leaves this machine.
 *
 * `failures` matches the failed requests that the test causes on purpose, as in /429|ERR_INTERNET_DISCONNECTED/.
 * `exceptions` does the same for uncaught ones. Other options go to Playwright's newContext.
 */
export async function newPage(t, { failures, exceptions, ...options } = {}) {
  const context = await browser.newContext({ baseURL: site, extraHTTPHeaders: stranger(), reducedMotion: 'reduce', ...options });
  context.setDefaultTimeout(TIMEOUT_MS);
  const problems = [];
  context.on('weberror', (event) => exceptions?.test(String(event.error())) || problems.push(event.error().stack));
  context.on('console', (message) => {
    const expected = message.text().startsWith('Failed to load resource') && failures?.test(message.text());
    if (message.type() === 'error' && !expected) problems.push(`${message.text()} (${message.location().url})`);
  });
  context.on('dialog', (dialog) => {
    problems.push(`a native dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  context.on('request', (request) => {
    if (new URL(request.url()).hostname !== '127.0.0.1') problems.push(`a request to ${request.url()}`);
  });
  t.after(async () => {
    const seen = [...problems];
    await context.close();
    for (const problem of seen) t.diagnostic(problem); // a test that has already failed would not show them
    assert.deepEqual(seen, []);
  });
  return context.newPage();
}

/** Calls the API as a new stranger, and returns the JSON of a successful reply. */
export async function call(method, path, body, headers = {}) {
  const reply = await fetch(site + path, { method, body: JSON.stringify(body), headers: { ...stranger(), ...headers } });
  const text = await reply.text();
  assert.ok(reply.ok, `${method} ${path}: ${reply.status} ${text}`);
  return text ? JSON.parse(text) : null;
}

let session;

/** Calls the moderators' API as the admin, on a server that was started with `adminEnv`. */
export async function asAdmin(method, path, body) {
  session ??= call('POST', '/api/auth/login', { email: 'admin@example.org', password: 'a long password' });
  return call(method, `/api/admin${path}`, body, { Authorization: `Bearer ${(await session).token}` });
}

/** Takes a moderator's action on a spot as it stands. */
export async function moderate({ id }, action) {
  const { version } = (await asAdmin('GET', `/spots/${id}`)).spot;
  return asAdmin('POST', `/spots/${id}/moderate`, { action, version });
}

/** Reports a spot as a new stranger, and returns it. */
export async function report(fields) {
  const usual = { title: 'Phone snatching', lat: 0.3136, lng: 32.5811, category: 'robbery', severity: 3, time_of_day: 'night' };
  return (await call('POST', '/api/spots', { ...usual, ...fields })).spot;
}

/** Waits until every control takes taps again. */
export const settled = (page) => page.waitForFunction(() => !document.querySelector('[data-settling]'));

/** Presses the one button in scope that has this name, as soon as it takes taps. Playwright's own retries take twice as long. */
export async function press(scope, name) {
  const button = scope.getByRole('button', { name, exact: true });
  await button.evaluate((element) => new Promise((resolve) => {
    const check = () => element.isConnected && element.closest('[data-settling]') || resolve(observer.disconnect());
    const observer = new MutationObserver(check);
    observer.observe(document, { subtree: true, childList: true, attributeFilter: ['data-settling'] });
    check();
  }));
  await button.click();
}

/** Repeats a check until it stops throwing, and returns its result. */
export async function eventually(check) {
  for (const end = Date.now() + TIMEOUT_MS; ; await sleep(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

/**
 * Checks the page as it stands, in light and dark: axe-core finds nothing, and nothing scrolls sideways. With
 * SCREENSHOTS set, it keeps a picture of each under the name.
 */
export async function inspect(page, name) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  // Only colours differ in the dark.
  for (const [colorScheme, rules] of [['dark', { runOnly: ['color-contrast'] }], ['light', {}]]) {
    await page.emulateMedia({ colorScheme });
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${colorScheme}.png`) });
    const { violations } = await page.evaluate((rules) => window.axe.run({ ...rules, preload: false, resultTypes: ['violations'] }), rules);
    const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
    assert.deepEqual(found, [], `${name}, ${colorScheme}:\n${found.join('\n')}`);
  }
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= page.viewportSize().width, `${name} is ${width} px wide`);
}
