// Every page and dialog of the panel fits a small phone, with text at its usual size and at twice that.

import { phone, report, test } from './harness.js';
import { assertFits, card, dialog, flag, open, press, publish, useScreen, vote } from './panel-helpers.js';

for (const [width, fontSize] of [[320, 16], [320, 32], [360, 24]]) {
  test(`nothing overflows at ${width} px with ${fontSize} px text`, async (t) => {
    const original = await publish({ title: 'Phone snatching near the market gate' });
    const spot = await report({ title: 'Boda riders grab phones at Kalerwe', area: 'Kalerwe', severity: 2, lat: original.lat + 0.0003 });
    await flag(spot, 'resolved', 'There are lights now');
    await vote(spot, -1, 4);

    const page = await open(t, phone, 'more');
    await useScreen(page, width, fontSize);
    const check = (name) => assertFits(page, `${width}-${fontSize}-${name}`);

    await page.goto('/admin#/disputed');
    await card(page, spot).waitFor();
    await check('queue');
    await card(page, spot).getByRole('checkbox').check();
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    await check('selection');
    await press(page, 'Clear the selection');
    for (const [label, ...further] of [['Edit'], ['Merge'], ['More'], ['More', 'Reject source'], ['Who voted or flagged']]) {
      await press(card(page, spot), label);
      for (const next of further) await press(dialog(page), next);
      await dialog(page).waitFor();
      await check([label, ...further].join('-'));
      await dialog(page).evaluate((element) => element.close());
    }
    await press(card(page, spot), 'Keep');
    await page.getByText('All clear').waitFor();
    await check('notice');

    for (const name of ['all', 'more', 'log', 'refusals', 'team', 'settings', 'account', 'categories']) {
      await page.goto(`/admin#/${name}`);
      await page.locator(`a[href="#/${name}"][aria-current]`).waitFor({ state: 'attached' });
      await check(name);
    }
    for (const label of ['Add a category', 'Use presets']) {
      await press(page, label);
      await check(label);
      await press(page, 'Cancel');
    }
  });
}
