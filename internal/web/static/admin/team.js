// The accounts, for admins.

import { button, el, field, select } from '../shared/dom.js';
import { showNotice } from '../shared/notice.js';
import { ask, checkbox, input, passwordInput, submit } from './form.js';
import { heading, loading, reload } from './page.js';
import { session, setUser, signed, write } from './session.js';
import { words } from './words.js';

/** @typedef {Schemas['Account']} Account */

/** @param {string} role */
const roleField = (role) => field(words.fields.role, select('role', words.team.roles, role), words.team.roleHint);

/** @param {import('./page.js').Visit} visit */
export function teamPage({ name, user }) {
  return [heading(name, button(words.team.add, openAdd, 'primary')), loading(async () => {
    /** @type {Reply<'listTeam'>} */
    const { users } = await signed('/api/admin/team');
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
  ask(words.team.add, [
    input(words.email, 'email', { type: 'email', autocomplete: 'off', required: true }),
    passwordInput(words.password, 'password', 'new', words.passwordHint),
    roleField('moderator'),
  ], submit(words.save), async (values) => {
    await write('POST', '/team', values);
    showNotice(words.team.added);
    reload();
  });
}

/** @param {Account} member */
function openChange(member) {
  const colleague = member.id !== session.user?.id;
  ask(member.email, [
    roleField(member.role),
    colleague && input(words.team.newPassword, 'password', { type: 'password', autocomplete: 'new-password' }, words.team.newPasswordHint),
    colleague && member.totp && checkbox(words.team.removeTOTP, 'remove_totp', false),
    button(words.team.remove, () => openRemove(member), 'reject'),
  ], submit(words.save), async ({ role, password, remove_totp: removeTOTP }) => {
    const { user } = await write('PATCH', `/team/${member.id}`, { role, password: password || undefined, remove_totp: Boolean(removeTOTP) });
    showNotice(words.saved);
    if (colleague) reload();
    else setUser(user);
  });
}

/** @param {Account} member */
function openRemove(member) {
  ask(words.team.removeTitle(member.email), [el('p', {}, words.team.removeAdvice)], submit(words.team.remove, 'danger'), async () => {
    await write('DELETE', `/team/${member.id}`);
    reload();
  });
}
