// The panel in Swahili, in French, and in a long right-to-left language that the server reads from LOCALES_DIR.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { desktop, inspect, phone, report, test } from './harness.js';
import { assertFits, becomes, card, dialog, flag, open, press, publish, settled, useScreen } from './panel-helpers.js';

const wordsIn = (folder) => JSON.parse(readFileSync(`${folder}/panel.json`, 'utf8'));
const languages = { sw: wordsIn('../locales/sw'), fr: wordsIn('../locales/fr'), ar: wordsIn(`${process.env.LOCALES_DIR}/ar`) };

for (const [code, words] of Object.entries(languages)) {
  test(`${code}: the switcher changes the language, and a spot is dealt with at 320 px`, async (t) => {
    const original = await publish();
    const spot = await report({ title: 'Boda riders grab phones', lat: original.lat + 0.0003 });
    await flag(spot, 'resolved');
    const page = await open(t, phone, 'more');
    await page.locator('main select').selectOption(code);
    await page.getByRole('heading', { name: words.pages.more }).waitFor();
    await useScreen(page, 320, 16);
    await assertFits(page, `${code}-more`);

    await page.goto('/admin#/flagged');
    await card(page, spot).scrollIntoViewIfNeeded();
    assert.doesNotMatch(await page.locator('body').innerText(), /undefined|\{\{|=>/);
    await assertFits(page, `${code}-queue`);
    await press(card(page, spot), words.spot.more);
    await assertFits(page, `${code}-menu`);
    await press(dialog(page), words.actions.verify);
    await becomes(spot, 'moderator_verified', true);

    if (code !== 'ar') return;
    await page.setViewportSize(desktop.viewport);
    await page.goto('/admin#/all');
    await card(page, spot).waitFor();
    await settled(page);
    const [bar, first] = [await page.locator('.sections').boundingBox(), await card(page, spot).boundingBox()];
    assert.ok(first.x + first.width <= bar.x, 'the sections are on the right, clear of the cards');
    await inspect(page, 'panel-right-to-left');
  });
}
