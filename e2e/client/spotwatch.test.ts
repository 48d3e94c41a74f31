import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { test } from 'node:test';
import { type NewReport, Spotwatch } from './spotwatch.js';

const connect = () => new Spotwatch(process.env.SPOTWATCH_URL!, randomUUID());
const report: NewReport = { title: 'Phone snatching', lat: 0.3476, lng: 32.5825, category: 'robbery', severity: 3, time_of_day: 'night' };

test('a report, a vote and a withdrawal reach a copy of the map', async () => {
  const [author, reader] = [connect(), connect()];
  const key = randomUUID();
  const { spot } = await author.report(report, key);
  assert.equal((await author.report(report, key)).spot.id, spot.id);
  const regretted = await author.report({ ...report, title: 'Wrong street' }, randomUUID());
  await reader.sync();
  assert.deepEqual([...reader.spots.keys()], [spot.id, regretted.spot.id]);

  await reader.vote(spot.id, 1);
  await reader.vote(spot.id, 1);
  await author.api.DELETE('/api/spots/{id}', {
    params: { path: { id: regretted.spot.id } },
    headers: { Authorization: `Bearer ${regretted.withdraw_token}` },
  });
  await reader.sync();
  assert.equal(reader.spots.get(spot.id)?.confirmations, 2);
  assert.deepEqual([...reader.spots.values()], (await reader.api.GET('/api/spots')).data?.spots);
  assert.equal(reader.spots.size, 1);
});

test('the types refuse what the server refuses', async () => {
  // @ts-expect-error there is no such time of day
  await assert.rejects(connect().report({ ...report, time_of_day: 'dusk' }, randomUUID()), /refused/);
  // @ts-expect-error a vote is 1 or -1
  const { response } = await connect().api.POST('/api/spots/{id}/vote', { params: { path: { id: 1 } }, body: { value: 2 } });
  assert.equal(response.status, 400);
});

test('waiting for Retry-After gets a throttled request through', async (t) => {
  const { api } = connect();
  const requests = t.mock.method(globalThis, 'fetch');
  for (let i = 0; requests.mock.callCount() === i; i++) {
    assert.ok(i < 20, 'search was never throttled');
    assert.equal((await api.GET('/api/search', { params: { query: { q: 'phone', places: '0' } } })).response.status, 200);
  }
  const replies = await Promise.all(requests.mock.calls.slice(-2).map((call) => call.result));
  assert.deepEqual(replies.map((reply) => reply?.status), [429, 200]);
});
