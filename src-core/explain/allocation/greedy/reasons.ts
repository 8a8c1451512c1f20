/** What the greedy allocator keeps of each decision. The files beside this one have the words. */
import type { Stage } from '../../../analysis/intervals/tables.ts';
import type { InstrId } from '../../../model/instr.ts';
import type { VirtReg } from '../../../model/register.ts';
import type { ReservedRegister } from '../shared.ts';

/** The first thing found in the way of a candidate. Lists of registers are joined by spaces. */
export interface Obstacle {
  readonly registers: string;
  /** A slot index, as they were numbered then. */
  readonly at: number;
  /** A call that clobbers them, the code's own use of them, or an assigned register. */
  readonly by: 'call' | 'fixed' | VirtReg;
  readonly weight?: number;
}

/** How things stood for a register when its turn came. */
export interface Standing {
  readonly stage: Stage;
  readonly priority: number;
  readonly weight: number;
  readonly className: string;
  readonly order: string;
  readonly reserved: readonly ReservedRegister[];
  readonly hints: string;
  /** For the candidates that were tried, in order. */
  readonly obstacles: readonly Obstacle[];
}

export type EvictionVerdict =
  'possible' | 'heavier' | 'unspillable' | 'cascade' | 'crowded' | 'breaks-hint' | 'dearer';

export interface EvictionOption {
  readonly register: string;
  readonly verdict: EvictionVerdict;
  /** All that would be evicted, or else the one that cannot be. */
  readonly regs: readonly VirtReg[];
  /** The greatest among those. */
  readonly weight: number;
}

export interface LocalCandidate {
  readonly register: string;
  readonly from: number;
  readonly to: number;
  readonly instrs: number;
  /** What the new interval would weigh, and the heaviest one that it would have to evict. */
  readonly weight: number;
  readonly against: number;
  readonly score: number;
}

export interface RegionCandidate {
  readonly register: string;
  /** How often its copies would run, for each call of the function. */
  readonly cost: number;
  readonly bundles: number;
}

export type RegionRule = 'region-split' | 'split-to-spare-callee-saved';

export interface RegionSplit {
  readonly rule: RegionRule;
  /** None when only the compact region was split off. */
  readonly register: string | undefined;
  /** The cost of the alternative. */
  readonly limit: number;
  readonly bundles: number;
  readonly standing: Standing;
  readonly candidates: readonly RegionCandidate[];
}

export type SplitReason =
  | ({
      rule: 'local-split';
      standing: Standing;
      candidates: readonly LocalCandidate[];
    } & LocalCandidate)
  | RegionSplit
  | { rule: 'run-split'; instrs: number; length: number; standing: Standing }
  | { rule: 'block-split'; blocks: number; standing: Standing }
  | { rule: 'instruction-split'; instrs: number; widest: string; standing: Standing };

export type SplitRefusal =
  | { rule: 'no-local-split'; mustShrink: boolean }
  | { rule: 'no-region-split'; limit: number; candidates: readonly RegionCandidate[] };

export type SpillCause = 'remainder' | 'no-split' | 'callee-saved-cost';

export interface Eviction {
  readonly rule: 'evicted-lighter' | 'evicted-for-hint';
  readonly register: string;
  readonly victims: readonly VirtReg[];
  /** The register that each of them had. */
  readonly homes?: readonly string[];
  readonly cascade: number;
  readonly standing: Standing;
  readonly options: readonly EvictionOption[];
}

export interface Spill {
  readonly rule: 'spilled';
  readonly cause: SpillCause;
  readonly slot: number;
  readonly stores: number;
  readonly reloads: number;
  /** How many of those took the place of a copy. */
  readonly folded: number;
  readonly snippets: readonly VirtReg[];
  readonly standing: Standing;
  readonly options: readonly EvictionOption[];
}

/** The decision alone. The folds and rematerialisations that carry it out are the next steps. */
export interface ConstantSpill extends Pick<Spill, 'cause' | 'snippets' | 'standing' | 'options'> {
  readonly rule: 'constant-spilled';
}

export interface Remat {
  readonly rule: 'rematerialized';
  /** The first of the new ones. The original may be long gone. */
  readonly definition: InstrId;
  /** Every use was itself dead, so the new ones went again at once. */
  readonly isUnused?: boolean;
  readonly sites: number;
  /** The reads where it could not be made. */
  readonly blocked: number;
}

export type SpillReason =
  | Spill
  | ConstantSpill
  | Remat
  | { rule: 'load-folded'; load: InstrId; from: string; to: string; at: number }
  | { rule: 'already-stored'; slot: number; stores: number }
  | {
      rule: 'spills-hoisted';
      slot: number;
      counts: readonly [number, number];
      from: number;
      to: number;
    };

export type AssignmentReason =
  | { rule: 'intervals-computed'; registers: number }
  | { rule: 'register-free' | 'callee-saved-register-free'; register: string; standing: Standing }
  | { rule: 'register-cleared'; register: string }
  | Eviction
  | { rule: 'waits-for-second-round'; standing: Standing; options: readonly EvictionOption[] }
  | {
      rule: 'last-chance-recoloring';
      standing: Standing;
      moves: readonly { reg: VirtReg; to: string }[];
    }
  | { rule: 'recolored-for-hint'; from: string; to: string; copies: readonly [number, number] };

export type GreedyReason = AssignmentReason | SplitReason | SplitRefusal | SpillReason;
