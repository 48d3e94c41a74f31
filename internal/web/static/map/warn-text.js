// The words of the warnings.

export const words = {
  title: 'Warnings',
  /** @type {(value: string) => string} */
  toggle: (distance) => `Warn me within ${distance} of a spot`,
  privacy: 'Your phone works this out by itself. It downloads the spots for an area about 5 km across, and never sends your position.',
  limits: 'Warnings work only while this page is open and the screen is on.',
  on: 'Warnings on',
  impaired: 'Warnings may be missed',
  off: 'Warnings are off.',
  locating: 'Finding your location…',
  /** @type {(n: number) => string} */
  watching: (n) => ['Warnings are on. No reported spot is close to you.', 'Warnings are on. 1 spot is close to you.'][n] ?? `Warnings are on. ${n} spots are close to you.`,
  noSpots: 'The spots around you did not load, so warnings may be missed.',
  /** @type {(value: string) => string} */
  alarm: (distance) => `Danger reported ${distance} away:`,
};
