import { describe, expect, test } from 'vitest';
import { blockFrequencies } from '../../src-core/analysis/block-frequency.ts';
import { edgeProbabilities, toNumerators } from '../../src-core/analysis/branch-probability.ts';
import { reversePostOrder } from '../../src-core/analysis/graph.ts';
import { CERTAIN } from '../../src-core/model/block.ts';
import { readIr } from '../ir/support.ts';
import { Random } from '../support/random.ts';

const weights = (...list) =>
  `!prof !{!"branch_weights", ${list.map((one) => `i32 ${one}`).join(', ')}}`;
const functionOf = (body) =>
  readIr(`declare void @rare() cold\ndefine void @f(i32 %n, ptr %p, i1 %c) {\nentry: ${body}\n}`);

describe('the probability of the first edge', () => {
  const ends = 'a: ret void\nb: ret void';
  const branch = 'br i1 %t, label %a, label %b';

  test.each([
    ['is even without a hint', `br i1 %c, label %a, label %b\n${ends}`, 0.5],
    ['follows !prof', `br i1 %c, label %a, label %b, ${weights(1, 3)}\n${ends}`, 0.25],
    [
      'sums the cases of a switch',
      `switch i32 %n, label %a [i32 0, label %b i32 1, label %a], ${weights(1, 2, 5)}\n${ends}`,
      0.75,
    ],
    ['is low for a null pointer', `%t = icmp eq ptr %p, null\n${branch}\n${ends}`, 0.375],
    ['is high for a positive number', `%t = icmp sgt i32 %n, 0\n${branch}\n${ends}`, 0.625],
    ['is even for one bit', `%m = and i32 %n, 4\n%t = icmp eq i32 %m, 0\n${branch}\n${ends}`, 0.5],
    [
      'is low on the way to a cold call',
      'br i1 %c, label %a, label %b\na: br label %z\nz: call void @rare()\nbr label %b\nb: ret void',
      1 / 17,
    ],
    [
      'is next to nothing on the way to unreachable',
      'br i1 %c, label %a, label %b\na: unreachable\nb: ret void',
      0,
    ],
  ])('%s', (_, body, expected) => {
    const { module, fn } = functionOf(body);
    expect(edgeProbabilities(fn, fn.entry, module)[0]).toBeCloseTo(expected, 4);
  });

  test('becomes numerators that sum exactly', () => {
    expect(toNumerators([1 / 3, 1 / 3, 1 / 3]).reduce((a, b) => a + b)).toBe(CERTAIN);
  });
});

describe('frequencies', () => {
  test('multiply by 32 in each loop, and are 0 where nothing leads', () => {
    const { fn } = functionOf(`br label %outer
outer: br label %inner
inner: br i1 %c, label %inner, label %latch
latch: br i1 %c, label %outer, label %done
done: ret void
dead: br label %inner`);
    expect([...blockFrequencies(fn)].map(Math.round)).toEqual([1, 32, 1024, 32, 1, 0]);
  });

  test('are finite in a loop that never ends', () => {
    expect([...blockFrequencies(functionOf('br label %l\nl: br label %l').fn)]).toEqual([1, 4096]);
  });

  test('balance at every block of random graphs, irreducible ones included', () => {
    for (let seed = 0; seed < 200; seed++) {
      const random = new Random(seed);
      const size = 3 + random.below(12);
      const blocks = Array.from(
        { length: size },
        (_, at) =>
          `b${at}: br i1 %c, label %b${at + 1}, label %b${random.below(size + 1)}, ${weights(5 + random.below(9), 1 + random.below(4))}`,
      );
      const { module, fn } = functionOf(`br label %b0\n${blocks.join('\n')}\nb${size}: ret void`);
      const frequencies = blockFrequencies(fn, module);
      const flow = (from, to) =>
        frequencies[from.id] * edgeProbabilities(fn, from, module)[from.successors.indexOf(to)];
      for (const block of reversePostOrder(fn).slice(1)) {
        const entering = block.predecessors.reduce((sum, from) => sum + flow(from, block), 0);
        expect(entering / frequencies[block.id], `seed ${seed}`).toBeCloseTo(1, 5);
      }
      expect(frequencies[fn.lastBlock.id]).toBeCloseTo(1, 5);
    }
  });
});
