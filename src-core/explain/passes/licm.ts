/** Why LICM moved an instruction, or left it in its loop. */
import type { BlockId } from '../../model/block.ts';
import type { InstrId } from '../../model/instr.ts';
import type { VirtReg } from '../../model/register.ts';
import { plural } from '../allocation/shared.ts';
import type { Narrator, Words } from '../narrator.ts';

const PINS = {
  terminator: 'it ends its block',
  allocation: 'it allocates afresh each time that it runs',
  volatile: 'it is volatile',
  atomic: 'it is an ordered atomic access',
  effects: 'it may write memory or have other effects',
  'may-not-return': 'the call is not known to return (nounwind and willreturn)',
  position: 'its meaning depends on where it is',
};

const GROWTHS = {
  branches: 'its branches would have to be cloned ahead of the loop',
  comparison: 'apart from its branch, its result would have to be kept in a register and tested',
  copies: 'more than one exit may need a copy of it',
  accesses: 'the loads and stores around the loop would outnumber those in it',
  reciprocal: 'a reciprocal would add a division ahead of the loop',
};

const STORE_SAFETIES = {
  'stored-before-every-exit': 'The stores move to the exits: no exit is reached without a store.',
  'store-is-sure': 'The stores move to the exits: the loop is sure to store at least once.',
  'private-object': 'The stores move to the exits: no other code can see this stack object.',
  'stores-stay':
    'The stores stay: one in the exits could write where the program does not, or be missed.',
};

const BRANCH_SAFETIES = {
  sure: 'The condition is not frozen, since the loop is sure to branch on it.',
  noundef: 'The condition is not frozen, since it cannot be undef or poison.',
  frozen: 'The condition is frozen: the loop may never branch on it, and it may be poison.',
};

export type Pin = keyof typeof PINS;
export type StoreSafety = keyof typeof STORE_SAFETIES;

export type HoistObstacle =
  | { readonly rule: 'pinned-in-loop'; readonly pin: Pin }
  | { readonly rule: 'operand-varies'; readonly operand: VirtReg }
  | { readonly rule: 'may-be-clobbered' | 'may-be-observed'; readonly by: InstrId }
  | { readonly rule: 'may-not-run'; readonly barrier: InstrId | undefined }
  | { readonly rule: 'too-many-accesses'; readonly budget: number }
  | { readonly rule: 'branch-varies'; readonly branch: BlockId }
  | { readonly rule: 'paths-too-complex'; readonly limit: number }
  | { readonly rule: 'merged-at-exit'; readonly phi: InstrId }
  | { readonly rule: 'grows-code'; readonly growth: keyof typeof GROWTHS }
  | {
      readonly rule:
        | 'carried-by-loop'
        | 'cloning-off'
        | 'no-preheader'
        | 'exits-shared'
        | 'store-is-conditional'
        | 'hoist-declined';
    };

export type LicmReason =
  | HoistObstacle
  | {
      readonly rule: 'loop-invariant';
      readonly header: BlockId;
      readonly to: BlockId;
      /** It would have run anyway; otherwise it is safe to speculate. */
      readonly sure: boolean;
      /** `to` is an arm of a cloned branch. */
      readonly conditional: boolean;
      readonly dropped: readonly string[];
    }
  | {
      readonly rule: 'invariant-phi';
      readonly header: BlockId;
      readonly to: BlockId;
      readonly top: BlockId;
    }
  | {
      readonly rule: 'clone-block';
      readonly original: BlockId;
      readonly isJoin: boolean;
      readonly needer: InstrId;
    }
  | {
      readonly rule: 'clone-branch';
      readonly block: BlockId;
      readonly safety: keyof typeof BRANCH_SAFETIES;
      readonly needer: InstrId;
    }
  | { readonly rule: 'exit-unused'; readonly target: BlockId }
  | { readonly rule: 'clone-unused'; readonly branch: BlockId }
  | {
      readonly rule: 'use-not-dominated';
      readonly from: BlockId;
      readonly to: BlockId;
      readonly user: InstrId;
    }
  | {
      readonly rule: 'used-only-after-loop';
      readonly header: BlockId;
      readonly exits: readonly BlockId[];
    }
  | {
      readonly rule: 'invariant-address';
      readonly header: BlockId;
      readonly loads: number;
      readonly stores: number;
      readonly safety: StoreSafety;
    }
  | { readonly rule: 'invariant-divisor'; readonly header: BlockId }
  | { readonly rule: 'phi-has-one-value' | 'unused-in-loop' };

function stays(words: Words, because: string): string {
  return `${words.subject()} stays in its loop: ${because}.`;
}

