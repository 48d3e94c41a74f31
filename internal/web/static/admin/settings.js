// The settings that admins choose.

import { ApiError, asApiError } from '../shared/api.js';
import { el } from '../shared/dom.js';
import { showNotice } from '../shared/notice.js';
import { mergeIntoForm } from './conflict.js';
import { checkbox, checkboxValue, form, input, submit } from './form.js';
import { heading, loading } from './page.js';
import { call } from './session.js';
import { words } from './words.js';
import { hasValues, write } from './write.js';

/** @type {() => Promise<Reply<'getSettings'>>} */
const readSettings = () => call('/api/admin/settings');

/** @param {Reply<'getSettings'>} settings */
const valuesFrom = (settings) =>
  ({ requireApproval: checkboxValue(settings.requireApproval), autoHideThreshold: String(settings.autoHideThreshold) });

/** @param {Page} page */
export function settingsPage({ name }) {
  return [heading(name), loading(async () => el('div', { class: 'card narrow' }, settingsForm(await readSettings())))];
}

/** @param {Reply<'getSettings'>} saved */
function settingsForm(saved) {
  const element = form([
    checkbox(words.fields.requireApproval, 'requireApproval', Boolean(saved.requireApproval), words.settings.approvalHint),
    input(words.fields.autoHideThreshold, 'autoHideThreshold',
      { type: 'number', min: 0, required: true, value: saved.autoHideThreshold }, words.settings.thresholdHint),
  ], [submit(words.save)], async (values) => {
    const wanted = { requireApproval: Boolean(values.requireApproval), autoHideThreshold: Number(values.autoHideThreshold) };
    try {
      await write('PUT', '/settings', { ...wanted, seen: saved },
        (entry) => entry.action === 'settings' && hasValues(entry.after, wanted));
      saved = wanted;
      showNotice(words.saved);
    } catch (error) {
      if (asApiError(error).status !== 409) throw error;
      const base = valuesFrom(saved);
      saved = await readSettings();
      throw new ApiError(409, { error: mergeIntoForm(element, base, valuesFrom(saved)) });
    }
  });
  return element;
}
