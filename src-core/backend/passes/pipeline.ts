/** The order of the passes. Targets fill its slots, and plugins add rows next to any pass. */
import { stackProtector } from './stack-protector/stack-protector.ts';
import type { Property } from '../../model/func.ts';
import type { PassSlot } from '../target/target.ts';
import { branchFolder } from './branch-folder/branch-folder.ts';
import { copyPropagation } from './copy-propagation/machine-cp.ts';
import { ehPrepare } from './exceptions/eh-prepare.ts';
import { expandCopies } from './frame/expand-copies.ts';
import { prologepilog } from './frame/prologepilog.ts';
import { isel } from './isel/isel.ts';
import { legalise } from './legalise/legalise.ts';
import { licm } from './licm/licm.ts';
import { loopReduce } from './loop-reduce/loop-reduce.ts';
import { loopSimplify } from './loop-simplify/loop-simplify.ts';
import { lowerSwitch } from './lower-switch/lower-switch.ts';
import { machineCse } from './machine-ssa/cse.ts';
import { deadMachineCode } from './machine-ssa/dead-code.ts';
import { machineLicm } from './machine-ssa/licm.ts';
import { sinkUpdates } from './machine-ssa/sink-updates.ts';
import type { Pass } from './pass.ts';
import { blockPlacement } from './placement/block-placement.ts';
import { codegenPrepare } from './prepare/codegenprepare.ts';
import { interleavedAccess } from './prepare/interleaved-access.ts';
import { mergeStores } from './prepare/merge-stores.ts';
import { shareEdges } from './prepare/share-edges.ts';
import { tailReturns } from './prepare/tail-returns.ts';
import { registerCoalescer } from './regalloc/coalescer/index.ts';
import { greedy } from './regalloc/greedy/index.ts';
import { phiElimination } from './regalloc/phi-elimination/index.ts';
import { virtRegRewriter } from './regalloc/rewriter/index.ts';
import { stackSlotColoring } from './regalloc/slot-coloring/index.ts';
import { twoAddress } from './regalloc/two-address/index.ts';
import { stackColoring } from './stack-coloring/stack-coloring.ts';
import { removeUnreachable } from './unreachable/unreachable.ts';

export interface PassRow {
  readonly pass: Pass;
  /** MIR input that already has this property is past the pass. */
  readonly unless?: Property;
}

export type PipelineRow = PassRow | { readonly slot: PassSlot; readonly unless?: Property };

export const PIPELINE: readonly PipelineRow[] = [
  // IR: loops
  { pass: loopSimplify },
  { pass: licm },

  // IR: while accesses and calls are still as the input wrote them
  { pass: ehPrepare },
  { pass: stackProtector },
  { pass: stackColoring },

  // IR: legalisation
  { pass: lowerSwitch },
  { pass: removeUnreachable },
  { pass: interleavedAccess },
  { pass: legalise },

  // IR: preparation for selection
  { pass: loopReduce },
  { pass: mergeStores },
  { pass: codegenPrepare },
  { pass: tailReturns },
  { pass: shareEdges },
  // Selection, and machine code in SSA form
  { pass: isel },
  { slot: 'after-selection', unless: 'no-vregs' },

  { pass: machineLicm, unless: 'no-vregs' },
  { pass: machineCse, unless: 'no-vregs' },
  { pass: deadMachineCode, unless: 'no-vregs' },
  { pass: sinkUpdates, unless: 'no-vregs' },
  { slot: 'before-allocation', unless: 'no-vregs' },

  // Register allocation
  { pass: phiElimination, unless: 'no-vregs' },
  { pass: twoAddress, unless: 'no-vregs' },
  { pass: registerCoalescer, unless: 'no-vregs' },
  { pass: greedy, unless: 'no-vregs' },
  { pass: virtRegRewriter, unless: 'no-vregs' },
  { pass: stackSlotColoring, unless: 'framed' },

  // After allocation
  { pass: copyPropagation, unless: 'framed' },
  { slot: 'after-allocation', unless: 'framed' },

  // The frame
  { pass: prologepilog, unless: 'framed' },
  { pass: expandCopies },
  { slot: 'after-frame' },

  // Layout
  { pass: branchFolder },
  { pass: blockPlacement },

  // Final code
  { slot: 'before-emission' },
];
