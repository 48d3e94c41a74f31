// Serves the real Valhalla on loopback. Its npm package has the engine but no HTTP server, so this file adds one.
//
//   node serve.js EXTRACT.osm.pbf
//
// POST /route is Valhalla's own call, and GET /count says how many of those there have been.
import { Actor, VALHALLA_VERSION } from '@valhallajs/valhallajs';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const valhallaCommand = fileURLToPath(new URL('../node_modules/.bin/valhalla', import.meta.url));
const cache = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'spotwatch-valhalla');

const valhalla = (...args) => execFileSync(valhallaCommand, args, { encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity });
const configFor = (tiles) => valhalla('build_config', '--mjolnir-tile-dir', tiles);

/** Returns the folder of an extract's routing tiles. They are slow to build, so they are cached. */
function tilesOf(extract) {
  const digest = createHash('sha256').update(VALHALLA_VERSION).update(fs.readFileSync(extract)).digest('hex');
  const tiles = path.join(cache, digest);
  if (fs.existsSync(tiles)) return tiles;

  fs.mkdirSync(cache, { recursive: true });
  const draft = fs.mkdtempSync(`${tiles}.`);
  try {
    const config = path.join(draft, 'config.json');
    fs.writeFileSync(config, configFor(draft));
    valhalla('build_tiles', '--config', config, extract);
    if (!fs.existsSync(tiles)) fs.renameSync(draft, tiles); // Another run may have finished first.
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
  return tiles;
}

const engine = new Actor(configFor(tilesOf(process.argv[2])));
let routeCalls = 0;

/** Returns a request's status and reply. An error has the layout that Valhalla's own server gives it by default. */
async function answer(request) {
  switch (`${request.method} ${request.url}`) {
    case 'GET /count':
      return [200, routeCalls];
    case 'POST /route':
      routeCalls++;
      try {
        return [200, await engine.route(await json(request))];
      } catch (error) {
        return [error.httpCode ?? 400, { error_code: error.code, error: error.message }];
      }
    default:
      return [404, { error: 'Only POST /route and GET /count are served.' }];
  }
}

const server = http.createServer(async (request, response) => {
  const [status, reply] = await answer(request);
  response.writeHead(status, { 'Content-Type': 'application/json' });
  response.end(JSON.stringify(reply));
});
server.listen(0, '127.0.0.1', () => console.log(`Valhalla is listening on http://127.0.0.1:${server.address().port}`));
