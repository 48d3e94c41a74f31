// The warnings screen, and the alarm that shows over the map.

import { button, el, field, fill, listen, select } from '../shared/dom.js';
import { distance } from '../shared/format.js';
import { iconButton } from '../shared/icons.js';
import { noticeBoard, showNotice } from '../shared/notice.js';
import { load, save } from '../shared/storage.js';
import { text } from '../shared/text.js';
import { isLive, onLiveChange } from './live.js';
import { locationProblem, regionProblem, setChip, showPosition } from './map.js';
import { region } from './region.js';
import { push } from './sheet.js';
import { modeLabels } from './travel-text.js';
import { HOTSPOT, NO_MEMORY, isClose, step } from './warn-alarms.js';
import { followPosition, prepareSignals } from './warn-device.js';
import { sightingList } from './warn-list.js';
import { deleteCopy, followSpots } from './warn-spots.js';
import { words } from './warn-text.js';

/** @typedef {import('./warn-list.js').Sighting} Sighting */

/** A position that may be farther out than this can make a warning late. */
const ROUGH_FIX_METERS = 100;
/** One that may be this far out would only give false alarms. */
const USELESS_FIX_METERS = 500;
/** After a longer break than this, opening the page starts a new journey. */
const MEMORY_MS = 30 * 60_000;
const ALARM_ROWS = 3;
const SCREEN_ROWS = 20;

/** @type {HTMLInputElement} */
const toggle = el('input', { type: 'checkbox', role: 'switch', onchange: (event) => setWarnings(event.target.checked, true) });
const mode = select('mode', { '': words.anyMode, ...modeLabels }, load('warnMode') ?? '');
mode.addEventListener('change', () => save('warnMode', mode.value));
const modesDiffer = region.category_details.some(({ modes }) => modes.length < Object.keys(modeLabels).length);
const status = el('div', { class: 'stack', role: 'status' });
const nearby = sightingList(SCREEN_ROWS);
const testSound = button(words.testSound, () => {}, 'small');

/** @type {View} */
const screen = {
  title: words.title,
  tab: 'warn',
  size: 'half',
  body: el('div', { class: 'stack' },
    el('label', { class: 'switch' }, words.toggle, toggle),
    status,
    nearby.element,
    modesDiffer && field(words.mode, mode),
    testSound,
    el('p', { class: 'muted' }, words.limits),
    el('p', { class: 'muted' }, words.privacy)),
};

export const view = () => screen;

let session = new AbortController();

/**
 * @param {boolean} on
 * @param {boolean} tapped
 */
function setWarnings(on, tapped) {
  session.abort();
  session = new AbortController();
  toggle.checked = on;
  testSound.hidden = !on;
  save('warn', on);
  if (on) return watch(tapped, session.signal);
  save('warned', null);
  deleteCopy();
  nearby.update([]);
  return showStatus(false, '', [words.off]);
}

/**
 * @param {string | false} chip
 * @param {'' | 'good' | 'warn'} tone
 * @param {string[]} sentences
 */
function showStatus(chip, tone, sentences) {
  if (status.textContent !== sentences.join('')) fill(status, sentences.map((sentence) => el('p', { class: `callout ${tone}` }, sentence)));
  setChip('warnings', chip, () => push(screen));
  document.body.classList.toggle('warnings-impaired', tone === 'warn');
}

/**
 * @param {boolean} tapped
 * @param {AbortSignal} stopped
 */