export const licmNarrator: Narrator<LicmReason> = {
  'pinned-in-loop': ({ pin }, words) => stays(words, PINS[pin]),
  'operand-varies': ({ operand }, words) =>
    stays(words, `its operand ${words.reg(operand)} is computed in the loop`),
  'may-be-clobbered': ({ by }, words) =>
    stays(words, `${words.instr(by)} may write the memory that it uses`),
  'may-be-observed': ({ by }, words) =>
    stays(words, `${words.instr(by)} may read or write the same memory`),
  'may-not-run': ({ barrier }, words) => ({
    summary: stays(words, 'it is not sure to run, and is not safe to run regardless'),
    notes: barrier === undefined ? [] : [`Nothing after ${words.instr(barrier)} is sure to run.`],
  }),
  'too-many-accesses': ({ budget }, words) =>
    stays(words, `the loop has used up its ${budget} alias queries`),
  'branch-varies': ({ branch }, words) =>
    stays(words, `the branch in ${words.block(branch)} chooses its value, and is not invariant`),
  'paths-too-complex': ({ limit }, words) =>
    stays(words, `the paths to it hold a cycle or unreachable code, or more than ${limit} blocks`),
  'merged-at-exit': ({ phi }, words) =>
    stays(words, `${words.instr(phi)} merges it with another value as the loop ends`),
  'grows-code': ({ growth }, words) =>
    stays(words, `moving it would grow the code at minsize, since ${GROWTHS[growth]}`),
  'carried-by-loop': (_, words) => stays(words, 'it carries a value that changes as the loop runs'),
  'cloning-off': (_, words) => stays(words, 'licm.control-flow-hoisting is off'),
  'no-preheader': (_, words) => stays(words, 'the loop has no preheader to hoist it to'),
  'exits-shared': (_, words) =>
    stays(words, 'an exit is also reached from elsewhere, or by an exception'),
  'store-is-conditional': (_, words) =>
    stays(words, 'a store after the loop could write where the program does not, or be missed'),
  'hoist-declined': (_, words) => stays(words, 'hoisting it was turned off on request'),

  'loop-invariant': ({ header, to, sure, conditional, dropped }, words) => ({
    summary: `Hoisted ${words.subject()} out of the loop at ${words.block(header)}, to ${words.block(to)}.`,
    notes: [
      `Nothing that it depends on changes in the loop, and it is ${sure ? 'sure to run' : 'safe to speculate'}.`,
      ...(conditional
        ? ['It keeps its condition there, and is hoisted again if a use is left without it.']
        : []),
      ...(dropped.length > 0
        ? [`Dropped ${dropped.join(', ')}, which may have held only where it was.`]
        : []),
    ],
  }),
  'invariant-phi': ({ header, to, top }, words) => ({
    summary: `Hoisted ${words.subject()} out of the loop at ${words.block(header)}, to ${words.block(to)}.`,
    notes: [
      `Its values are invariant, and so are the branches from ${words.block(top)} that choose among them.`,
    ],
  }),
  'clone-block': ({ original, isJoin, needer }, words) => ({
    summary: `Created ${words.subject()} as the copy of ${words.block(original)}, for ${words.instr(needer)}.`,
    notes: isJoin ? ['The cloned paths meet here, so this is the new preheader.'] : [],
  }),
  'clone-branch': ({ block, safety, needer }, words) => ({
    summary: `Cloned the invariant branch of ${words.block(block)} ahead of the loop, for ${words.instr(needer)}.`,
    notes: [BRANCH_SAFETIES[safety]],
  }),
  'exit-unused': ({ target }, words) =>
    `Removed ${words.subject()}: nothing was put in it, so the loop leaves straight to ${words.block(target)} again.`,
  'clone-unused': ({ branch }, words) =>
    `Removed the clone of the branch in ${words.block(branch)}: nothing stayed in it.`,
  'use-not-dominated': ({ from, to, user }, words) => ({
    summary: `Hoisted ${words.subject()} again, from ${words.block(from)} to ${words.block(to)}.`,
    notes: [`In ${words.block(from)} it does not dominate its use by ${words.instr(user)}.`],
  }),
  'used-only-after-loop': ({ header, exits }, words) =>
    `Sank ${words.subject()} to ${exits.map((exit) => words.block(exit)).join(', ') || 'no exit'}: nothing in the loop at ${words.block(header)} uses it.`,
  'invariant-address': ({ header, loads, stores, safety }, words) => ({
    summary: `Promoted the memory of ${plural(loads, 'load')} and ${plural(stores, 'store')} to a register, in the loop at ${words.block(header)}.`,
    notes: [
      'The address is invariant, and nothing else in the loop interferes.',
      STORE_SAFETIES[safety],
    ],
  }),
  'invariant-divisor': ({ header }, words) => ({
    summary: `${words.subject()} multiplies by a reciprocal that is computed ahead of the loop at ${words.block(header)}.`,
    notes: ['The divisor is invariant, and arcp allows the change in rounding.'],
  }),
  'phi-has-one-value': (_, words) =>
    `Replaced ${words.subject()} by the one invariant value that it can have.`,
  'unused-in-loop': (_, words) => `Deleted ${words.subject()}: nothing uses it.`,
};
