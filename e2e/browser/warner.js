// What the tests of warnings share.

import { openTab, position, see, visit } from './visitor.js';

/** Opens the page on a phone that counts its beeps and vibrations, and that grants a wake lock only after a tap, as Safari does. */
export function visitWithSignals(t, at, { before, ...options } = {}) {
  return visit(t, at, {
    ...options,
    async before(page) {
      await page.addInitScript(() => {
        const signals = (window.signals = { beeps: 0, vibrations: 0, wakeLocks: 0 });
        let tapped = false;
        addEventListener('pointerdown', () => { tapped = true; }, true);
        const { start } = OscillatorNode.prototype;
        OscillatorNode.prototype.start = function counted(when) {
          signals.beeps++;
          start.call(this, when);
        };
        navigator.vibrate = () => signals.vibrations++;
        navigator.wakeLock.request = async () => {
          if (!tapped) throw new DOMException('No tap yet', 'NotAllowedError');
          signals.wakeLocks++;
          return Object.assign(new EventTarget(), { release: () => signals.wakeLocks-- });
        };
      });
      await before?.(page);
    },
  });
}

export const signals = (page) => page.evaluate(() => window.signals);

export const alarm = (page) => page.locator('.alarm-banner');

export const chip = (page) => page.locator('.chip.warnings');

export const moveTo = (page, at, accuracy = 0) => page.context().setGeolocation({ ...position(at), accuracy });

export async function switchOn(page, expected = 'Warnings are on') {
  await openTab(page, 'Warn me');
  await page.getByRole('switch').check();
  await see(page, expected);
}
