// What a visitor does on the map page. Tests share a server, so each works in a place of its own.

import { newPage, phone } from './harness.js';

/** Opens the map where it was left at the last visit, on a phone that is there. `before` prepares the page. */
export async function visit(t, at, { zoom = 17, path = '/', before, ...options } = {}) {
  const page = await newPage(t, { ...phone, serviceWorkers: 'block', permissions: ['geolocation'], geolocation: position(at), ...options });
  await page.addInitScript((view) => localStorage.setItem('spotwatch.view', view), JSON.stringify({ center: at, zoom }));
  await before?.(page);
  await page.goto(path);
  await page.getByRole('navigation').waitFor();
  return page;
}

export const position = ({ lat, lng }) => ({ latitude: lat, longitude: lng });

export const north = ({ lat, lng }, meters) => ({ lat: lat + meters / 111_195, lng });

/** Presses the one button in scope that has this name. */
export const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();

export const openTab = (page, name) => press(page.getByRole('navigation'), name);

export const sheet = (page) => page.locator('.sheet');

/** The map's marks whose names have these words. */
export const marks = (page, name = '') => page.locator('.map').getByRole('button', { name });

/** Waits for the words to show. */
export const see = (scope, words) => scope.getByText(words).filter({ visible: true }).first().waitFor();

/** Returns a list that fills with the page's requests to one path. */
export function record(page, path) {
  const requests = [];
  page.on('request', (request) => new URL(request.url()).pathname.startsWith(path) && requests.push(request));
  return requests;
}
