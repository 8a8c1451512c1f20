/** Why IR was rewritten ahead of selection. */
import { plural } from '../allocation/shared.ts';
import type { Narrator } from '../narrator.ts';

export type Illegality = 'vector' | 'aggregate' | 'wide-integer' | 'soft-float';

export type LegalityObstacle =
  | Illegality
  | 'vector-registers'
  | 'needs-no-code'
  | 'memory-block'
  | 'intrinsic'
  | 'constant-expression'
  | 'address'
  | 'access'
  | 'atomic'
  | 'division'
  | 'width'
  | 'variadic-argument'
  | 'dynamic-alloca'
  | 'named-register'
  | 'assembly-output';

export type LegaliseReason =
  | {
      readonly rule: 'not-selectable';
      readonly obstacle: LegalityObstacle;
      readonly helpers: readonly string[];
    }
  | { readonly rule: 'argument-taken-apart'; readonly pieces: number }
  | { readonly rule: 'phi-inputs-split' }
  | { readonly rule: 'debug-records-dropped'; readonly count: number }
  | { readonly rule: 'all-legal' };

const OBSTACLES: Readonly<Record<LegalityObstacle, string>> = {
  vector: 'vectors are computed lane by lane',
  'vector-registers': 'its vectors are fitted to registers of 64 and 128 bits',
  aggregate: 'an aggregate is held as its members',
  'wide-integer': 'its integers are wider than a register',
  'soft-float': 'the target has no hardware for it',
  'needs-no-code': 'it needs no code',
  'memory-block': 'a block of memory is handled in line when it is short, and else by a call',
  intrinsic: 'the target has no instruction for this intrinsic',
  'constant-expression': 'it has a constant expression that must be computed',
  address: 'an address is built one index at a time, with its constant part last',
  access: 'no single instruction accesses memory at this size and alignment',
  atomic: 'the target has no instruction for this atomic operation',
  division: 'the target cannot divide at this width',
  width: 'the target converts only whole registers',
  'variadic-argument': 'the argument list is walked by plain loads and stores',
  'dynamic-alloca': 'the stack grows by a number of bytes',
  'named-register': 'a register variable is read and written by a move',
  'assembly-output': 'an output that must be in a register is stored after the assembly',
};

export const legaliseNarrator: Narrator<LegaliseReason> = {
  'not-selectable': ({ obstacle, helpers }, words) => ({
    summary: `Rewrote ${words.subject()}: ${OBSTACLES[obstacle]}.`,
    notes: helpers.length > 0 ? [`It now calls ${helpers.join(', ')}.`] : [],
  }),
  'argument-taken-apart': ({ pieces }, words) =>
    `The argument ${words.subject()} arrives in ${plural(pieces, 'piece')}.`,
  'phi-inputs-split': (_, words) =>
    `Each part of ${words.subject()} gets its inputs, now that all exist.`,
  'debug-records-dropped': ({ count }, words) => ({
    summary: `Dropped ${plural(count, 'description')} of source variables from ${words.subject()}.`,
    notes: ['The assembly gives source lines, but not where variables are.'],
  }),
  'all-legal': () => 'Every type and operation is now one that the target can select.',
};
