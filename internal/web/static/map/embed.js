// Puts the read-only map together, for a frame on another site. That site could lay its own content over the frame to
// steer taps, so nothing here writes.

import { el } from '../shared/dom.js';
import { iconButton } from '../shared/icons.js';
import { text } from '../shared/text.js';
import { listView } from './list.js';
import { startLiveMap } from './live-map.js';
import { map, mapArea } from './map.js';
import { open, sheet } from './sheet.js';

const fullMap = el('a', { class: 'button', target: '_blank', rel: 'noopener' }, text.embed.open);
const updateLink = () => { fullMap.href = `/${location.search}${location.hash}`; };
for (const type of ['pointerdown', 'focus', 'click']) fullMap.addEventListener(type, updateLink);
updateLink();

document.body.classList.add('embedded');
mapArea.before(
  el('header', {}, el('h1', { class: 'unseen' }, text.name), fullMap, iconButton('list', text.list.title, () => open(listView()))),
  sheet);
map.scrollWheelZoom.disable(); // The wheel scrolls the page around the frame.
startLiveMap();
