// The words of the warnings.

import { count } from '../shared/format.js';

/** @typedef {(distance: string) => string} Phrase */

export const words = {
  title: 'Warnings',
  toggle: 'Warn me near a spot',
  mode: 'Travelling',
  anyMode: 'In any way',
  testSound: 'Test the sound',
  limits: 'Warnings work only while this page is open and the screen is on. A phone on silent may not sound.',
  privacy: 'Your phone works this out by itself. It downloads the spots for an area about 5 km across, and never sends your position.',

  chip: {
    on: 'Warnings on',
    off: 'Warnings are off',
    impaired: 'Warnings may be missed',
    loading: 'Loading spots. Warnings may be missed',
    needsTap: 'Tap here to hear warnings',
    screenMaySleep: 'Warnings on. Keep the screen on',
  },

  off: 'Warnings are off.',
  locating: 'Finding your location…',
  loading: 'Loading the spots around you…',
  /** @param {number} n */
  watching: (n) => ['Warnings are on. No reported spot is close to you.', 'Warnings are on. 1 spot is close to you.'][n]
    ?? `Warnings are on. ${count(n)} spots are close to you.`,
  /** @type {Phrase} */
  roughFix: (distance) => `Your location may be ${distance} out, so warnings may be missed. Switch on precise location, or go outside.`,
  noFix: 'Your phone is not giving your location, so warnings may be missed.',
  noSpots: 'The spots around you have not loaded, so warnings may be missed.',
  oldSpots: 'Warnings use the spots that were downloaded earlier, so newer ones may be missed.',
  notLive: 'New reports are not reaching this page, so they may be missed.',
  needsTap: 'Tap anywhere on the page, so that it may sound and vibrate.',
  screenMaySleep: 'This page cannot keep your screen on. Warnings stop when it goes off.',
  wasHidden: 'There were no warnings while this page was out of sight.',

  /** @param {number} n */
  alarm: (n) => (n === 1 ? 'Danger reported nearby' : `${count(n)} dangers reported nearby`),
  /** @type {(n: number, distance: string, severity: number) => string} */
  hotspot: (n, distance, severity) => `Hotspot: ${count(n)} spots within ${distance}, the worst of severity ${severity}`,
  showAll: 'List these spots',
  /** @param {number} severity */
  severity: (severity) => `Severity ${severity}`,
  here: 'Where you are',
  /** @type {Phrase[]} clockwise from the direction of travel */
  sides: [(d) => `${d} ahead`, (d) => `${d} to your right`, (d) => `${d} behind you`, (d) => `${d} to your left`],
  /** @type {Phrase[]} clockwise from north, for someone who has not moved yet */
  compass: [
    (d) => `${d} north`, (d) => `${d} north-east`, (d) => `${d} east`, (d) => `${d} south-east`,
    (d) => `${d} south`, (d) => `${d} south-west`, (d) => `${d} west`, (d) => `${d} north-west`,
  ],
};
