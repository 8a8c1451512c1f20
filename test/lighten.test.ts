/** The build's rewriting of the core must not change what any code does. */
import { transformSync } from 'esbuild';
import { describe, expect, it } from 'vitest';
import { flatMap, leading } from '../scripts/lighten-helpers.js';
import { lighten } from '../scripts/lighten.js';

/** Runs a program, and returns what it passed to `out`. */
function run(source: string): unknown[] {
  const { code } = transformSync(source.replace(/^import .*$/m, ''), { loader: 'ts' });
  const seen: unknown[] = [];
  new Function('out', '$flatMap', '$leading', code)((one) => seen.push(one), flatMap, leading);
  return seen;
}

const PROGRAMS = {
  'a loop over each kind of iterable': `
    function* counted() { yield 1; yield 2; }
    for (const items of [[1, , 3], new Set('ab'), '😀x', new Int8Array(2), counted(), new Map([[1, 2]])])
      for (const item of items) out(item);`,
  'a loop over what it changes': `
    const list = [1, 2];
    for (const item of list) out(item < 4 ? list.push(item + 2) : list.pop());
    const set = new Set([1]);
    for (const item of set) { set.delete(item); if (item < 4) set.add(item + 1); out(item); }`,
  'labels, closures and a dangling else': `
    const later = [];
    outer: for (const a of [1, 2, 3])
      for (let b of [4, 5]) {
        if (a === 2) continue outer;
        later.push(() => [a, b++]);
        if (a === 3) break outer;
      }
    if (later.length > 9) for (const one of later) out(one);
    else for (const one of later) out(one());`,
  'a loop that calls its own function': `
    function walk(tree) { for (const child of tree) Array.isArray(child) ? walk(child) : out(child); }
    walk([1, [2, [3], 4], 5]);`,
  'array patterns': `
    function* endless() { for (let n = 0; ; n++) { out('made'); yield n; } }
    const [a, , b = 9, { c } = { c: 8 },] = [1, 2];
    const [d, e] = endless(), [f, ...rest] = 'xyz', [[g]] = new Map([[6, 7]]), [, ] = [1];
    for (const [key, [value]] of new Map([[1, new Set([2])]])) out([key, value]);
    out([a, b, c, d, e, f, rest, g]);`,
  'nested literals and spreads': `
    const make = (from) => ({ ...from, list: [[1], { two: 2 } as const], inner: { ...from, a: 0 } });
    out([make({ a: 1 }), make(undefined), make([{}].flatMap((one) => [one]))]);
    out(make({}).list === make({}).list);
    out(Object.keys(make(JSON.parse('{"__proto__": 1}'))));`,
  'functions in properties': `
    class Counter { count = 0; add = (by) => (this.count += by); }
    const { add } = new Counter(), holder = {};
    holder.twice = (by) => [[add(by)], add(by)];
    out(holder.twice(2));`,
  flatMap: `
    const none = undefined;
    out([1, , 3, undefined].flatMap((one, at, all) => (one === 1 ? [[at], , all.length] : one)));
    out(([[1], [2]] as number[][])
      .flatMap((list) => list.flatMap((one) => [one, one]))
      .flatMap((one) => [one, -one]));
    out([none?.flatMap(String), none?.list.slice().flatMap(String), { flatMap: (f) => f(1) }.flatMap(String)]);`,
};

describe('lightening the core', () => {
  it.each(Object.entries(PROGRAMS))('keeps the meaning and the lines of %s', (_, source) => {
    const lightened = lighten('program.ts', source);
    const body = lightened.slice(0, lightened.lastIndexOf('\nimport '));
    expect(body).not.toBe(source);
    expect(body.split('\n')).toHaveLength(source.split('\n').length);
    expect(run(lightened)).toStrictEqual(run(source));
  });

  it('refuses a generator that relies on being closed', () => {
    const source = 'function* held() { try { yield 1; } finally { release(); } }';
    expect(() => lighten('held.ts', source)).toThrow(/held.ts.*finally/);
  });
});
