// A client typed by openapi-typescript: it backs off, reports exactly once, and keeps a copy of the map.

import createClient from 'openapi-fetch';
import type { components, paths } from '../types/openapi.js';

export type Spot = components['schemas']['Spot'];
export type NewReport = components['schemas']['NewReport'];

const MOST_TRIES = 6;

/** Repeats a request after a lost reply, a 429 or a 5xx. Only a request that is safe to repeat may use it. */
async function patiently(request: Request): Promise<Response> {
  for (let tries = 1; tries < MOST_TRIES; tries++) {
    const reply = await fetch(request.clone()).catch(() => null);
    if (reply && reply.status !== 429 && reply.status < 500) return reply;
    await reply?.body?.cancel();
    const seconds = Number(reply?.headers.get('Retry-After') ?? 2 ** tries) + Math.random();
    await new Promise((resume) => setTimeout(resume, seconds * 1000));
  }
  return fetch(request);
}

export class Spotwatch {
  readonly spots = new Map<number, Spot>();
  readonly api;
  private cursor?: string;

  constructor(baseUrl: string, deviceId: string) {
    this.api = createClient<paths>({ baseUrl, headers: { 'X-Device-Id': deviceId }, fetch: patiently });
  }

  /** Store the key with the report before the first try, and use it for every later one. */
  async report(report: NewReport, key: string) {
    const { data, error } = await this.api.POST('/api/spots', { body: report, params: { header: { 'Idempotency-Key': key } } });
    if (error) throw new Error('The report was refused.', { cause: error });
    return data;
  }

  async vote(id: number, value: 1 | -1) {
    const { error, response } = await this.api.POST('/api/spots/{id}/vote', { params: { path: { id } }, body: { value } });
    // 409 says that this is the vote already.
    if (error && response.status !== 409) throw new Error('The vote was refused.', { cause: error });
  }

  /** Brings `spots` up to date. */
  async sync(): Promise<void> {
    for (let more = true; more;) {
      const { data, error, response } = await this.api.GET('/api/changes', { params: { query: { cursor: this.cursor } } });
      if (response.status === 410) {
        this.spots.clear();
        this.cursor = undefined;
        continue;
      }
      if (error) throw new Error('The sync failed.', { cause: error });
      for (const spot of data.spots) this.spots.set(spot.id, spot);
      for (const id of data.removed) this.spots.delete(id);
      ({ cursor: this.cursor, more } = data);
    }
  }
}