function watch(tapped, stopped) {
  const saved = load('warned');
  let memory = Date.now() - saved?.at < MEMORY_MS ? saved.memory : NO_MEMORY;
  const remember = () => save('warned', { at: Date.now(), memory });
  /** @type {import('./warn-alarms.js').Fix | undefined} */
  let fix;
  /** @type {string | false} */
  let fixProblem = false;
  /** @type {Sighting[]} */
  let ahead = [];

  const alarm = alarmBanner(stopped);
  const spots = followSpots(check, stopped);
  const signals = prepareSignals(tapped, describe, stopped);

  function check() {
    const dangers = spots.dangers(modesDiffer ? mode.value : '');
    if (fix && dangers) {
      const result = step(memory, { ...fix, time: Date.now() }, dangers);
      ({ memory, ahead } = result);
      if (result.alarm) {
        const { hotspot, sightings } = result.alarm;
        const severity = Math.max(...sightings.map(({ danger }) => danger.severity));
        alarm.raise(hotspot && words.hotspot({ count: sightings.length, distance: distance(HOTSPOT.meters), severity }));
        signals.sound(severity);
        remember();
      }
      alarm.update(ahead);
      nearby.update(ahead);
    }
    describe();
  }

  function describe() {
    if (stopped.aborted) return;
    const spotsProblem = fix && spots.problem();
    const starting = (!fix && !fixProblem && words.locating) || (spotsProblem === 'loading' && words.loading);
    const faults = [fixProblem, spotsProblem === 'missing' && words.noSpots, spotsProblem === 'old' && words.oldSpots, !isLive() && words.notLive].filter(isText);
    const advice = [signals.needsTap() && words.needsTap, signals.screenMaySleep() && words.screenMaySleep].filter(isText);
    const count = ahead.filter(isClose).length;
    const summary = starting || (!faults.length && (count ? words.someClose({ count }) : words.noneClose));
    const chips = [
      faults.length > 0 && words.chip.impaired,
      signals.needsTap() && words.chip.needsTap,
      starting && (fix ? words.chip.loading : words.locating),
      signals.screenMaySleep() && words.chip.screenMaySleep,
    ];
    showStatus(chips.find(isText) ?? words.chip.on, chips.some(isText) ? 'warn' : 'good', [summary, ...faults, ...advice].filter(isText));
  }

  /** @param {GeolocationPosition} position */
  function onPosition(position) {
    const { accuracy, speed } = position.coords;
    const { lat, lng } = showPosition(position);
    fixProblem = accuracy > ROUGH_FIX_METERS ? words.roughFix({ distance: distance(accuracy) }) : regionProblem({ lat, lng });
    if (accuracy > USELESS_FIX_METERS) return describe();
    fix = { lat, lng, accuracy, speed: speed || 0, time: Date.now() };
    spots.moveTo(fix);
    return check();
  }

  /** @param {string} problem */
  function onNoPosition(problem) {
    fixProblem = problem;
    describe();
  }

  followPosition(onPosition, (error) => {
    if (error.code !== error.PERMISSION_DENIED) return onNoPosition(locationProblem(error));
    setWarnings(false, false);
    // After a reload the screen is not open, so the chip must say that warnings have ended.
    return showStatus(words.chip.off, 'warn', [locationProblem(error)]);
  }, () => onNoPosition(words.noFix), stopped);

  onLiveChange(describe, stopped);
  listen(mode, 'change', check, stopped);
  listen(testSound, 'click', () => signals.sound(5), stopped);
  listen(window, 'pagehide', remember, stopped);
  listen(document, 'visibilitychange', () => (document.hidden ? remember() : showNotice(words.wasHidden, { topic: 'warnings' })), stopped);
  describe();
}

/** @type {(value: unknown) => value is string} */
const isText = (value) => typeof value === 'string';

/**
 * The alarm lists every announced spot until it is passed, so a mild one never takes the place of a grave one.
 * @param {AbortSignal} stopped
 */
function alarmBanner(stopped) {
  const title = el('strong');
  const list = sightingList(ALARM_ROWS);
  const all = iconButton('list', words.showAll, () => push(screen));
  // Screen readers read the alarm once, and not again with every change of distance.
  const content = el('div', { 'aria-live': 'off' }, el('p', {}, title, all, iconButton('close', text.dismiss, () => banner?.remove())), list.element);
  /** @type {HTMLElement | undefined} */
  let banner;
  /** @type {string | false} */
  let hotspot = false;
  stopped.addEventListener('abort', () => banner?.remove());

  return {
    /** @param {string | false} headline for a hotspot; other alarms count their spots as they go */
    raise(headline) {
      hotspot = headline;
      banner?.remove();
      banner = el('div', { class: 'alarm-banner', role: 'alert' }, content);
      noticeBoard.prepend(banner);
    },

    /** @param {Sighting[]} ahead */
    update(ahead) {
      if (!ahead.length) return banner?.remove();
      title.textContent = hotspot || (ahead.length === 1 ? words.alarmForOne : words.alarm({ count: ahead.length }));
      all.hidden = ahead.length <= ALARM_ROWS;
      return list.update(ahead);
    },
  };
}

setWarnings(load('warn') === true, false);
