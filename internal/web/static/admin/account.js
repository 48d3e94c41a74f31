// A moderator's own password and second factor.

import { api, asApiError } from '../shared/api.js';
import { button, el } from '../shared/dom.js';
import { actionButton, showNotice } from '../shared/notice.js';
import { turnAlertsOff } from './alerts.js';
import { input, openForm, passwordInput, showSecret, submit } from './form.js';
import { heading } from './page.js';
import { setUser } from './session.js';
import { words } from './words.js';
import { send } from './write.js';

/** @type {(path: string, body?: unknown) => Promise<any>} */
const post = (path, body) => send('POST', `/api/auth/${path}`, body);

const currentPassword = () => passwordInput(words.account.current, 'password', 'current');
const anyCode = () => input(words.account.anyCode, 'code', { autocomplete: 'one-time-code', autocapitalize: 'none', required: true });

/** @param {Page} page */
export function accountPage({ name, user }) {
  /** @type {(title: string, about: string, control: HTMLElement) => HTMLElement} */
  const row = (title, about, control) =>
    el('li', {}, el('div', { class: 'about' }, el('h2', {}, title), el('p', { class: 'muted' }, about)), control);
  return [heading(name), el('ul', { class: 'card rows' },
    row(user.email, words.team.roles[user.role], actionButton(words.account.signOut, () => signOut(user), 'small')),
    row(words.password, words.account.passwordAdvice, button(words.team.change, openPassword, 'small')),
    user.totp
      ? row(words.fields.totp, words.account.totpOn, button(words.account.turnOff, () => openTurnOff(user), 'small'))
      : row(words.fields.totp, words.account.totpOff, button(words.account.turnOn, () => openTurnOn(user), 'small')),
    user.totp && row(words.account.recovery, words.account.renewAdvice, button(words.account.renew, openRenewal, 'small')))];
}

/** @param {Account} user */
async function signOut(user) {
  try {
    await turnAlertsOff(user);
    await api('/api/auth/logout', { method: 'POST' });
  } catch (error) {
    if (asApiError(error).status !== 401) throw error;
  }
  setUser(null);
}

function openPassword() {
  openForm(words.account.changePassword, [
    currentPassword(),
    passwordInput(words.account.next, 'new_password', 'new', words.passwordHint),
  ], submit(words.save), async (values) => {
    await post('password', values);
    showNotice(words.account.passwordChanged);
  });
}

/** @param {Account} user */
function openTurnOn(user) {
  openForm(words.fields.totp, [currentPassword()], submit(words.next), async (values) => openEnrolment(user, await post('totp', values)));
}

/**
 * @param {Account} user
 * @param {Reply<'beginTOTP'>} enrolment
 */
function openEnrolment(user, { qr, secret, uri }) {
  openForm(words.fields.totp, [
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
    showRecoveryCodes(codes);
  });
}

function openRenewal() {
  openForm(words.account.renewTitle, [currentPassword(), anyCode()], submit(words.account.renew), async (values) => {
    showRecoveryCodes((await post('totp/recovery-codes', values)).recovery_codes);
  });
}

/** @param {string[]} codes */
const showRecoveryCodes = (codes) => showSecret(words.account.recovery, words.account.recoveryAdvice, codes.join('\n'), words.account.kept);

/** @param {Account} user */
function openTurnOff(user) {
  openForm(words.fields.totp, [
    currentPassword(),
    anyCode(),
  ], submit(words.account.turnOff, 'danger'), async (values) => {
    await post('totp/disable', values);
    setUser({ ...user, totp: false });
  });
}
