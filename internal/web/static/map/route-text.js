// The words of the route screens.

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
  /** @type {Record<string, string>} */
  modes: { motorcycle: 'By boda', car: 'By car', bicycle: 'By bicycle', foot: 'On foot' },
  when: 'When',
  check: 'Check route',
  needEnds: 'Choose a start and an end, from the search results or on the map.',
  results: 'Routes, safest first',
  onTheWay: 'Spots on the way',
  safest: 'Lowest risk',
  quickest: 'Quickest',
  detour: 'Goes around spots',
  /** @type {(n: number, risk: number) => string} */
  dangers: (n, risk) => ['No reported spots on the way', `1 spot on the way, risk ${risk}`][n] ?? `${n} spots on the way, risk ${risk}`,
  /** @type {(value: string) => string} */
  along: (distance) => `after ${distance}`,
  /** @type {(value: string) => string} */
  caution: (distance) => `Counts reports within ${distance} of the road. A road without reports may still be dangerous.`,
  /** @type {(value: string) => string} */
  stale: (time) => `Reports made since ${time} are missing from this check.`,
  start: 'A',
  end: 'B',
};
