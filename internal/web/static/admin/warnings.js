// What the server says is wrong with its set-up, at the top of every page.

import { el, fill } from '../shared/dom.js';
import { iconButton } from '../shared/icons.js';
import { load, save } from '../shared/storage.js';
import { text } from '../shared/text.js';

/** Each replica notices its own faults, so a warning stays for a while after the last reply that had it. */
const KEEP_MS = 2 * 60_000;
/** Only the operator can act on a warning, so others may put it away for a week. */
const DISMISSED_MS = 7 * 86_400_000;

export const warnings = el('div', { class: 'stack warnings' });

/** @type {Map<string, number>} */
const lastSeen = new Map();
let drawn = '';

/** @param {string[]} current */
export function showWarnings(current) {
  for (const warning of current) lastSeen.set(warning, Date.now());
  /** @type {Record<string, number>} */
  const dismissed = load('dismissedWarnings') ?? {};
  const shown = [...lastSeen]
    .filter(([warning, seen]) => Date.now() - seen < KEEP_MS && Date.now() - (dismissed[warning] ?? 0) > DISMISSED_MS)
    .map(([warning]) => warning);
  if (drawn === shown.join()) return;
  drawn = shown.join();
  fill(warnings, shown.map((warning) => el('div', { class: 'callout warn dismissible' },
    // The server puts a command between backticks.
    el('p', {}, warning.split('`').map((part, index) => (index % 2 ? el('code', {}, part) : part))),
    iconButton('close', text.dismiss, () => {
      save('dismissedWarnings', { ...load('dismissedWarnings'), [warning]: Date.now() });
      showWarnings([]);
    }))));
}
