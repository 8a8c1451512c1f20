/** Orders of a function's blocks, and a cache for analyses that depend on its graph alone. */
import type { Block } from '../model/block.ts';
import type { Func } from '../model/func.ts';

/** Wraps an analysis so that it is computed again only after a block or an edge has changed. */
export function cachedByGraph<Result>(compute: (fn: Func) => Result): (fn: Func) => Result {
  return (fn) => {
    const known = fn.graphAnalyses.get(compute);
    if (known?.version === fn.graphVersion) return known.result as Result;
    const result = compute(fn);
    fn.graphAnalyses.set(compute, { version: fn.graphVersion, result });
    return result;
  };
}

/** The reachable blocks, each ahead of its successors but for back edges. */
export const reversePostOrder = cachedByGraph((fn): readonly Block[] => {
  const order: Block[] = [];
  // How many successors of each block have been tried, plus one; 0 for blocks not yet seen.
  const progress = new Int32Array(fn.allBlocks.length);
  const stack = [fn.entry];
  progress[fn.entry.id] = 1;
  while (stack.length > 0) {
    const block = stack[stack.length - 1];
    const successor = block.successors.at(progress[block.id]++ - 1);
    if (!successor) {
      order.push(block);
      stack.pop();
    } else if (progress[successor.id] === 0) {
      progress[successor.id] = 1;
      stack.push(successor);
    }
  }
  return order.reverse();
});
