// The service worker and its push subscription. A browser has one of each for this site, so the map's watch and a
// moderator's alerts share them.

import { Failure } from './notice.js';
import { text } from './text.js';

/** Without HTTPS there is no service worker. The map then still works, but does not open offline. */
export const registerWorker = () => navigator.serviceWorker?.register(new URL('../map/worker.js', import.meta.url).href, { scope: '/' });

export const canPush = () => 'serviceWorker' in navigator && 'PushManager' in window;

/** An iPhone or iPad offers push only to a page that was added to the Home Screen. Only they have `standalone`. */
export const needsHomeScreen = () => !canPush() && /** @type {{standalone?: boolean}} */ (navigator).standalone === false;

/** The subscription as JSON, or null. It never prompts. */
export async function currentSubscription() {
  const registration = await navigator.serviceWorker?.getRegistration('/');
  return (await registration?.pushManager?.getSubscription())?.toJSON() ?? null;
}

/**
 * Asks for permission, so it must be called straight from a tap.
 * @param {string} key the region's `push_key`
 */
export async function subscribe(key) {
  if (await window.Notification?.requestPermission() !== 'granted') throw new Failure(text.errors.pushDenied);
  try {
    await registerWorker();
    const { pushManager } = await navigator.serviceWorker.ready;
    const options = { userVisibleOnly: true, applicationServerKey: key };
    const subscription = await pushManager.subscribe(options).catch(async (error) => {
      if (error.name !== 'InvalidStateError') throw error;
      // The browser is subscribed with a key that the server no longer has.
      await (await pushManager.getSubscription())?.unsubscribe();
      return pushManager.subscribe(options);
    });
    return subscription.toJSON();
  } catch {
    throw new Failure(text.errors.pushFailed);
  }
}
