// Decides when to sound an alarm. It knows nothing of the page or the clock, so that tests can walk it anywhere.

/** The least warning that a traveller gets before coming within a spot's reach. */
export const LEAD_METERS = 150;
const LEAD_SECONDS = 15;
/** Spots that would each sound an alarm within this distance share one. */
const GROUP_METERS = 60;
/** A position wavers, so a spot can sound again only after the traveller has been this much farther from it. */
const REARM_METERS = 150;
/** Where this many spots lie this near, one alarm speaks for all of them: nobody heeds an alarm at every corner. */
export const HOTSPOT = { spots: 10, meters: 1000 };
/** How long that alarm holds for the spots that are still far off. Someone on foot hears another before reaching them. */
const HOTSPOT_MS = 5 * 60_000;
/** A shorter move says nothing about the direction of travel. */
const HEADING_METERS = 20;
const METERS_PER_DEGREE = 111_195;

/** @typedef {Point & {id: number, severity: number, reach: number}} Danger `reach` is in metres */
/** @typedef {Point & {time: number, accuracy: number, speed: number}} Fix in milliseconds, metres and metres a second */

/**
 * A danger as seen from the traveller.
 * @template {Danger} D
 * @typedef {object} Sighting
 * @property {D} danger
 * @property {number} meters
 * @property {number} bearing in degrees from north
 * @property {number | undefined} turn in degrees to the right of the direction of travel, from 0 to 360, once that is known
 * @property {number} warnMeters the distance at which it is due to be announced
 */

/**
 * What one step passes to the next. It is plain JSON, so that it can outlast a reload.
 * @typedef {object} Memory
 * @property {Record<number, number>} announced by id, the distance beyond which a spot can sound again
 * @property {Record<number, number>} counted by id, the time until which a hotspot's alarm speaks for a spot
 * @property {Point} [origin] where the heading is measured from
 * @property {number} [heading]
 */

/** @type {Memory} */
export const NO_MEMORY = { announced: {}, counted: {} };

/**
 * Takes in a position. `alarm` holds the spots to announce now. `ahead` holds all that have been announced and not
 * yet passed. Both are in order of urgency.
 * @template {Danger} D
 * @param {Memory} memory
 * @param {Fix} fix
 * @param {D[]} dangers
 * @returns {{memory: Memory, alarm?: {hotspot: boolean, sightings: Sighting<D>[]}, ahead: Sighting<D>[]}}
 */
export function step(memory, fix, dangers) {
  const course = steer(memory, fix);
  const lead = Math.max(LEAD_METERS, fix.speed * LEAD_SECONDS) + Math.min(fix.accuracy, LEAD_METERS);
  const sightings = dangers
    .filter((danger) => isWithin(fix, danger, Math.max(HOTSPOT.meters, danger.reach + lead + REARM_METERS)))
    .map((danger) => sight(fix, course.heading, danger, danger.reach + lead));

  /** @type {Memory} */
  const next = { ...course, announced: {}, counted: {} };
  for (const { danger: { id }, meters } of sightings) {
    if (meters <= memory.announced[id]) next.announced[id] = memory.announced[id];
    if (fix.time < memory.counted[id]) next.counted[id] = memory.counted[id];
  }
  const isKnown = (/** @type {Sighting<D>} */ { danger: { id } }) => id in next.announced || id in next.counted;

  const alarm = sightings.some((each) => isDue(each) && !isKnown(each)) ? gather(sightings, isKnown) : undefined;
  for (const each of alarm?.sightings ?? []) {
    if (alarm?.hotspot) next.counted[each.danger.id] = fix.time + HOTSPOT_MS;
    else next.announced[each.danger.id] = each.warnMeters + REARM_METERS;
  }
  for (const each of sightings.filter(isDue)) next.announced[each.danger.id] = each.warnMeters + REARM_METERS;

  return { memory: next, alarm, ahead: sightings.filter((each) => isKnown(each) && !isPassed(each)).sort(byUrgency) };
}

/**
 * @template {Danger} D
 * @param {Sighting<D>[]} sightings
 * @param {(sighting: Sighting<D>) => boolean} isKnown
 */
function gather(sightings, isKnown) {
  const around = sightings.filter((each) => each.meters <= HOTSPOT.meters || isClose(each));
  const hotspot = around.length >= HOTSPOT.spots;
  return { hotspot, sightings: (hotspot ? around : around.filter((each) => isClose(each) && !isKnown(each))).sort(byUrgency) };
}

/** @param {Sighting<Danger>} sighting */
const isDue = (sighting) => sighting.meters <= sighting.warnMeters && !isPassed(sighting);

/** @param {Sighting<Danger>} sighting */
export const isClose = (sighting) => sighting.meters <= sighting.warnMeters + GROUP_METERS && !isPassed(sighting);

/** @param {Sighting<Danger>} sighting */
const isPassed = ({ danger, meters, turn }) => meters > danger.reach && turn !== undefined && turn > 110 && turn < 250;

/**
 * Close spots come before far ones, then the gravest, then the nearest.
 * @param {Sighting<Danger>} a
 * @param {Sighting<Danger>} b
 */
const byUrgency = (a, b) => Number(isClose(b)) - Number(isClose(a)) || b.danger.severity - a.danger.severity || a.meters - b.meters;

/**
 * Works the heading out from positions, as many phones give none.
 * @param {Memory} memory
 * @param {Fix} fix
 */
function steer({ origin, heading }, fix) {
  const move = origin && offset(origin, fix);
  if (move && move.meters < Math.max(HEADING_METERS, fix.accuracy)) return { origin, heading };
  return { origin: { lat: fix.lat, lng: fix.lng }, heading: move?.bearing };
}

/**
 * @template {Danger} D
 * @param {Point} from
 * @param {number | undefined} heading
 * @param {D} danger
 * @param {number} warnMeters
 * @returns {Sighting<D>}
 */
function sight(from, heading, danger, warnMeters) {
  const { meters, bearing } = offset(from, danger);
  return { danger, meters, bearing, turn: heading === undefined ? undefined : (bearing - heading + 360) % 360, warnMeters };
}

/**
 * Compares latitudes first, since a city may hold thousands of spots and a position comes every second.
 * @type {(from: Point, to: Point, meters: number) => boolean}
 */
const isWithin = (from, to, meters) => Math.abs(to.lat - from.lat) * METERS_PER_DEGREE <= meters && offset(from, to).meters <= meters;

/**
 * Treats the ground as flat, which is exact enough over a few kilometres.
 * @param {Point} from
 * @param {Point} to
 */
function offset(from, to) {
  const north = (to.lat - from.lat) * METERS_PER_DEGREE;
  const east = (to.lng - from.lng) * METERS_PER_DEGREE * Math.cos((from.lat * Math.PI) / 180);
  return { meters: Math.hypot(north, east), bearing: ((Math.atan2(east, north) * 180) / Math.PI + 360) % 360 };
}
