// Finds CSS that the oldest supported browsers lack.

import { parse, walk } from 'css-tree';
import { data, feature, lacking, search } from './support.js';

/** A page that goes without these looks or scrolls a little differently, and works all the same. */
const OPTIONAL_PROPERTIES = /^(accent-color|color-scheme|overscroll-behavior|scroll-padding|scroll-margin|scrollbar-|text-wrap|resize|cursor|print-color-adjust|break-|user-select)/;
/** A browser drops a whole rule for one unknown selector, so these are optional only where every selector has one. */
const OPTIONAL_SELECTORS = ['focus-visible', 'backdrop'];

/** Flex layout got `start` and `end` for all its alignments together, and the data lists them for only some. */
const keyword = (property, name) => feature(`css.properties.${/^(align-|justify-content)/.test(property) && /^(start|end)$/.test(name) ? 'align-self' : property}.${name}`);

/** The features that a declaration uses, as [name, data]. */
function featuresOf({ property, value }) {
  const used = [[property, feature(`css.properties.${property}`)]];
  walk(value, ({ type, name, unit }) => {
    if (type === 'Identifier') used.push([`${property}: ${name}`, keyword(property, name)]);
    if (type === 'Function') used.push([`${name}()`, feature(`css.types.${name}`) ?? search(data.css.types, name)]);
    if (type === 'Dimension') used.push([unit, feature(`css.types.length.${/^[dsl]v/.test(unit) ? 'viewport_percentage_units_dynamic' : unit}`)]);
  });
  return used;
}

/**
 * Returns a line for each use of a missing feature. A declaration may follow a fallback for the same property, or a
 * prefixed form of it, and anything may stand inside `@supports`.
 */
export function checkStyles(name, source) {
  const problems = [];
  function check(node, what, found, options) {
    const browsers = lacking(found, options);
    if (browsers.length) problems.push(`${name}:${node.loc.start.line}: ${what} is missing in ${browsers.join(', ')}`);
  }
  const uses = (selector, pseudo) => selector.children.some((part) => part.name === pseudo);

  walk(parse(source, { positions: true, parseCustomProperty: true }), function visit(node) {
    if (node.type === 'Atrule') {
      if (node.name === 'supports') return walk.skip;
      check(node, `@${node.name}`, feature(`css.at-rules.${node.name}`));
    } else if (node.type === 'Feature') {
      check(node, node.name, feature(`css.at-rules.media.${node.name}`));
    } else if (node.type === 'FeatureRange') {
      check(node, 'a range in a media query', feature('css.at-rules.media.range_syntax'));
    } else if (node.type === 'NestingSelector' || (node.type === 'Rule' && this.rule)) {
      check(node, 'nesting', feature('css.selectors.nesting'));
    } else if (node.type === 'PseudoClassSelector' || node.type === 'PseudoElementSelector') {
      const optional = OPTIONAL_SELECTORS.includes(node.name) && this.rule.prelude.children.toArray().every((selector) => uses(selector, node.name));
      if (!optional) check(node, `:${node.name}`, feature(`css.selectors.${node.name}`));
      if (node.name === 'not' && node.children.first.children.size > 1) check(node, 'a list in :not()', feature('css.selectors.not.selector_list'));
    } else if (node.type === 'Declaration' && !OPTIONAL_PROPERTIES.test(node.property)) {
      const siblings = this.block.children.toArray();
      const earlier = siblings.slice(0, siblings.indexOf(node)).map(({ property }) => property);
      if (earlier.includes(node.property)) return walk.skip;
      // The data for `start` and `end` is about flex layout. Grids have always had them.
      const isGrid = siblings.some(({ property, value }) => property === 'display' && /grid/.test(value.children.first.name));
      if (isGrid && /^(align|justify)-/.test(node.property)) return walk.skip;
      for (const [what, found] of featuresOf(node)) check(node, what, found, { prefixed: earlier.includes(`-webkit-${node.property}`) });
    }
    return undefined;
  });
  return problems;
}
