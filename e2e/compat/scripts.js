// Finds syntax and APIs that the oldest supported browsers lack. TypeScript says what each name refers to.

import ts from 'typescript';
import { feature, lacking, search } from './support.js';

/** Features that the pages provide themselves where they are missing. */
const PROVIDED = new Set(['api.HTMLDialogElement.close']);

/** Where the data keeps the members of TypeScript's option types. */
const OPTIONS = {
  AddEventListenerOptions: 'api.EventTarget.addEventListener',
  DateTimeFormatOptions: 'javascript.builtins.Intl.DateTimeFormat',
  NumberFormatOptions: 'javascript.builtins.Intl.NumberFormat',
  ErrorOptions: 'javascript.builtins.Error',
};

const { SyntaxKind: Kind } = ts;

/** Syntax that came after 2019, by its path under "javascript". */
const SYNTAX = {
  'operators.logical_or_assignment': (node) => [Kind.BarBarEqualsToken, Kind.AmpersandAmpersandEqualsToken, Kind.QuestionQuestionEqualsToken].includes(node.kind),
  'operators.await.top_level': (node) => (ts.isAwaitExpression(node) || node.awaitModifier) && !ts.findAncestor(node, ts.isFunctionLike),
  'classes.private_class_fields': ts.isPrivateIdentifier,
  'classes.static.class_fields': (node) => ts.isPropertyDeclaration(node) && node.modifiers?.some(({ kind }) => kind === Kind.StaticKeyword),
  'classes.static.initialization_blocks': ts.isClassStaticBlockDeclaration,
  'statements.export.namespace': ts.isNamespaceExport,
  'statements.import.import_attributes': ts.isImportAttributes,
  'regular_expressions.lookbehind_assertion': (node) => ts.isRegularExpressionLiteral(node) && /\(\?<[=!]/.test(node.text),
  'builtins.RegExp.hasIndices': (node) => ts.isRegularExpressionLiteral(node) && /\/\w*d\w*$/.test(node.text),
  'builtins.RegExp.unicodeSets': (node) => ts.isRegularExpressionLiteral(node) && /\/\w*v\w*$/.test(node.text),
};

/** Whether an expression is only asked if it exists, as in `a.b?.()`, `typeof a.b` or `if (a.b)`. */
function isFeatureTest(node) {
  const { parent } = node;
  if (parent.questionDotToken && parent.expression === node) return true;
  if (ts.isBinaryExpression(parent)) return parent.left === node && [Kind.AmpersandAmpersandToken, Kind.BarBarToken, Kind.QuestionQuestionToken].includes(parent.operatorToken.kind);
  return ts.isTypeOfExpression(parent) || parent.operator === Kind.ExclamationToken || ts.isIfStatement(parent) || parent.condition === node;
}

/**
 * Returns a line for each use of a missing feature. A file may use an API if it also tests for it.
 * @param {ts.Program} program
 */
export function checkScripts(program) {
  const checker = program.getTypeChecker();
  const builtIn = (symbol) => symbol?.declarations?.find((declaration) => program.isSourceFileDefaultLibrary(declaration.getSourceFile()));

  /** A type's name and those of its ancestors. The data lists a mixin's members under each interface that has them. */
  function typeNames(type) {
    if (type.isUnionOrIntersection()) return type.types.flatMap(typeNames);
    const apparent = checker.getApparentType(type);
    return [apparent.symbol?.name, ...((apparent.target ?? apparent).getBaseTypes() ?? []).flatMap(typeNames)];
  }

  const globalPaths = (name) => [`api.${name}`, `api.Window.${name}`, `javascript.builtins.${name}`];

  function memberPaths(receiver, name) {
    const type = checker.getTypeAtLocation(receiver).getNonNullableType();
    // Nothing is known of an untyped value, so a method of arrays or strings is taken for one.
    if (type.flags & ts.TypeFlags.Any) return ts.isCallExpression(receiver.parent.parent) ? ['Array', 'String'].map((owner) => `javascript.builtins.${owner}.${name}`) : [];
    const declaration = builtIn(checker.getApparentType(type).getProperty(name));
    if (!declaration) return [];
    const owners = [declaration.parent.name?.text, ...typeNames(type), receiver.getText()].filter(Boolean).map((owner) => owner.replace(/^Readonly|Constructor$/, ''));
    if (owners.includes('Window')) return globalPaths(name);
    return owners.flatMap((owner) => [`api.${owner}.${name}`, `api.${owner}.${name}_static`, `javascript.builtins.${owner}.${name}`, `javascript.builtins.Intl.${owner}.${name}`]);
  }

  /** Returns the feature that a node uses, as [path, data], if it uses one. */
  function featureOf(node) {
    const first = (paths) => paths.map((path) => [path, feature(path)]).find(([, found]) => found);
    if (ts.isPropertyAccessExpression(node)) {
      const used = first(memberPaths(node.expression, node.name.text));
      // An object that old browsers lack altogether came from an API that is checked itself. Any element can be made.
      const owner = used?.[0].replace(/\.\w+$/, '');
      return used && lacking(feature(owner)).length && !owner.endsWith('Element') ? undefined : used;
    }
    if (ts.isIdentifier(node) && node.parent.name !== node && builtIn(checker.getSymbolAtLocation(node))) return first(globalPaths(node.text));
    if (ts.isObjectLiteralExpression(node.parent) && node.name?.text) {
      const expected = checker.getContextualType(node.parent);
      const owner = (expected?.types ?? [expected]).map((type) => builtIn(type?.getProperty(node.name.text))?.parent.name?.text).find((name) => OPTIONS[name]);
      if (owner) return [`${owner}.${node.name.text}`, search(feature(OPTIONS[owner]), `options_${node.name.text}_parameter`)];
    }
    return Object.entries(SYNTAX).filter(([, matches]) => matches(node)).map(([path]) => [path, feature(`javascript.${path}`)])[0];
  }

  return program.getRootFileNames().filter((name) => name.endsWith('.js')).flatMap((name) => {
    const file = program.getSourceFile(name);
    const uses = [];
    ts.forEachChild(file, function visit(node) {
      const [path, found] = featureOf(node) ?? [];
      if (lacking(found).length && !PROVIDED.has(path)) uses.push({ node, path, browsers: lacking(found) });
      ts.forEachChild(node, visit);
    });
    const tested = new Set(uses.filter(({ node, path }) => !(path in SYNTAX) && isFeatureTest(node)).map(({ path }) => path));
    return uses.filter(({ path }) => !tested.has(path)).map(({ node, path, browsers }) => (
      `${name}:${file.getLineAndCharacterOfPosition(node.getStart()).line + 1}: ${path} is missing in ${browsers.join(', ')}`));
  });
}
