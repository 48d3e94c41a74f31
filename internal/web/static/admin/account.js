// A moderator's own password and second factor.

import { asApiError } from '../shared/api.js';
import { button, el, oneAtATime, openDialog } from '../shared/dom.js';
import { showError, showNotice } from '../shared/notice.js';
import { ask, input, passwordInput, submit } from './form.js';
import { heading } from './page.js';
import { setUser, signed } from './session.js';
import { words } from './words.js';

/** @typedef {Schemas['Account']} Account */

/** @type {(path: string, body?: unknown) => Promise<any>} */
const post = (path, body) => signed(`/api/auth/${path}`, { method: 'POST', body });

const currentPassword = () => passwordInput(words.account.current, 'password', 'current');

/** @param {import('./page.js').Visit} visit */
export function accountPage({ name, user }) {
  /** @type {(title: string, about: string, control: HTMLElement) => HTMLElement} */
  const row = (title, about, control) =>
    el('li', {}, el('div', { class: 'about' }, el('h2', {}, title), el('p', { class: 'muted' }, about)), control);
  const signOut = oneAtATime(() => post('logout').then(() => setUser(null), (error) => showError(asApiError(error))));
  return [heading(name), el('ul', { class: 'card rows' },
    row(user.email, words.team.roles[user.role], button(words.account.signOut, signOut, 'small')),
    row(words.password, words.account.passwordAdvice, button(words.team.change, openPassword, 'small')),
    user.totp
      ? row(words.fields.totp, words.account.totpOn, button(words.account.turnOff, () => openTurnOff(user), 'small'))
      : row(words.fields.totp, words.account.totpOff, button(words.account.turnOn, () => openTurnOn(user), 'small')))];
}

function openPassword() {
  ask(words.account.changePassword, [
    currentPassword(),
    passwordInput(words.account.next, 'new_password', 'new', words.passwordHint),
  ], submit(words.save), async (values) => {
    await post('password', values);
    showNotice(words.account.passwordChanged);
  });
}

/** @param {Account} user */
function openTurnOn(user) {
  ask(words.fields.totp, [currentPassword()], submit(words.account.proceed), async (values) => openEnrolment(user, await post('totp', values)));
}

/**
 * @param {Account} user
 * @param {Reply<'beginTOTP'>} enrolment
 */
function openEnrolment(user, { qr, secret, uri }) {
  ask(words.fields.totp, [
    el('p', {}, words.account.scan),
    el('div', { class: 'enrolment' },
      el('img', { src: qr, alt: words.account.qr, width: 176, height: 176 }),
      el('code', {}, secret),
      el('a', { href: uri }, words.account.openApp)),
    input(words.account.appCode, 'code', { inputmode: 'numeric', autocomplete: 'one-time-code', required: true }),
  ], submit(words.account.turnOn), async (values) => {
    /** @type {Reply<'confirmTOTP'>} */
    const { recovery_codes: codes } = await post('totp/confirm', values);
    setUser({ ...user, totp: true });
    const dialog = openDialog(words.account.recovery,
      el('p', {}, words.account.recoveryAdvice),
      el('pre', { class: 'callout codes' }, codes.join('\n')),
      button(words.account.kept, () => dialog.close(), 'primary'));
    dialog.setAttribute('closedby', 'none'); // a stray tap would lose them for good
  });
}

/** @param {Account} user */
function openTurnOff(user) {
  ask(words.fields.totp, [
    currentPassword(),
    input(words.account.anyCode, 'code', { autocomplete: 'one-time-code', autocapitalize: 'none', required: true }),
  ], submit(words.account.turnOff, 'danger'), async (values) => {
    await post('totp/disable', values);
    setUser({ ...user, totp: false });
  });
}
