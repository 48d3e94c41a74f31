// Puts the page together.

import { button, el, openDialog } from '../shared/dom.js';
import { icon, iconButton } from '../shared/icons.js';
import { text } from '../shared/text.js';
import { showSpot } from './details.js';
import { filtersView } from './filters.js';
import { listView } from './list.js';
import { followChanges, isLive, onLiveChange } from './live.js';
import { goTo, setChip, showAll, mapArea } from './map.js';
import { drawMarkers } from './markers.js';
import { watchOutbox } from './mine.js';
import { isPicking } from './pin.js';
import { region } from './region.js';
import { offerDraft, reportView } from './report.js';
import { searchBox } from './search.js';
import { open, push, setHome, sheet, tabBar } from './sheet.js';
import { resumeWarnings, routeView, statsView, warnView } from './travel.js';

/** A stream that drops is usually back within this time, which is not worth a message. */
const RECONNECT_GRACE_MS = 5000;

/** A fault in the page must not pass for a map with no dangers. */
const showFault = () => setChip('fault', text.map.fault, () => location.reload());
addEventListener('error', (event) => event.error && showFault());
addEventListener('unhandledrejection', showFault);

let graceTimer = 0;
onLiveChange(() => {
  clearTimeout(graceTimer);
  if (isLive()) setChip('live', false);
  else graceTimer = setTimeout(() => setChip('live', text.map.notLive), RECONNECT_GRACE_MS);
});

function showEmergency() {
  const dialog = openDialog(text.emergency.title,
    el('p', {}, text.emergency.advice),
    region.emergency.map((number) => el('a', { class: 'button danger', href: `tel:${number}` }, icon('phone'), text.emergency.call(number))),
    button(text.close, () => dialog.close()));
}

const search = searchBox(text.search.label, text.search.hint, (found) => {
  if (isPicking()) goTo(found, 17);
  else if ('id' in found) showSpot(found.id, open);
  else {
    open(listView());
    // The result has promised these spots, which may be farther away than a street map reaches.
    if (found.nearby.length) showAll([found, ...found.nearby]);
    else goTo(found, 15);
  }
});

const header = el('header', {},
  el('div', { class: 'brand' },
    el('img', { src: new URL('../shared/logo.svg', import.meta.url).href, alt: '', width: 32, height: 32 }),
    el('div', {}, el('h1', {}, text.name), el('small', {}, text.tagline(region.name)))),
  el('div', { class: 'bar', role: 'search' }, search.element, iconButton('filter', text.filters.title, () => push(filtersView))),
  region.emergency.length > 0 && button(text.emergency.button, showEmergency, 'danger sos'));

const tabs = tabBar([
  ['spots', 'list', listView],
  ['route', 'route', routeView],
  ['report', 'plus', reportView],
  ['warn', 'bell', warnView],
  ['stats', 'chart', statsView],
]);

// The map comes last, so that the keyboard reaches everything else before its many markers.
mapArea.before(header, tabs, sheet);
if (region.demo) setChip('demo', text.demo);
const linkedSpot = Number(new URLSearchParams(location.search).get('spot'));
setHome(listView);
drawMarkers();
followChanges();
watchOutbox();
resumeWarnings();
offerDraft();
if (Number.isSafeInteger(linkedSpot) && linkedSpot > 0) showSpot(linkedSpot, open);

// Without HTTPS there is no service worker. The page then still works, but does not open offline.
navigator.serviceWorker?.register(new URL('worker.js', import.meta.url), { scope: '/' }).catch(() => {});
