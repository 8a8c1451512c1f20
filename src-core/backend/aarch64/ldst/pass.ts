/** The load/store optimizer: local rewrites of loads and stores, once registers and frames are final. */
import type { Features } from '../../../isa/aarch64/features.ts';
import type { Block } from '../../../model/block.ts';
import type { Instr } from '../../../model/instr.ts';
import { Trait } from '../../../model/opcode.ts';
import type { Pass } from '../../passes/pass.ts';
import { explainUnpaired } from '../../passes/unpaired.ts';
import { needsFrameDescription } from '../frame/unwind.ts';
import { foldConstantIndex, foldLaneMove } from './operands.ts';
import { mergeZeroStore, pairAccess, pairingRules } from './pairs.ts';
import { promoteLoad } from './promotion.ts';
import type { Scope } from './scope.ts';
import { foldUpdate } from './updates.ts';

type Rewrite = (scope: Scope, instr: Instr) => boolean;

const LATER_REWRITES: readonly Rewrite[] = [
  pairAccess,
  foldUpdate,
  foldConstantIndex,
  foldLaneMove,
];

function accessesIn(block: Block): Instr[] {
  const accesses: Instr[] = [];
  for (let instr = block.first; instr; instr = instr.next) {
    if (instr.is(Trait.MayLoad | Trait.MayStore) && !instr.is(Trait.Call)) accesses.push(instr);
  }
  return accesses;
}

function optimizeBlock(scope: Scope, block: Block): void {
  let accesses = accessesIn(block);
  if (accesses.length === 0) return;
  /** Offers each load and store to a rewrite once, and says whether any changed. */
  const sweep = (rewrite: Rewrite): boolean => {
    let changed = false;
    for (const instr of accesses) if (instr.attached && rewrite(scope, instr)) changed = true;
    if (changed) accesses = accessesIn(block);
    return changed;
  };
  sweep(promoteLoad);
  // Bytes make halfwords, which make words.
  while (sweep(mergeZeroStore));
  LATER_REWRITES.forEach(sweep);
  explainUnpaired(scope.context, block, pairingRules(scope));
}

export function loadStoreOptimizer(features: Features): Pass {
  return {
    name: 'aarch64-ldst-opt',
    description: 'Pairs loads and stores, and folds their neighbours into them',
    input: 'machine',
    needs: ['no-vregs'],
    optional: true,
    options: {
      'scan-limit': {
        description: 'How many instructions to search for a pair, or for the store behind a load',
        default: 20,
      },
      'update-scan-limit': {
        description: 'How many instructions to search for an update of the base',
        default: 100,
      },
      'const-scan-limit': {
        description: 'How many instructions to search for a constant index',
        default: 10,
      },
      'umov-scan-limit': {
        description: 'How many instructions to search for the umov behind a store',
        default: 10,
      },
      renaming: { description: 'Rename a register when that makes a pair possible', default: true },
    },
    statistics: {
      NumPairCreated: 'Load and store pairs made',
      NumUnscaledPairCreated: 'Pairs made from unscaled accesses',
      NumPreFolded: 'Base updates folded as pre-indexing',
      NumPostFolded: 'Base updates folded as post-indexing',
      NumZeroStoresPromoted: 'Narrow zero stores merged',
      NumLoadsFromStoresPromoted: 'Loads replaced by the stored register',
      NumFailedAlignmentCheck: 'Pairs refused for their alignment',
      NumConstOffsetFolded: 'Constant indexes folded into offsets',
      NumUMOVFoldedToFPRStore: 'Lane moves folded into stores',
    },
    run(context) {
      const hasWindowsCfi =
        features.windowsUnwinding && needsFrameDescription(context.fn, context.module);
      const scope = { context, features, hasWindowsCfi, nearMisses: new Set<Instr>() };
      for (const block of context.fn.blocks()) optimizeBlock(scope, block);
    },
  };
}
