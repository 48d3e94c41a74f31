// The API's types under short names, for the pages' JSDoc. `npm run typecheck` writes openapi.d.ts from openapi.yaml.

import type { components, operations } from './openapi';

declare global {
  type Schemas = components['schemas'];
  /** The JSON that an operation answers with. */
  type Reply<Name extends keyof operations, Status extends number = 200> =
    operations[Name]['responses'] extends Record<Status, { content: { 'application/json': infer Body } }> ? Body : never;

  type Point = Schemas['Point'];
  type Spot = Schemas['Spot'];
  type Summary = Schemas['Summary'];
  type Route = Schemas['Route'];
  type Case = Schemas['Case'];
  type Action = Schemas['Action'];
  type Account = Schemas['Account'];
  type LogEntry = Schemas['LogEntry'];
  type Region = Reply<'getRegion'>;
  type Series = Reply<'getTrends'>['series'];
  type Hotspot = Reply<'getHotspots'>['hotspots'][number];
}
