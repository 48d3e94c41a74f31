// The server holds Porto Alegre's streets, and all of its crashes of 2015 as fresh spots.

import assert from 'node:assert/strict';
import { call, inspect, test } from './harness.js';
import { openTab, position, press, see, sheet } from './visitor.js';
import { signals, switchOn, visitWithSignals } from './warner.js';

const RIDE_METERS = 10_000;
const STEP_METERS = 50;
const METERS_A_SECOND = 7;

/** Across the inner city, where the crashes are densest. */
const rides = {
  east: [{ lat: -30.075, lng: -51.235 }, { lat: -30.0436, lng: -51.1429 }],
  'north-east': [{ lat: -30.06, lng: -51.2285 }, { lat: -30.0104, lng: -51.1474 }],
};

const between = (a, b) => 111_195 * Math.hypot(a.lat - b.lat, (a.lng - b.lng) * Math.cos((a.lat * Math.PI) / 180));

/** The points of a line's first ten kilometres, one a step. */
function ride(line) {
  const points = [];
  let along = 0;
  for (const [i, to] of line.slice(1).entries()) {
    const [from, length] = [line[i], between(line[i], to)];
    for (let next; (next = points.length * STEP_METERS) < along + length && next <= RIDE_METERS;) {
      const share = (next - along) / length;
      points.push({ lat: from.lat + share * (to.lat - from.lat), lng: from.lng + share * (to.lng - from.lng) });
    }
    along += length;
  }
  return points;
}

/** Lets the page take a ride's steps by itself, since the browser's own positions cost several round trips each. */
function simulateGps(start) {
  let listener;
  let here = start;
  const tell = () => listener({ coords: { latitude: here.lat, longitude: here.lng, accuracy: 10 } });
  navigator.geolocation.watchPosition = (onPosition) => {
    listener = onPosition;
    return setTimeout(tell);
  };
  /** Moves on, waits for any download of spots, and returns what the traveller then sees and has felt. */
  window.rideTo = async (point, time) => {
    Date.now = () => time;
    here = point;
    tell();
    const end = performance.now() + 30_000;
    while (document.querySelector('.chip.warnings').textContent.includes('missed')) {
      if (performance.now() > end) throw new Error('the spots did not load');
      await new Promise((resolve) => setTimeout(resolve, 25));
    }
    return { text: document.querySelector('.alarm-banner')?.textContent ?? '', vibrations: window.signals.vibrations };
  };
}

for (const [name, [from, to]] of Object.entries(rides)) {
  test(`a 10 km ride ${name} gives at most 15 alarms, which hold every grave spot on the way`, async (t) => {
    const [route] = (await call('GET', `/api/route?from=${from.lat},${from.lng}&to=${to.lat},${to.lng}&mode=motorcycle&avoid=0`)).routes;
    const points = ride(route.line);
    assert.equal(points.length, RIDE_METERS / STEP_METERS + 1);
    const onTheWay = route.dangers.filter(({ along }) => along <= RIDE_METERS);
    const grave = onTheWay.filter(({ spot }) => spot.severity >= 4);
    assert.ok(onTheWay.length > 200 && grave.length > 0);

    const page = await visitWithSignals(t, points[0], { before: (blank) => blank.addInitScript(simulateGps, points[0]) });
    await switchOn(page);
    await press(page, 'Close');
    const started = Date.now();
    const fixes = points.map((point, i) => [point, started + (1000 * i * STEP_METERS) / METERS_A_SECOND]);
    const rideThrough = (part) => page.evaluate(async (part) => {
      const seen = [];
      for (const fix of part) seen.push(await window.rideTo(...fix));
      return seen;
    }, part);
    const steps = await rideThrough(fixes.slice(0, 61));
    if (name === 'east') await inspect(page, 'real-alarm');
    steps.push(...await rideThrough(fixes.slice(61)));
    const shown = steps.map(({ text }) => text);
    const alarms = points.map((point, i) => ({ point, along: i * STEP_METERS })).filter((_, i) => steps[i].vibrations > (steps[i - 1]?.vibrations ?? 0));

    const { vibrations } = await signals(page);
    t.diagnostic(`${vibrations} alarms for ${onTheWay.length} spots on the way, ${grave.length} of them grave`);
    assert.ok(vibrations <= 15, `${vibrations} alarms`);
    for (const { spot, along } of grave) {
      assert.ok(alarms.some((each) => each.along <= along && between(each.point, spot) <= 1000), `no alarm held ${spot.title}`);
      assert.ok(shown.slice(0, Math.max(1, along / STEP_METERS)).some((text) => text.includes(spot.title)), `${spot.title} was not named in time`);
    }
  });
}

test('a route and insights speak of hotspots', async (t) => {
  const [from, to] = rides.east;
  const page = await visitWithSignals(t, to, { geolocation: position(from) });
  await openTab(page, 'Route');
  await press(page, 'Start from my location');
  await press(page, 'Choose the end on the map');
  await press(page, 'Use this place');
  await press(page, 'Check route');
  await see(sheet(page), /It passes \d+ hotspots/);
  await inspect(page, 'real-route');
  await openTab(page, 'Insights');
  await press(page, 'Show all 20');
  assert.equal(await page.locator('.map .rank').count(), 20);
  await inspect(page, 'real-insights');
});
