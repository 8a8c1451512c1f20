/** Dominators and loops agree with their definitions on random graphs, irreducible ones included. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dominatorTree } from '../../src-core/analysis/dominators.ts';
import { loopInfo } from '../../src-core/analysis/loops.ts';
import type { Block } from '../../src-core/model/block.ts';
import { Func } from '../../src-core/model/func.ts';
import { Editor } from '../../src-core/timeline/editor.ts';

const graphs = fc
  .array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 2, maxLength: 12, size: 'max' })
  .map((edges) => {
    const edit = new Editor(new Func('f'));
    const blocks = edges.map(() => edit.addBlock());
    edges.forEach((targets, index) => {
      edit.setSuccessors(blocks[index], [
        ...new Set(targets.map((to) => blocks[1 + (to % (blocks.length - 1))])),
      ]);
    });
    return edit.fn;
  });

function reached(start: Block, avoided?: Block) {
  const seen = new Set(start === avoided ? [] : [start]);
  for (const block of seen)
    for (const next of block.successors) if (next !== avoided) seen.add(next);
  return seen;
}

test('a block dominates what cannot be reached without it', () => {
  const property = fc.property(graphs, (fn) => {
    const reachable = [...reached(fn.entry)];
    for (const block of reachable) {
      const dominated = reachable.filter((other) => dominatorTree(fn).dominates(block, other));
      expect(dominated).toEqual(reachable.filter((other) => !reached(fn.entry, block).has(other)));
    }
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});

test('a loop is its header and all that reaches a latch without passing it', () => {
  const property = fc.property(graphs, (fn) => {
    const reachable = [...reached(fn.entry)];
    for (const header of reachable) {
      const latches = header.predecessors.filter(
        (one) => reachable.includes(one) && dominatorTree(fn).dominates(header, one),
      );
      const loop = loopInfo(fn).loops.find((one) => one.header === header);
      const inside = reachable.filter((block) =>
        latches.some((latch) => block === header || reached(block, header).has(latch)),
      );
      expect(reachable.filter((block) => loop?.contains(block)).map(({ id }) => id)).toEqual(
        inside.map(({ id }) => id),
      );
    }
  });
  fc.assert(property, { seed: 4, numRuns: 200 });
});
