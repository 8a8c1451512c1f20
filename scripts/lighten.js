/**
 * Rewrites a few forms in the core into equal ones that V8 runs faster, above all while it warms
 * up, which is much of a compile.
 *
 * - `for (const item of items)` and `const [a, b] = items` make an iterator, and a result for each
 *   item. They read by index instead.
 * - A literal directly inside another is copied by a call into C++, unless it is written `(0, […])`.
 * - A function that is assigned to a property is put in the old generation, and so keeps all that it
 *   refers to until the next full collection. `(0, () => …)` is not.
 * - `{ ...detail, flags }` makes hidden classes that no inline cache knows, unless `...null` leads.
 * - `items.flatMap(map)` calls into C++ for each item. It becomes a call of a plain loop.
 *
 * Types are not consulted: what turns out to be no array still goes through its iterator. The one
 * difference is that a loop which ends early does not close that iterator, so a `yield` that a
 * `finally` guards is refused. Every line keeps its number, for source maps.
 */
import MagicString from 'magic-string';
import { readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { parseSync, Visitor } from 'vite';
import { ROOT } from './support.js';

const HELPERS = JSON.stringify(join(ROOT, 'scripts', 'lighten-helpers.js'));
const IMPORT_HELPERS = `\nimport { flatMap as $flatMap, leading as $leading } from ${HELPERS};\n`;

/** An esbuild plugin. It keeps its results, so that several builds parse each file once. */
export function lightenCore() {
  const core = join(ROOT, 'src-core') + sep;
  const lightened = new Map();
  const load = ({ path }) => {
    if (!path.startsWith(core)) return undefined;
    if (!lightened.has(path)) lightened.set(path, lighten(path, readFileSync(path, 'utf8')));
    return { contents: lightened.get(path), loader: 'ts' };
  };
  return { name: 'lighten', setup: (build) => build.onLoad({ filter: /\.ts$/ }, load) };
}

export function lighten(path, source) {
  const { program, errors } = parseSync(path, source, { preserveParens: true });
  // esbuild will report them.
  if (errors.length > 0) return source;
  const text = new MagicString(source);
  let depth = 0;
  let guards = 0;
  // On the way out, so that what wraps a node goes around whatever was put inside it.
  new Visitor({
    ForOfStatement: () => depth++,
    'ForOfStatement:exit': (loop) => indexLoop(text, loop, --depth),
    'VariableDeclarator:exit': ({ id, init }) => {
      if (init && indexPattern(text, id) && init.type !== 'ArrayExpression')
        wrap(text, init, '$leading(', `, ${id.elements.length})`);
    },
    'ObjectExpression:exit': ({ properties }) => {
      for (const { value } of properties) separateLiteral(text, value);
      if (properties.length > 1 && properties[0].type === 'SpreadElement')
        text.prependRight(properties[0].start, '...null, ');
    },
    'AssignmentExpression:exit': ({ left, right }) => {
      if (left.type === 'MemberExpression') separateFunction(text, right);
    },
    'PropertyDefinition:exit': ({ value }) => separateFunction(text, value),
    'CallExpression:exit': (call) => replaceFlatMap(text, call),
    'ArrayExpression:exit': ({ elements }) => {
      for (const element of elements) separateLiteral(text, element);
    },
    TryStatement: ({ finalizer }) => (guards += finalizer ? 1 : 0),
    'TryStatement:exit': ({ finalizer }) => (guards -= finalizer ? 1 : 0),
    YieldExpression: () => {
      if (guards > 0) throw new Error(`${path}: a loop that ends early would skip this finally`);
    },
  }).visit(program);
  return text.toString() + IMPORT_HELPERS;
}

/** The counters are `var`, since V8 copies a loop's `let` on each turn if the loop has a closure. */
function indexLoop(text, { await: awaits, left, right, body }, depth) {
  if (awaits || left.type !== 'VariableDeclaration') return;
  const [items, iterator, at, step] = ['items', 'iterator', 'at', 'step'].map(
    (name) => `$${name}${depth}`,
  );
  const either = (ofArray, ofOther) => `${iterator} === undefined ? ${ofArray} : ${ofOther}`;
  const { id } = left.declarations[0];
  const item = either(`${items}[${at}++]`, `${step}.value`);
  const value = indexPattern(text, id) ? `$leading(${item}, ${id.elements.length})` : item;
  const declaration = text.slice(left.start, left.end);
  text.overwrite(left.start, left.end, `var ${items}`);
  replaceGap(text, left.end, right.start, ' = ');
  const start = `Array.isArray(${items}) ? undefined : ${items}[Symbol.iterator]()`;
  const goesOn = either(`${at} < ${items}.length`, `!(${step} = ${iterator}.next()).done`);
  text.appendLeft(right.end, `, ${iterator} = ${start}, ${at} = 0, ${step}; ${goesOn};`);
  wrap(text, body, `{ ${declaration} = ${value}; `, ' }');
}

/** Turns `[first, , third]` into `{ 0: first, 2: third }`, and says whether it could. */
function indexPattern(text, { type, elements, start, end, typeAnnotation }) {
  if (type !== 'ArrayPattern' || typeAnnotation || elements.length === 0) return false;
  if (elements.some((element) => element?.type === 'RestElement')) return false;
  let [from, separator] = [start, '{'];
  elements.forEach((element, index) => {
    if (!element) return;
    replaceGap(text, from, element.start, `${separator} ${index}: `);
    [from, separator] = [element.end, ','];
  });
  replaceGap(text, from, end, separator === '{' ? '{}' : ' }');
  return true;
}

function separateLiteral(text, node) {
  let inner = node;
  while (inner?.type === 'TSAsExpression') inner = inner.expression;
  if (inner?.type === 'ObjectExpression' || inner?.type === 'ArrayExpression')
    wrap(text, node, '(0, ', ')');
}

function separateFunction(text, node) {
  if (node?.type === 'ArrowFunctionExpression') wrap(text, node, '(0, ', ')');
}

function replaceFlatMap(text, { callee, arguments: args, optional, typeArguments }) {
  if (callee.type !== 'MemberExpression' || callee.computed || callee.property.name !== 'flatMap')
    return;
  if (args.length !== 1 || args[0].type === 'SpreadElement' || typeArguments) return;
  if (optional || mayShortCircuit(callee)) return;
  text.prependRight(callee.start, '$flatMap(');
  replaceGap(text, callee.object.end, args[0].start, ', ');
}

/** Whether a `?.` earlier in a chain can skip the rest of it. */
function mayShortCircuit(node) {
  const earlier =
    node.object ?? node.callee ?? (node.type === 'TSNonNullExpression' && node.expression);
  return node.optional === true || (Boolean(earlier) && mayShortCircuit(earlier));
}

function wrap(text, { start, end }, before, after) {
  text.prependRight(start, before).appendLeft(end, after);
}

function replaceGap(text, start, end, replacement) {
  const lineBreaks = text.original.slice(start, end).replace(/[^\n]/g, '');
  text.update(start, end, replacement + lineBreaks);
}
