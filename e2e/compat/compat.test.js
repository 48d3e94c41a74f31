// Holds all our browser source to the oldest browsers that we support. `npm run typecheck` runs it.

import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import ts from 'typescript';
import { checkScripts } from './scripts.js';
import { checkStyles } from './styles.js';

const STATIC = '../internal/web/static';

const readConfig = (path) => ts.getParsedCommandLineOfConfigFile(path, {}, ts.sys);

test('the scripts use nothing that the oldest browsers lack', () => {
  const problems = ['tsconfig.json', 'tsconfig.worker.json'].map(readConfig).flatMap(({ fileNames, options }) => checkScripts(ts.createProgram(fileNames, options)));
  assert.equal(problems.length, 0, `\n${problems.join('\n')}`);
});

test('the style sheets use nothing that the oldest browsers lack', () => {
  const names = readdirSync(STATIC, { recursive: true }).filter((name) => name.endsWith('.css') && !name.startsWith('leaflet-'));
  assert.ok(names.length > 0);
  const problems = names.flatMap((name) => checkStyles(name, readFileSync(join(STATIC, name), 'utf8')));
  assert.equal(problems.length, 0, `\n${problems.join('\n')}`);
});

/** Checks that exactly the lines of `bad` are reported. They come first in the source. */
function assertFinds(problems, bad) {
  const lines = new Set(problems.map((problem) => Number(problem.match(/:(\d+): /)[1])));
  assert.deepEqual([...lines].map((line) => bad[line - 1] ?? problems.join('\n')), bad);
}

test('the check of scripts finds what is too new, and spares what is tested for', (t) => {
  const bad = [
    '[1].at(-1);', 'JSON.parse("[]").at(0);', '"a".replaceAll("a", "b");', 'Object.hasOwn({}, "a");', 'structuredClone(1);',
    'document.body.replaceChildren();', 'new TextDecoderStream();', 'AbortSignal.timeout(1);', 'crypto.randomUUID();',
    'document.createElement("dialog").showModal();', 'addEventListener("click", () => {}, { signal: new AbortController().signal });',
    'new Date().toLocaleString("en", { dateStyle: "medium" });', '(1).toLocaleString("en", { unit: "meter" });', 'new Intl.ListFormat();',
    'let a; a ||= 1;', 'await 1;', 'class B { #c; }', 'class C { static d = 1; }', '/(?<=a)b/;',
  ];
  const good = ['export const f = async () => await [1].flat()?.[0];', 'f({ [String(1)]: 2 });', 'navigator.wakeLock?.request("screen");', 'if (navigator.share) navigator.share({});'];
  const folder = mkdtempSync(join(tmpdir(), 'spotwatch-compat-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'sample.js');
  writeFileSync(file, [...bad, ...good].join('\n'));
  assertFinds(checkScripts(ts.createProgram([file], readConfig('tsconfig.json').options)), bad);
});

test('the check of styles finds what is too new, and spares what has a fallback', () => {
  const bad = [
    'a { inset: 0 }', 'a { height: 100dvh }', ':is(a, b) { top: 0 }', 'a:not(.b, .c) { top: 0 }', 'a:hover, a:focus-visible { top: 0 }',
    'a { overflow-wrap: anywhere }', 'a { color: color-mix(in srgb, red, blue) }', 'a { appearance: none }', 'a { display: flex; align-items: end }', '@layer a { b { top: 0 } }',
    '@media (width > 1px) { a { top: 0 } }', 'a { & b { top: 0 } }',
  ];
  const good = ['a { height: 100vh; height: 100dvh }', 'a:focus-visible { top: 0 }', 'a { -webkit-appearance: none; appearance: none }', '@supports (inset: 0) { a { inset: 0 } }'];
  assertFinds(checkStyles('sample.css', [...bad, ...good].join('\n')), bad);
});
