// The pages for someone who is not signed in.

import { api } from '../shared/api.js';
import { el } from '../shared/dom.js';
import { form, input, passwordInput, submit } from './form.js';
import { logo } from './navigation.js';
import { session, setUser } from './session.js';
import { words } from './words.js';

const emailInput = () => input(words.email, 'email', { type: 'email', autocomplete: 'username', required: true });

/**
 * @param {string} title
 * @param {import('../shared/dom.js').Child[]} children
 */
const door = (title, ...children) => el('div', { class: 'door stack' },
  el('p', { class: 'brand' }, logo(), words.name),
  el('div', { class: 'card stack' }, el('h1', {}, title), children));

export function signInPage() {
  return door(words.signIn.title, session.ended && el('p', { class: 'callout warn' }, words.signIn.ended), form([
    emailInput(),
    passwordInput(words.password, 'password', 'current'),
    input(words.signIn.code, 'code', { autocomplete: 'one-time-code', autocapitalize: 'none' }, words.signIn.codeHint),
  ], [submit(words.signIn.title)], async (body) => setUser((await api('/api/auth/login', { method: 'POST', body })).user)));
}

/** @param {string} token from the link that the server printed */
export function setUpPage(token = '') {
  return door(words.signIn.setUp, el('p', { class: 'muted' }, words.signIn.setUpAdvice), form([
    emailInput(),
    passwordInput(words.password, 'password', 'new', words.passwordHint),
  ], [submit(words.signIn.create)], async (values) => {
    const { user } = await api('/api/auth/setup', { method: 'POST', body: { ...values, token } });
    history.replaceState(null, '', location.pathname);
    setUser(user);
  }));
}
