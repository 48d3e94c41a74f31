// Puts the page together.

import { button, closeButton, el, openDialog } from '../shared/dom.js';
import { icon, iconButton, logo } from '../shared/icons.js';
import { registerWorker } from '../shared/push.js';
import { languageSwitcher } from '../shared/switcher.js';
import { text } from '../shared/text.js';
import { showSpot } from './details.js';
import { filtersView } from './filters.js';
import { listView } from './list.js';
import { startLiveMap } from './live-map.js';
import { goTo, map, mapArea, showAll } from './map.js';
import { mineButton, watchOutbox } from './mine.js';
import { isPicking } from './pin.js';
import { region } from './region.js';
import { offerDraft, reportView } from './report.js';
import { searchBox } from './search.js';
import { open, push, setHome, sheet, tabBar } from './sheet.js';
import { insightsView, resumeWarnings, routeView, warnView } from './tab-screens.js';
import { renewWatch, watchButton } from './watch-button.js';

/** @param {Schemas['Place']} [place] the search result that led to the list, which is what to watch while it is in view */
function fullListView(place) {
  const target = () => (place && map.getBounds().contains(place) ? { center: place, name: place.name } : { center: map.getCenter() });
  return listView(() => el('div', { class: 'row' }, watchButton(target), mineButton(), languageSwitcher()));
}

function showEmergency() {
  openDialog(text.emergency.title,
    el('p', {}, text.emergency.advice),
    region.emergency.map((number) => el('a', { class: 'button danger', href: `tel:${number}` }, icon('phone'), text.emergency.call({ number }))),
    closeButton(text.close));
}

const search = searchBox(text.search.label, text.search.hint, (found) => {
  if (isPicking()) goTo(found, 17);
  else if ('id' in found) showSpot(found.id, open);
  else {
    open(fullListView(found));
    // The result has promised these spots, which may be farther away than a street map reaches.
    if (found.nearby.length) showAll([found, ...found.nearby]);
    else goTo(found, 15);
  }
});

const header = el('header', {},
  el('div', { class: 'brand' },
    logo(32),
    el('div', {}, el('h1', {}, text.name), el('small', {}, text.tagline({ region: region.name })))),
  el('div', { class: 'bar', role: 'search' }, search.element, iconButton('filter', text.filters.title, () => push(filtersView))),
  region.emergency.length > 0 && button(text.emergency.button, showEmergency, 'danger sos'));

const tabs = tabBar([
  ['spots', 'list', fullListView],
  ['route', 'route', routeView],
  ['report', 'plus', reportView],
  ['warn', 'bell', warnView],
  ['insights', 'chart', insightsView],
]);

// The map comes last, so that the keyboard reaches everything else before its many markers.
mapArea.before(header, tabs, sheet);
setHome(fullListView);
startLiveMap();
watchOutbox();
offerDraft();
resumeWarnings();
renewWatch();
registerWorker()?.catch(() => {}); // The next visit tries again.
