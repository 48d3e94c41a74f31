// The words of the route screens.

import { count } from '../shared/format.js';
import { text } from '../shared/text.js';

/** @typedef {(value: string) => string} Phrase */

/**
 * A route with any spot on it never reads as 0.
 * @param {number} exposure
 */
const score = (exposure) => (exposure && Math.max(exposure, 0.1)).toLocaleString(text.locale, { maximumFractionDigits: exposure < 10 ? 1 : 0 });

export const words = {
  title: 'Check a route',
  from: 'From',
  to: 'To',
  here: 'My location',
  pinned: 'Pin on the map',
  hint: 'Search for a place',
  noRouter: 'This map has no route planner set up. You can still look along your way on the map, or switch on warnings.',
  fromHere: 'Start from my location',
  pickFrom: 'Choose the start on the map',
  pickTo: 'Choose the end on the map',
  mode: 'Travelling',
  when: 'When',
  check: 'Check route',
  needEnds: 'Choose a start and an end, from the search results or on the map.',

  /** @type {(from: string, to: string) => string} */
  trip: (from, to) => `${from} to ${to}`,
  results: 'Routes, safest first',
  options: 'Routes to choose from',
  kinds: { safest: 'Safest', balanced: 'Balanced', quickest: 'Quickest', best: 'Quickest and safest', other: 'Another way', only: 'Best route found' },
  /** @param {number} exposure */
  score: (exposure) => `Danger ${score(exposure)}`,
  underAMinute: 'under a minute',
  /** @type {Phrase} */
  saves: (time) => `It saves ${time} on the safest route, but passes more reported danger.`,
  /** @type {(time: string, percent: number) => string} */
  safer: (time, percent) => `It takes ${time} longer than the quickest, for ${percent}% less reported danger.`,
  /** @type {Phrase} */
  avoidsAll: (time) => `It takes ${time} longer than the quickest, and avoids all reported danger.`,
  /** @type {Phrase} */
  noSafer: (time) => `It takes ${time} longer than the quickest, and is no safer.`,
  /** @type {Phrase} */
  length: (distance) => `The way is ${distance} long.`,
  noSpots: 'No reported spots on the way.',
  /** @type {(n: number, severity: number) => string} */
  spots: (n, severity) => (n === 1 ? `1 spot on the way, of severity ${severity}.` : `${count(n)} spots on the way, the worst of severity ${severity}.`),
  /** @param {number} n */
  hotspots: (n) => (n === 1 ? 'It passes 1 hotspot.' : `It passes ${count(n)} hotspots.`),
  weakEvidence: 'Reports that are old or unconfirmed count for less.',
  scoreMeaning: 'The danger figure adds up the spots on the way. A fresh, well confirmed spot adds its severity, from 1 to 5. An old or unconfirmed one adds less.',
  otherTime: 'Spots of the other time of day count half.',
  /** @type {Phrase} */
  gapFrom: (distance) => `The road starts ${distance} from your starting point. Spots on that stretch are counted, but its time is not.`,
  /** @type {Phrase} */
  gapTo: (distance) => `The road ends ${distance} short of your destination. Spots on that stretch are counted, but its time is not.`,
  onTheWay: 'Spots on the way',
  /** @type {Phrase} */
  along: (distance) => `after ${distance}`,
  /** @type {Phrase} */
  caution: (distance) => `Counts reports up to ${distance} from the road. A road without reports may still be dangerous.`,
  /** @type {Phrase} */
  stale: (time) => `Reports made since ${time} are missing from this check.`,
  updated: 'Reports along these routes have changed. This check is up to date.',
  replaced: 'Reports have changed, so the route that you chose has been replaced.',
  notUpdated: 'These routes could not be checked again. New reports may be missing.',
  start: 'A',
  end: 'B',
  gpx: 'Download GPX',

  steps: 'Directions',
  maneuvers: {
    depart: 'Set off',
    arrive: 'Arrive',
    merge: 'Merge with the traffic',
    roundabout: 'Enter the roundabout',
    /** @param {number} exit */
    roundaboutExit: (exit) => `At the roundabout, take exit ${exit}`,
    boardFerry: 'Take the ferry',
    leaveFerry: 'Leave the ferry',
  },
  /** @type {Record<string, Record<string, string> | undefined>} by OSRM's type of manoeuvre, then by side */
  forks: {
    fork: { left: 'Keep left', right: 'Keep right' },
    'on ramp': { left: 'Take the slip road on the left', right: 'Take the slip road on the right' },
    'off ramp': { left: 'Take the exit on the left', right: 'Take the exit on the right' },
    'end of road': { left: 'At the end of the road, turn left', right: 'At the end of the road, turn right' },
  },
  /** @type {Record<string, string>} by OSRM's modifier */
  turns: {
    straight: 'Go straight on',
    'slight left': 'Bear left',
    left: 'Turn left',
    'sharp left': 'Turn sharp left',
    'slight right': 'Bear right',
    right: 'Turn right',
    'sharp right': 'Turn sharp right',
    uturn: 'Turn back',
  },
};
