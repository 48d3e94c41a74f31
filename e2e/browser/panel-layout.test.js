// Every page and dialog of the panel fits a small phone, with text at its usual size and at twice that.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { phone, report, test } from './harness.js';
import { card, dialog, flag, open, press, publish, vote } from './panel-helpers.js';

/** Runs in the page. Lists the controls that stick out of their card, dialog or screen, or whose text sticks out of them. */
function overflowing() {
  const controls = Array.from(document.querySelectorAll('button, a, input, select, textarea, h1, h2'));
  return controls.filter((control) => control.offsetWidth && !control.closest('.minimap, table')).filter((control) => {
    const box = control.getBoundingClientRect();
    const frame = (control.parentElement.closest('.card, .dialog, .notice') ?? document.documentElement).getBoundingClientRect();
    const spills = control.matches('button, nav a') && (control.scrollWidth > control.clientWidth + 1 || control.scrollHeight > control.clientHeight + 1);
    return box.left < frame.left - 1 || box.right > frame.right + 1 || spills;
  }).map((control) => control.outerHTML);
}

for (const [width, fontSize] of [[320, 16], [320, 32], [360, 24]]) {
  test(`nothing overflows at ${width} px with ${fontSize} px text`, async (t) => {
    const original = await publish({ title: 'Phone snatching near the market gate' });
    const spot = await report({ title: 'Boda riders grab phones at Kalerwe', area: 'Kalerwe', severity: 2, lat: original.lat + 0.0003 });
    await flag(spot, 'duplicate', 'Same as the one at the gate');
    await vote(spot, -1, 4);

    const page = await open(t, { ...phone, viewport: { width, height: 640 } }, 'more');
    await (await page.context().newCDPSession(page)).send('Page.setFontSizes', { fontSizes: { standard: fontSize } });
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).fontSize), `${fontSize}px`);
    async function check(name) {
      await page.getByText('Loading…').waitFor({ state: 'detached' });
      if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `fit-${width}-${fontSize}-${name}.png`) });
      assert.deepEqual(await page.evaluate(overflowing), [], name);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, name);
    }

    await page.goto('/admin#/disputed');
    await card(page, spot).waitFor();
    await check('queue');
    await card(page, spot).getByRole('checkbox').check();
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    await check('selection');
    await press(page, 'Clear the selection');
    for (const [label, ...further] of [['Edit'], ['Merge'], ['More'], ['More', 'Reject source']]) {
      await press(card(page, spot), label);
      for (const next of further) await press(dialog(page), next);
      await dialog(page).waitFor();
      await check([label, ...further].join('-'));
      await dialog(page).evaluate((element) => element.close());
    }
    await press(card(page, spot), 'Keep');
    await page.getByText('All clear').waitFor();
    await check('notice');

    for (const name of ['all', 'more', 'log', 'refusals', 'team', 'settings', 'account']) {
      await page.goto(`/admin#/${name}`);
      await page.locator(`a[href="#/${name}"][aria-current]`).waitFor({ state: 'attached' });
      await check(name);
    }
  });
}
