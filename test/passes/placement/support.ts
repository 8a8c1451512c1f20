/** Builds machine functions from graphs, and measures their layouts. */
import { blockFrequencies } from '../../../src-core/analysis/block-frequency.ts';
import { edgeProbabilities } from '../../../src-core/analysis/branch-probability.ts';
import type { Func } from '../../../src-core/model/func.ts';
import { Random } from '../../support/random.ts';

export interface Node {
  /** None for a return; of two, the first is taken when the condition holds. */
  readonly to: readonly number[];
  /** How likely the first is. */
  readonly percent?: number;
  /** Instructions besides the branches. Each names its block in an immediate. */
  readonly size?: number;
}

export function machineFunction(nodes: readonly Node[], attributes = ''): string {
  const blocks = nodes.map(({ to, percent = 50, size = 1 }, index) => {
    const shares = to.length === 2 ? [percent, 100 - percent] : [100];
    const last = to.at(-1);
    return [
      `  bb.${index}:`,
      `successors: ${to.map((target, at) => `%bb.${target}(${shares[at]})`).join(', ')}`,
      'liveins: $w0, $lr',
      ...new Array(size).fill(`$w1 = MOVZWi ${index}, 0`),
      ...(to.length === 2 ? [`CBZW $w0, %bb.${to[0]}`] : []),
      ...(last === undefined ? ['RET undef $lr'] : last === index + 1 ? [] : [`B %bb.${last}`]),
    ].join('\n    ');
  });
  return `--- |
  target triple = "aarch64-unknown-linux-gnu"
  define void @f() ${attributes} { ret void }
...
---
name: f
tracksRegLiveness: true
body: |
${blocks.join('\n')}
...
`;
}

/** Nested loops, with early exits, and now and then a jump into the middle of one. */
export function randomGraph(seed: number): Node[] {
  const random = new Random(seed);
  const count = 6 + random.below(25);
  const onward = (from) => Math.min(count - 1, from + 1 + random.below(4));
  return Array.from({ length: count }, (_, index) => {
    const size = random.pick([1, 1, 2, 5]);
    if (index === count - 1) return { to: [], size };
    const back = Math.max(1, index - random.below(8));
    const choices = [
      [index + 1],
      [onward(index)],
      [onward(index), index + 1],
      [back, index + 1],
      [onward(index), back],
    ];
    return {
      to: [...new Set(random.pick(choices))],
      percent: random.pick([1, 10, 40, 50, 70, 99]),
      size,
    };
  });
}

/** The taken branches for each call. */
export function takenBranches(fn: Func): number {
  const frequencies = blockFrequencies(fn);
  const taken = fn
    .blocks()
    .flatMap((block) =>
      edgeProbabilities(fn, block).map((share, at) =>
        block.successors[at] === block.next ? 0 : share * frequencies[block.id],
      ),
    );
  return taken.reduce((sum, one) => sum + one, 0);
}

export function blockOrder(fn: Func): number[] {
  return fn.blocks().map(({ id, detail }) => detail.number ?? id);
}

/** Follows the instructions themselves, with seeded outcomes, and lists the immediates that it passes. */
export function walk(fn: Func, seed: number, length = 60): number[] {
  const random = new Random(seed);
  const passed = [];
  let [block, instr] = [fn.entry, fn.entry.first];
  while (passed.length < length && instr?.opcode.name !== 'RET') {
    const name = instr?.opcode.name;
    if (name === 'MOVZWi') passed.push(instr.operands[1].value);
    const jumps =
      name === 'B' || (name?.startsWith('CB') && (random.below(2) === 0) === (name === 'CBZW'));
    if (instr && !jumps) {
      instr = instr.next;
    } else {
      block = instr ? fn.block(instr.operands.at(-1).block) : block.next;
      instr = block.first;
    }
  }
  return passed;
}
