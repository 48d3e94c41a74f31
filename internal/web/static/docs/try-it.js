// A form that sends one operation's request to this server, and shows the reply.

import { button, el, field, fill, select } from '../shared/dom.js';
import { flatten, prose, resolve, signature } from './spec.js';

/** @typedef {import('./spec.js').Part} Part */

/** Reading stops here: the full list or an export can be many megabytes. */
const MAX_CHARACTERS = 200_000;
const SHOWN_HEADERS = /^(content-type|etag|retry-after|(x-)?ratelimit-)/;

/** @param {Part} operation */
export function tryItForm(operation) {
  /** @type {Part[]} */
  const parameters = operation.parameters;
  const content = operation.requestBody && resolve(operation.requestBody).content['application/json'];
  const body = content && el('textarea', { rows: 8, spellcheck: 'false' }, JSON.stringify(content.example ?? {}, null, 2));
  const token = operation.security?.length > 0 && el('input', { autocomplete: 'off' });
  const controls = parameters.map(parameterControl);
  const output = el('div', { class: 'stack' });
  let running = new AbortController();

  /** @param {Event} event */
  async function send(event) {
    event.preventDefault();
    running.abort();
    const { signal } = (running = new AbortController());
    const request = buildRequest(operation, controls.map((control) => control.value));
    if (token && token.value) request.headers.Authorization = `Bearer ${token.value.trim()}`;
    if (body) request.headers['Content-Type'] = 'application/json';
    const status = el('p', { role: 'status' }, 'Waiting…');
    const stop = button('Stop', () => running.abort(), 'small');
    fill(output, block(curl(operation.method, request, body?.value)), el('div', { class: 'row' }, status, stop));
    try {
      // Without the cookie, what works here also works in curl, and no moderator acts by accident.
      const reply = await fetch(request.url, { method: operation.method, headers: request.headers, body: body?.value, signal, cache: 'no-store', credentials: 'omit' });
      fill(status, el('span', { class: `tag ${reply.status < 400 ? 'good' : 'bad'}` }, `Status ${reply.status}`));
      await showReply(reply, output);
    } catch (error) {
      if (!signal.aborted) status.textContent = `The request failed: ${/** @type {Error} */ (error).message}`;
    }
    stop.remove();
  }

  return el('form', { class: 'stack', onsubmit: send },
    parameters.map((parameter, i) => el('div', { class: 'parameter' },
      el('label', { class: 'field' }, signature(parameter.name, parameter.schema, parameter.required), controls[i]),
      el('div', { class: 'muted' }, el('span', { class: 'tag' }, parameter.in), prose(parameter.description)))),
    token && field('Bearer token', token),
    body && field('Body', body),
    el('div', { class: 'row' },
      el('button', { class: 'button primary' }, 'Send'),
      operation.method !== 'GET' && el('small', {}, 'This is a real request to this server.')),
    output);
}

/** @param {Part} parameter */
function parameterControl({ name, schema, example, required }) {
  const values = flatten(schema).enum;
  if (values) return select(name, Object.fromEntries((required ? values : ['', ...values]).map((/** @type {string} */ value) => [value, value])), example);
  return el('input', { value: example, required, autocapitalize: 'off' });
}

/**
 * @param {Part} operation
 * @param {string[]} values one for each parameter; an empty one is left out
 */
function buildRequest({ path, parameters }, values) {
  const query = new URLSearchParams();
  /** @type {Record<string, string>} */
  const headers = {};
  values.forEach((value, i) => {
    const { name, in: place } = parameters[i];
    if (!value) return;
    if (place === 'path') path = path.replace(`{${name}}`, encodeURIComponent(value));
    if (place === 'query') query.set(name, value);
    if (place === 'header') headers[name] = value;
  });
  const url = new URL(path, location.origin);
  url.search = String(query);
  return { url: url.href, headers };
}

/**
 * @param {string} method
 * @param {ReturnType<buildRequest>} request
 * @param {string} [body]
 */
function curl(method, { url, headers }, body) {
  const quote = (/** @type {string} */ word) => `'${word.replace(/'/g, "'\\''")}'`;
  return [
    `curl ${method === 'GET' ? '' : `-X ${method} `}${quote(url)}`,
    ...Object.entries(headers).map(([name, value]) => `-H ${quote(`${name}: ${value}`)}`),
    ...body ? [`--data-raw ${quote(body)}`] : [],
  ].join(' \\\n  ');
}

/** @param {string} content */
const block = (content) => el('pre', { tabindex: 0 }, content);

/**
 * Shows the body as it arrives, since an event stream never ends.
 * @param {Response} reply
 * @param {HTMLElement} output
 */
async function showReply(reply, output) {
  const type = reply.headers.get('Content-Type') ?? '';
  const headers = [...reply.headers].filter(([name]) => SHOWN_HEADERS.test(name)).map((header) => header.join(': '));
  if (headers.length) output.append(block(headers.join('\n')));
  if (!type || !reply.body) return;

  const shown = output.appendChild(block(''));
  if (type.includes('vector-tile')) return shown.append(`${(await reply.blob()).size} bytes`);
  const reader = reply.body.getReader();
  const decoder = new TextDecoder();
  let received = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    received += decoder.decode(chunk.value, { stream: true });
    shown.textContent = received.slice(0, MAX_CHARACTERS);
    if (received.length > MAX_CHARACTERS) {
      output.append(el('p', { class: 'muted' }, 'The rest of this long reply is not shown.'));
      return reader.cancel();
    }
  }
  if (type.includes('json')) shown.textContent = JSON.stringify(JSON.parse(received), null, 2);
}
