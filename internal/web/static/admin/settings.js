// The settings that admins choose.

import { el } from '../shared/dom.js';
import { showNotice } from '../shared/notice.js';
import { checkbox, form, input, submit } from './form.js';
import { heading, loading } from './page.js';
import { signed, write } from './session.js';
import { words } from './words.js';

/** @param {import('./page.js').Visit} visit */
export function settingsPage({ name }) {
  return [heading(name), loading(async () => {
    const settings = await signed('/api/admin/settings');
    return el('div', { class: 'card narrow' }, form([
      checkbox(words.fields.requireApproval, 'requireApproval', settings.requireApproval, words.settings.approvalHint),
      input(words.fields.autoHideThreshold, 'autoHideThreshold',
        { type: 'number', min: 0, max: 50, required: true, value: settings.autoHideThreshold }, words.settings.thresholdHint),
    ], [submit(words.save)], async ({ requireApproval, autoHideThreshold }) => {
      await write('PUT', '/settings', { requireApproval: Boolean(requireApproval), autoHideThreshold: Number(autoHideThreshold) });
      showNotice(words.saved);
    }));
  })];
}
