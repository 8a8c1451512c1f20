/** Why the load/store optimizer rewrote an access, or what kept it from doing so. */
import type { InstrId } from '../../model/instr.ts';
import { plural } from '../allocation/shared.ts';
import type { Narrator, Words } from '../narrator.ts';

/** Registers go by name. `by` is the instruction that is in the way. */
export type Obstacle =
  | { readonly kind: 'ordered'; readonly by: InstrId; readonly how: string }
  | { readonly kind: 'may-alias' | 'side-effects' | 'cfi' | 'stack-access'; readonly by: InstrId }
  | { readonly kind: 'written' | 'read'; readonly by: InstrId; readonly register: string }
  | {
      readonly kind: 'out-of-range';
      readonly offset: number;
      readonly lowest: number;
      readonly highest: number;
    }
  | { readonly kind: 'not-a-multiple'; readonly offset: number; readonly scale: number }
  | {
      readonly kind: 'under-aligned';
      readonly feature: string;
      readonly alignment: number;
      readonly needed: number;
    }
  | { readonly kind: 'feature'; readonly feature: string }
  | { readonly kind: 'windows-unwind' | 'suppressed' | 'tagged-stack' }
  | { readonly kind: 'same-register' | 'base-is-data' | 'still-live'; readonly register: string }
  | { readonly kind: 'scan-limit'; readonly option: string; readonly limit: number }
  | {
      readonly kind: 'fixed-operand';
      readonly by: InstrId;
      readonly register: string;
      readonly how: string;
    }
  | { readonly kind: 'no-definition' | 'no-free-register'; readonly register: string };

/** A way to make a rewrite, and what stopped it. */
export interface Attempt {
  readonly way: string;
  readonly obstacle: Obstacle;
}

export type LoadStoreReason =
  | {
      readonly rule: 'ldst-paired' | 'ldst-zero-stores-merged';
      readonly opcode: string;
      readonly base: string;
      readonly offsets: readonly number[];
      readonly direction: 'up' | 'down';
      readonly crossed: number;
      readonly failed: readonly Attempt[];
    }
  | { readonly rule: 'ldst-renamed'; readonly from: string; readonly to: string }
  | {
      readonly rule: 'ldst-update-folded';
      readonly mode: 'pre' | 'post';
      readonly base: string;
      readonly amount: number;
      readonly movesCfi: boolean;
    }
  | {
      readonly rule: 'ldst-load-promoted';
      readonly register: string;
      readonly firstByte: number;
      readonly bytes: number;
    }
  | { readonly rule: 'ldst-index-folded'; readonly index: number; readonly added: number }
  | { readonly rule: 'ldst-umov-folded'; readonly register: string }
  | {
      readonly rule: 'ldst-refused';
      readonly rewrite: string;
      readonly attempts: readonly Attempt[];
    };

function describe(obstacle: Obstacle, words: Words): string {
  switch (obstacle.kind) {
    case 'ordered':
      return `${words.instr(obstacle.by)} is ${obstacle.how}`;
    case 'may-alias':
      return `${words.instr(obstacle.by)} lies between them and may access the same memory`;
    case 'side-effects':
      return `${words.instr(obstacle.by)} lies between them and has effects of its own`;
    case 'cfi':
      return 'an unwind directive between them would no longer be true';
    case 'stack-access':
      return `${words.instr(obstacle.by)} between them could access memory below the stack pointer`;
    case 'written':
    case 'read':
      return `$${obstacle.register} is ${obstacle.kind} between them, by ${words.instr(obstacle.by)}`;
    case 'out-of-range':
      return `the offset ${obstacle.offset} is outside ${obstacle.lowest} to ${obstacle.highest}`;
    case 'not-a-multiple':
      return `the offset ${obstacle.offset} is not a multiple of ${obstacle.scale}`;
    case 'under-aligned':
      return `+${obstacle.feature} needs an alignment of ${obstacle.needed}, and only ${obstacle.alignment} is known`;
    case 'feature':
      return `the subtarget has +${obstacle.feature}`;
    case 'windows-unwind':
      return 'Windows unwind codes describe each instruction of a prologue or epilogue separately';
    case 'suppressed':
      return 'an access is marked aarch64-suppress-pair';
    case 'tagged-stack':
      return 'an access through sp escapes the tag check only while it does not write sp back';
    case 'same-register':
      return `both load $${obstacle.register}`;
    case 'base-is-data':
      return `$${obstacle.register} is part of the address and also the data`;
    case 'still-live':
      return `$${obstacle.register} may be read afterwards`;
    case 'scan-limit':
      return `they are more than ${obstacle.limit} instructions apart (${obstacle.option})`;
    case 'fixed-operand':
      return `$${obstacle.register} is ${obstacle.how} in ${words.instr(obstacle.by)}`;
    case 'no-definition':
      return `$${obstacle.register} is not defined nearby in this block`;
    case 'no-free-register':
      return `no register is free to replace $${obstacle.register}`;
  }
}

function failures(attempts: readonly Attempt[], words: Words): string[] {
  return attempts.map(({ way, obstacle }) => `Could not ${way}: ${describe(obstacle, words)}.`);
}

type Merge = LoadStoreReason & { rule: 'ldst-paired' | 'ldst-zero-stores-merged' };

function merged(
  { opcode, base, offsets, direction, crossed, failed }: Merge,
  words: Words,
): ReturnType<Narrator<Merge>['ldst-paired']> {
  const moved = `The ${direction === 'up' ? 'second' : 'first'} moved ${direction} past ${plural(crossed, 'instruction')}.`;
  return {
    summary: `Merged ${words.subject(0)} and ${words.subject(1)}, at offsets ${offsets.join(' and ')} from $${base}, into ${opcode}.`,
    notes: [...failures(failed, words), ...(crossed > 0 ? [moved] : [])],
  };
}

export const loadStoreNarrator: Narrator<LoadStoreReason> = {
  'ldst-paired': merged,
  'ldst-zero-stores-merged': merged,
  'ldst-renamed': ({ from, to }, words) =>
    `Renamed $${from} to the free $${to}, so that ${words.subject(0)} can pair with ${words.subject(1)}.`,
  'ldst-update-folded': ({ mode, base, amount, movesCfi }, words) => ({
    summary: `Folded the addition of ${amount} to $${base} into ${words.subject()}, as ${mode}-indexing.`,
    notes: movesCfi ? ['The unwind directive for the addition moved with it.'] : [],
  }),
  'ldst-load-promoted': ({ register, firstByte, bytes }, words) =>
    `${words.subject(0)} reads bytes ${firstByte} to ${firstByte + bytes - 1} of what ${words.subject(1)} has just stored, so it takes them from $${register}.`,
  'ldst-index-folded': ({ index, added }, words) =>
    `The index of ${words.subject()} is the constant ${index}: one add covers ${added}, and the offset the rest.`,
  'ldst-umov-folded': ({ register }, words) =>
    `${words.subject(1)} only copies lane 0 for ${words.subject(0)}, which now stores $${register} itself.`,
  'ldst-refused': ({ rewrite, attempts }, words) => ({
    summary: `Did not ${rewrite} ${words.subject(0)} and ${words.subject(1)}: ${describe(attempts[0].obstacle, words)}.`,
    notes: attempts.length > 1 ? failures(attempts, words) : [],
  }),
};
