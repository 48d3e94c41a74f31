// The words that the route, warnings and insights screens share.

import { messages } from '../shared/i18n.js';

/** @type {Words<typeof import('../../../../locales/en/travel.json')>} */
export const travelWords = messages('travel');

/** The ways of travel by id, in the order that they are offered. */
export const modeLabels = Object.fromEntries(['motorcycle', 'car', 'bicycle', 'foot'].map((mode) => [mode, travelWords.modes[mode]]));
