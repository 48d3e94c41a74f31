// Push notifications for a moderator, which each device turns on for itself.

import { asApiError } from '../shared/api.js';
import { el } from '../shared/dom.js';
import { actionButton, showNotice } from '../shared/notice.js';
import { canPush, currentSubscription, needsHomeScreen, subscribe } from '../shared/push.js';
import { load, save } from '../shared/storage.js';
import { heading, loading, reload } from './page.js';
import { call } from './session.js';
import { words } from './words.js';

/** The map's watch shares the browser's subscription, so having one does not show that these alerts are on. */
const SUBSCRIBED_ACCOUNT = 'alertsAccount';

/** @param {Account} user */
const subscriptionOf = async (user) => (load(SUBSCRIBED_ACCOUNT) === user.id ? currentSubscription() : null);

/** @param {PushSubscriptionJSON} subscription */
const register = (subscription) => call('/api/admin/push', { method: 'PUT', body: { subscription } });

/**
 * Sends this device's subscription again, since a browser may replace it, and the server drops one that fails.
 * @param {Account} user
 */
export async function refreshAlerts(user) {
  const subscription = await subscriptionOf(user);
  if (subscription) await register(subscription).catch(asApiError); // It is tried again at the next visit.
}

/** @param {Account} user */
export async function turnAlertsOff(user) {
  const subscription = await subscriptionOf(user);
  if (!subscription) return;
  await call('/api/admin/push', { method: 'DELETE', query: { endpoint: subscription.endpoint } });
  save(SUBSCRIBED_ACCOUNT, null);
}

/** @param {Page} page */
export function alertsPage({ name, region: { push_key: key }, user }) {
  /** @type {(label: string, work: () => Promise<void>, done: string, look?: string) => HTMLElement} */
  const toggle = (label, work, done, look) => actionButton(label, async () => {
    await work();
    showNotice(done);
    reload();
  }, look);

  async function status() {
    if (!key) return [el('p', { class: 'callout' }, words.alerts.notSetUp)];
    if (!canPush()) return [el('p', { class: 'callout' }, needsHomeScreen() ? words.alerts.homeScreen : words.alerts.unsupported)];
    if (await subscriptionOf(user)) {
      return [el('p', { class: 'callout good' }, words.alerts.on), toggle(words.account.turnOff, () => turnAlertsOff(user), words.alerts.off)];
    }
    const turnOn = async () => {
      await register(await subscribe(key));
      save(SUBSCRIBED_ACCOUNT, user.id);
    };
    return [toggle(words.alerts.turnOn, turnOn, words.saved, 'primary')];
  }
  return [heading(name), el('div', { class: 'card narrow stack' }, el('p', {}, words.alerts.advice), loading(status))];
}
