// The API reference, drawn from /openapi.json. Like that document, it is in English only.

import { el, fill } from '../shared/dom.js';
import { loadSpec, members, operations, prose, resolve, signature, spec } from './spec.js';
import { tryItForm } from './try-it.js';

/** @typedef {import('./spec.js').Part} Part */

/** @param {string} name */
const anchor = (name) => name.toLowerCase().replace(/ /g, '-');

/** @param {Part} operation */
function operationCard(operation) {
  const card = el('details', { class: 'operation', id: operation.operationId }, el('summary', {},
    el('span', { class: `method ${operation.method}` }, operation.method), el('code', {}, operation.path), el('small', {}, operation.summary)));
  card.addEventListener('toggle', () => card.append(operationBody(operation)), { once: true });
  card.addEventListener('toggle', () => card.open && history.replaceState(null, '', `#${card.id}`));
  return card;
}

/** @param {Part} operation */
function operationBody(operation) {
  const policies = spec['x-rate-limit-policies'];
  /** @type {string[]} */
  const limits = operation['x-rate-limits'] ?? [];
  const body = operation.requestBody && contentMembers(operation.requestBody);
  return el('div', { class: 'stack' },
    prose(operation.description),
    el('p', { class: 'row' }, el('small', {}, limits.length ? 'Rate limits' : 'No rate limit'),
      limits.map((name) => el('span', { class: 'tag' }, `${name} ${policies[name] ?? 'off'}`))),
    body && [el('h3', {}, 'Request body'), body],
    el('h3', {}, 'Try it'),
    tryItForm(operation),
    el('h3', {}, 'Replies'),
    el('div', {}, Object.entries(operation.responses).map(([status, reply]) => replyRow(status, resolve(reply)))));
}

/** @param {Part} holder a request body or a reply */
function contentMembers(holder) {
  const content = resolve(holder).content ?? {};
  const { schema } = content['application/json'] ?? Object.values(content)[0] ?? {};
  return schema && members(schema);
}

/**
 * @param {string} status
 * @param {Part} reply
 */
function replyRow(status, reply) {
  const headers = Object.entries(reply.headers ?? {}).map(([name, header]) => {
    const { schema, required, description } = resolve(header);
    return el('li', {}, signature(name, schema, required), prose(description));
  });
  return el('details', { class: 'reply', open: status < '300' },
    el('summary', {}, el('span', { class: `tag ${status < '400' ? 'good' : 'bad'}` }, status), ' ', prose(reply.description).flatMap((p) => [...p.childNodes])),
    el('small', {}, Object.keys(reply.content ?? { 'No body': null }).join(', ')),
    contentMembers(reply),
    headers.length > 0 && el('details', {}, el('summary', {}, 'Headers'), el('ul', { class: 'members' }, headers)));
}

function openLinked() {
  const target = document.getElementById(location.hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
  target?.scrollIntoView();
}

function draw() {
  /** @type {Part[]} */
  const tags = spec.tags;
  const all = operations();
  fill(document.body,
    el('nav', { 'aria-label': 'Contents' },
      el('a', { href: '/' }, el('img', { src: new URL('../shared/logo.svg', import.meta.url).href, alt: '', width: 28, height: 28 }), 'The map'),
      tags.map(({ name }) => el('a', { href: `#${anchor(name)}` }, name))),
    el('main', { class: 'stack' },
      el('h1', {}, `${spec.info.title} API`),
      prose(spec.info.description),
      el('p', { class: 'row' }, ['openapi.yaml', 'openapi.json'].map((name) => el('a', { class: 'button small', href: `/${name}` }, name))),
      tags.map(({ name, description }) => el('section', { class: 'stack', id: anchor(name) },
        el('div', {}, el('h2', {}, name), prose(description)),
        el('div', { class: 'operations' }, all.filter((operation) => operation.tags.includes(name)).map(operationCard))))));
  addEventListener('hashchange', openLinked);
  openLinked();
}

loadSpec().then(draw, (error) => fill(document.body, el('main', {}, el('h1', {}, `/openapi.json did not load: ${error.message}`))));
