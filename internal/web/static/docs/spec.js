// Reads an OpenAPI document, and shows its prose and schemas.

import { el } from '../shared/dom.js';

/** @typedef {Record<string, any>} Part any object of the document */

/** @type {Part} */
export let spec;

export async function loadSpec() {
  const reply = await fetch('/openapi.json');
  if (!reply.ok) throw new Error(`status ${reply.status}`);
  spec = await reply.json();
}

/**
 * Follows a reference. Members beside it win.
 * @param {Part} part
 * @returns {Part}
 */
export function resolve({ $ref: pointer, ...own }) {
  if (!pointer) return own;
  return { ...resolve(pointer.split('/').slice(1).reduce((/** @type {Part} */ parent, /** @type {string} */ name) => parent[name], spec)), ...own };
}

/** @returns {Part[]} each with its `method`, its `path` and all its `parameters` */
export function operations() {
  return Object.entries(spec.paths).flatMap(([path, item]) => ['get', 'post', 'put', 'patch', 'delete'].filter((method) => item[method]).map((method) => ({
    ...item[method],
    method: method.toUpperCase(),
    path,
    parameters: [...item.parameters ?? [], ...item[method].parameters ?? []].map(resolve),
  })));
}

/**
 * The document's Markdown is paragraphs and `code`, no more.
 * @param {string} [markdown]
 */
export function prose(markdown = '') {
  return markdown.split(/\n{2,}/).filter(Boolean).map((paragraph) =>
    el('p', {}, paragraph.split('`').map((piece, i) => (i % 2 ? el('code', {}, piece) : piece))));
}

/**
 * A schema with its references followed and its `allOf` merged in.
 * @param {Part} schema
 * @returns {Part}
 */
export function flatten(schema) {
  const { allOf = [], ...own } = resolve(schema);
  /** @type {Part[]} */
  const parts = [...allOf.map(flatten), own];
  return Object.assign({}, ...parts, {
    properties: Object.assign({}, ...parts.map((part) => part.properties)),
    required: parts.flatMap((part) => part.required ?? []),
  });
}

/**
 * As in "string, length 3 to 80".
 * @param {Part} schema
 * @returns {string}
 */
function describeType(schema) {
  const flat = flatten(schema);
  if ('const' in flat) return JSON.stringify(flat.const);
  if (flat.enum) return flat.enum.map(String).join(' | ');
  /** @type {(what: string, min?: number, max?: number) => string | false} */
  const range = (what, min, max) => {
    if (min === undefined) return max !== undefined && `${what}up to ${max}`;
    return max === undefined ? `${what}${min} or more` : `${what}${min} to ${max}`;
  };
  return [
    flat.items ? `array of ${describeType(flat.items)}` : [flat.type ?? 'any'].flat().join(' or '),
    flat.format?.startsWith('date') && flat.format,
    range('', flat.minimum, flat.maximum),
    'exclusiveMinimum' in flat && `over ${flat.exclusiveMinimum}`,
    range('length ', flat.minLength ?? flat.minItems, flat.maxLength ?? flat.maxItems),
  ].filter(Boolean).join(', ');
}

/**
 * The members of an object, or of an array's objects. Nested ones unfold on request.
 * @param {Part} schema
 * @returns {HTMLElement | false}
 */
export function members(schema) {
  const { properties, required, items } = flatten(schema);
  if (items) return members(items);
  return Object.keys(properties).length > 0 && el('ul', { class: 'members' }, Object.entries(properties).map(([name, member]) => {
    const nested = members(member);
    return el('li', {},
      signature(name, member, required.includes(name)),
      prose(flatten(member).description),
      nested && el('details', {}, el('summary', {}, `Members of ${name}`), nested));
  }));
}

/** @type {(name: string, schema: Part, required: boolean) => HTMLElement} */
export const signature = (name, schema, required) =>
  el('span', { class: 'row' }, el('code', {}, el('b', {}, name)), el('small', {}, describeType(schema)), required && el('span', { class: 'tag' }, 'required'));
