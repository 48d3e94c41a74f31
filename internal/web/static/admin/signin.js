// Signing in, and creating the first admin.

import { api } from '../shared/api.js';
import { closeButton, el, keepOpen, openDialog } from '../shared/dom.js';
import { logo } from '../shared/icons.js';
import { languageSwitcher } from '../shared/switcher.js';
import { form, input, passwordInput, submit } from './form.js';
import { words } from './words.js';

/** @typedef {(user: Account) => void} OnSignIn */

const emailInput = (value = '') => input(words.email, 'email', { type: 'email', autocomplete: 'username', required: true, value });

/**
 * @param {string} title
 * @param {Child[]} children
 */
const signedOutPage = (title, ...children) => el('div', { class: 'signed-out stack' },
  el('p', { class: 'brand' }, logo(), words.name),
  el('div', { class: 'card stack' }, el('h1', {}, title), children),
  languageSwitcher());

/**
 * @param {OnSignIn} onSignIn
 * @param {HTMLElement[]} otherButtons
 */
function signInForm(onSignIn, email = '', otherButtons = []) {
  return form([
    emailInput(email),
    passwordInput(words.password, 'password', 'current'),
    input(words.signIn.code, 'code', { autocomplete: 'one-time-code', autocapitalize: 'none' }, words.signIn.codeHint),
  ], [...otherButtons, submit(words.signIn.title)], async (body) => onSignIn((await api('/api/auth/login', { method: 'POST', body })).user));
}

/** @param {OnSignIn} onSignIn */
export const signInPage = (onSignIn) => signedOutPage(words.signIn.title, signInForm(onSignIn));

/**
 * Asks for a sign-in in a dialog, over the page as it stands. Resolves to null if the user signs out instead.
 * @param {string} email
 * @returns {Promise<Account | null>}
 */
export function askToSignInAgain(email) {
  return new Promise((resolve) => {
    /** @param {Account} user */
    const onSignIn = (user) => {
      resolve(user);
      dialog.close();
    };
    const dialog = openDialog(words.signIn.ended, el('p', {}, words.signIn.endedAdvice),
      signInForm(onSignIn, email, [closeButton(words.account.signOut, 'wide')]));
    keepOpen(dialog);
    dialog.addEventListener('close', () => resolve(null));
  });
}

/**
 * @param {string | undefined} token from the link that the server printed
 * @param {OnSignIn} onSignIn
 */
export function setUpPage(token, onSignIn) {
  return signedOutPage(words.signIn.setUp, el('p', { class: 'muted' }, words.signIn.setUpAdvice), form([
    emailInput(),
    passwordInput(words.password, 'password', 'new', words.passwordHint),
  ], [submit(words.signIn.create)], async (values) => {
    const { user } = await api('/api/auth/setup', { method: 'POST', body: { ...values, token: token ?? '' } });
    history.replaceState(null, '', location.pathname);
    onSignIn(user);
  }));
}
