// The rule that decides on alarms, walked through invented towns. It needs no browser.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HOTSPOT, LEAD_METERS, NO_MEMORY, step } from '../../internal/web/static/map/warn-alarms.js';

/** A point on the equator, by its metres east and north. */
const at = (x, y) => ({ lat: y / 111_195, lng: 32 + x / 111_195 });
const between = (a, b) => 111_195 * Math.hypot(a.lat - b.lat, a.lng - b.lng);
const spot = (id, x, y, severity = 3, reach = 150) => ({ id, ...at(x, y), severity, reach });
const ids = (sightings) => sightings.map(({ danger }) => danger.id);

/** The Park-Miller generator. */
function seeded(seed) {
  let state = seed * 7919;
  return (low, high) => low + ((high - low) * (state = (state * 48_271) % 2_147_483_647)) / 2_147_483_647;
}

/** Returns each fix with the result of its step. The memory goes through JSON, as it does in a reload. */
function travel(fixes, dangers) {
  let memory = NO_MEMORY;
  return fixes.map((fix) => {
    const result = step(JSON.parse(JSON.stringify(memory)), fix, dangers);
    ({ memory } = result);
    return { fix, ...result };
  });
}

function northwards(meters, speed) {
  return Array.from({ length: meters / 10 + 1 }, (_, i) => ({ ...at(0, 10 * i), time: (10_000 * i) / speed, accuracy: 0, speed }));
}

const alarms = (steps) => steps.filter(({ alarm }) => alarm);

test('on any walk, every spot is announced before it is reached, and listed while it is near', () => {
  let reached = 0;
  for (let seed = 1; seed <= 150; seed++) {
    const random = seeded(seed);
    const speed = [1.4, 5, 14][seed % 3];
    const dangers = Array.from({ length: random(1, seed % 2 ? 25 : 250) }, (_, id) =>
      spot(id, random(-1500, 1500), random(-1500, 1500), Math.floor(random(1, 6)), [30, 150, 220, 1000][Math.floor(random(0, 3.1))]));
    let [x, y, heading, time] = [0, 0, random(0, 7), 0];
    const fixes = Array.from({ length: 200 }, () => {
      heading += random(0, 1) < 0.08 ? random(-Math.PI, Math.PI) : random(-0.15, 0.15);
      const meters = random(5, 25);
      [x, y, time] = [x + meters * Math.sin(heading), y + meters * Math.cos(heading), time + (1000 * meters) / speed];
      return { ...at(x + random(-4, 4), y + random(-4, 4)), time, accuracy: 5, speed };
    });

    const announced = new Set();
    for (const { fix, alarm, ahead } of travel(fixes, dangers)) {
      for (const id of ids(alarm?.sightings ?? [])) announced.add(id);
      for (const danger of dangers) {
        const outside = between(fix, danger) - danger.reach;
        // A sharp turn shows in the heading only after some steps, and costs that much of the lead.
        if (outside < LEAD_METERS / 2) assert.ok(announced.has(danger.id), `seed ${seed}: spot ${danger.id} is ${outside} m off and unannounced`);
        if (outside < -1) assert.ok(ids(ahead).includes(danger.id), `seed ${seed}: spot ${danger.id} is not listed`);
        if (outside < -1) reached++;
      }
      assert.ok(ids(ahead).every((id) => announced.has(id)), `seed ${seed}: a spot is listed with no alarm`);
      if (alarm) assert.ok(ahead.length > 0, `seed ${seed}: an alarm with nothing to show`);
      const severities = ahead.filter(({ meters, warnMeters }) => meters <= warnMeters).map(({ danger }) => danger.severity);
      assert.deepEqual(severities, severities.toSorted((a, b) => b - a), `seed ${seed}: the gravest is not first`);
    }
  }
  assert.ok(reached > 1000);
});

test('a spot behind does not use up the alarm for the one ahead', () => {
  const steps = travel(northwards(100, 1.4), [spot(1, 0, -250), spot(2, 0, 280)]);
  assert.deepEqual(alarms(steps).map(({ alarm }) => ids(alarm.sightings)), [[1, 2]]);
  assert.deepEqual(ids(steps.at(-1).ahead), [2]);
});

test('a grave spot stays first when a mild one follows', () => {
  const [, second] = alarms(travel(northwards(300, 1.4), [spot(1, 0, 400, 5), spot(2, 0, 500, 1)]));
  assert.deepEqual([ids(second.alarm.sightings), ids(second.ahead)], [[2], [1, 2]]);
});

test('a wavering position sounds one alarm, and a return sounds another', () => {
  const path = [310, 295, 305, 290, 340, 295, 600, 295].map((meters, i) => ({ ...at(0, meters), time: i * 1000, accuracy: 0, speed: 0 }));
  assert.deepEqual(alarms(travel(path, [spot(1, 0, 0)])).map(({ fix }) => fix.time), [1000, 7000]);
});

test('an alarm comes earlier for a wide reach or a high speed', () => {
  const warnedAt = (reach, speed) => Math.round(alarms(travel(northwards(2000, speed), [spot(1, 0, 1995, 3, reach)]))[0].alarm.sightings[0].meters);
  assert.deepEqual([warnedAt(150, 1), warnedAt(30, 1), warnedAt(1000, 1), warnedAt(150, 30)], [295, 175, 1145, 595]);
});

test('among dense spots a rider hears few alarms, and a walker one every five minutes', () => {
  const street = Array.from({ length: 500 }, (_, id) => spot(id, 0, 20 * id, 3, 30));
  const ride = alarms(travel(northwards(10_000, 8), street));
  assert.ok(ride.length <= 13 && ride.every(({ alarm }) => alarm.hotspot && alarm.sightings.length >= HOTSPOT.spots), `${ride.length} alarms`);
  const minutes = alarms(travel(northwards(1000, 1.4), street)).map(({ fix }) => Math.floor(fix.time / 60_000));
  assert.deepEqual(minutes, [0, 5, 10]);
});
