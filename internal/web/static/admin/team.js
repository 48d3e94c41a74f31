// The accounts, for admins.

import { ApiError } from '../shared/api.js';
import { button, closeButton, el, field, select } from '../shared/dom.js';
import { showNotice } from '../shared/notice.js';
import { mergeIntoForm } from './conflict.js';
import { checkbox, input, openConfirmation, openForm, passwordInput, submit } from './form.js';
import { heading, loading, reload } from './page.js';
import { call, session, setUser } from './session.js';
import { words } from './words.js';
import { hasValues, isConflict, write } from './write.js';

/** @type {() => Promise<Account[]>} */
const readTeam = async () => (await call('/api/admin/team')).users;

/** @param {string} role */
const roleField = (role) => field(words.fields.role, select('role', words.team.roles, role), words.team.roleHint);

/** @param {Page} page */
export function teamPage({ name, user }) {
  return [heading(name, button(words.team.add, openAdd, 'primary')), loading(async () => {
    const users = await readTeam();
    return el('ul', { class: 'card rows' }, users.map((member) => el('li', {},
      el('div', { class: 'about' },
        el('h2', {}, member.email),
        el('p', { class: 'row' },
          el('span', { class: 'tag' }, words.team.roles[member.role]),
          member.totp && el('span', { class: 'tag good' }, words.fields.totp),
          member.id === user.id && el('span', { class: 'tag good' }, words.team.you))),
      button(words.team.change, () => openChange(member), 'small'))));
  })];
}

function openAdd() {
  openForm(words.team.add, [
    input(words.email, 'email', { type: 'email', autocomplete: 'off', required: true }),
    passwordInput(words.password, 'password', 'new', words.passwordHint),
    roleField('moderator'),
  ], submit(words.save), async (values) => {
    await write('POST', '/team', values,
      ({ action, after }) => action === 'account_added' && hasValues(after, { email: values.email.trim().toLowerCase(), role: values.role }));
    showNotice(words.team.added);
    reload();
  });
}

/** @param {Account} member */
function openChange(member) {
  const isColleague = member.id !== session.user?.id;
  const form = openForm(member.email, [
    roleField(member.role),
    isColleague && input(words.team.newPassword, 'password', { type: 'password', autocomplete: 'new-password' }, words.team.newPasswordHint),
    isColleague && member.totp && checkbox(words.team.removeTOTP, 'remove_totp', false),
    closeButton(words.team.remove, 'reject', () => openRemove(member)),
  ], submit(words.save), async ({ role, password, remove_totp: removeTOTP }) => {
    const { id, version } = member;
    const logged = password ? 'password_changed' : 'account_changed';
    try {
      const reply = await write('PATCH', `/team/${id}`, { role, password: password || undefined, remove_totp: Boolean(removeTOTP), version },
        ({ action, after }) => action === logged && hasValues(after, { id, role, version: version + 1 }));
      showNotice(words.saved);
      if (isColleague) reload();
      else setUser(reply.user ?? reply.entry.after);
    } catch (error) {
      const base = { role: member.role };
      member = await changedAccount(member, error);
      throw new ApiError(409, { error: mergeIntoForm(form, base, { role: member.role }) });
    }
  });
}

/** @param {Account} member */
function openRemove(member) {
  openConfirmation(words.team.removeTitle({ email: member.email }), words.team.removeAdvice, words.team.remove, async () => {
    try {
      await write('DELETE', `/team/${member.id}?version=${member.version}`, undefined,
        ({ action, before }) => action === 'account_removed' && before?.id === member.id);
      reload();
    } catch (error) {
      member = await changedAccount(member, error);
      throw new ApiError(409, { error: words.team.changed({ role: words.team.roles[member.role] }) });
    }
  });
}

/**
 * If a write failed because another admin had changed the account, returns it as it is now. Otherwise throws the error.
 * @param {Account} seen
 * @param {unknown} error
 */
async function changedAccount(seen, error) {
  if (!isConflict(error)) throw error;
  const current = (await readTeam()).find(({ id }) => id === seen.id);
  reload();
  if (!current || current.version === seen.version) throw error;
  return current;
}
