/** What the probe keeps of each of LLVM's decisions. */
import type { BlockId } from '../../model/block.ts';
import type { VirtReg } from '../../model/register.ts';
import type { Reason } from '../../timeline/step.ts';
import type { Standing } from '../allocation/greedy/reasons.ts';
import type { Tally } from './dumps.ts';

export interface LlvmStack {
  /** LLVM's functions, innermost first. */
  readonly stack: readonly string[];
  /** For each of them, `file:line`, or nothing. Only a build with debug information has any. */
  readonly lines?: readonly string[];
}

/** Empty for a step that was not recorded from inside LLVM. */
export function stackOf(reason: Reason): readonly string[] {
  const { stack } = reason as Partial<LlvmStack>;
  return Array.isArray(stack) ? (stack as string[]) : [];
}

/** `place` is `file:line`, or nothing. A session may hold anything, so only texts are taken. */
export function framesOf(reason: Reason): { name: string; place: string }[] {
  const { lines } = reason as Partial<LlvmStack>;
  return stackOf(reason).map((name, depth) => {
    const place: unknown = lines?.[depth];
    return { name: `${name}`, place: typeof place === 'string' ? place : '' };
  });
}

/** Whether a function of LLVM is on the stack. Its class may be left out: `trySplit`. */
export function isMadeBy(reason: Reason, frame: string): boolean {
  return stackOf(reason).some((name) => name === frame || `${name}`.endsWith(`::${frame}`));
}

/** How things stood for a register when its turn came. An obstacle is the heaviest that was found. */
export type LlvmStanding = Pick<Standing, 'weight' | 'className' | 'order' | 'hints' | 'obstacles'>;

export type SplitMethod = 'region' | 'block' | 'local' | 'instruction' | 'hint' | 'callee-saved';

export type SpillCode =
  'reload' | 'store' | 'fold' | 'remat' | 'remove-dead' | 'hoist-spill' | 'rewrite';

export type AllocatorReason = LlvmStack &
  (
    | { readonly rule: 'llvm-intervals'; readonly registers: number }
    | {
        readonly rule: 'llvm-assigned';
        readonly register: string;
        readonly standing?: LlvmStanding;
      }
    | {
        readonly rule: 'llvm-evicted';
        readonly register: string;
        readonly victims: readonly VirtReg[];
        /** The register that each of them had. */
        readonly homes?: readonly string[];
        readonly weights: readonly number[];
        readonly forHint: boolean;
        readonly standing: LlvmStanding;
      }
    | { readonly rule: 'llvm-requeued'; readonly standing: LlvmStanding }
    | {
        readonly rule: 'llvm-split';
        readonly method?: SplitMethod;
        /** Of the new registers, which follow the old one among the subjects. */
        readonly weights: readonly number[];
        readonly copies: number;
        readonly standing: LlvmStanding;
      }
    | {
        readonly rule: 'llvm-spilled';
        /** None when every use is rematerialised. */
        readonly slot?: number;
        readonly stores: number;
        readonly reloads: number;
        readonly folded: number;
        readonly remats: number;
        readonly standing: LlvmStanding;
      }
    | ({
        readonly rule: 'llvm-spill-code';
        readonly code: SpillCode;
        readonly slot?: number;
      } & Tally)
    | {
        readonly rule: 'llvm-recolored';
        /** Only a last-chance recolouring is on the turn of a register. */
        readonly standing?: LlvmStanding;
        readonly moves: readonly { reg: VirtReg; from: string; to: string }[];
      }
  );

export interface LlvmEdit extends LlvmStack, Tally {
  readonly rule: 'llvm-edit';
  /** The kind of its step. */
  readonly act: string;
  /** LLVM's title for the pass. */
  readonly title: string;
  /** The blocks that its first subject left and entered, or that a tail was copied into. */
  readonly from?: BlockId;
  readonly to?: readonly BlockId[];
  /** For a coalesced copy: the register that is gone, and the one that took its place. */
  readonly joined?: readonly [VirtReg, VirtReg];
}

/** What a pass did that no hook saw, or all that it did if it was not followed edit by edit. */
export interface LlvmPass extends LlvmStack, Tally {
  readonly rule: 'llvm-pass';
  readonly title: string;
  readonly isRemainder: boolean;
  readonly spansFunctions?: boolean;
}

export interface LlvmRemark {
  readonly rule: 'llvm-remark';
  /** As `-Rpass-missed` names them. */
  readonly pass: string;
  readonly name: string;
  readonly message: string;
  /** `file:line:column`, or nothing. */
  readonly place: string;
}

/** 0 for a remark without a line, and undefined for any other reason. */
export function remarkedLine(reason: Reason): number | undefined {
  if (reason.rule !== 'llvm-remark') return undefined;
  return Number(/:(\d+):\d+$/.exec((reason as LlvmRemark).place)?.[1] ?? 0);
}

export type ProbeReason = AllocatorReason | LlvmEdit | LlvmPass | LlvmRemark;
