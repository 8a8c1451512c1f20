/** The reasons that several of the allocation passes give, and their words. */
import type { VirtReg } from '../../model/register.ts';
import type { Narrator, Words } from '../narrator.ts';

export interface ReservedRegister {
  readonly register: string;
  readonly why: string;
}

export interface ClassReason {
  readonly rule: 'class-inflated' | 'class-narrowed-to-join' | 'class-narrowed-to-spill';
  readonly from: string;
  readonly to: string;
  /** How many registers could be allocated before, and how many after. */
  readonly choices: readonly [number, number];
}

export type SharedReason =
  | ClassReason
  | { rule: 'kill-flags-dropped'; count: number }
  | { rule: 'never-read' | 'unconnected-parts' | 'call-returns-twice' | 'live-ins-inferred' };

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

export function listRegisters(regs: readonly VirtReg[], words: Words): string {
  return new Intl.ListFormat('en-GB').format(regs.map((reg) => words.reg(reg)));
}

/** `homes` are the registers that the victims had. They may be parts of the one that is taken, or hold it. */
export function evictionWords(victims: string, taken: string, homes?: readonly string[]): string {
  const distinct = [...new Set(homes)];
  const from = new Intl.ListFormat('en-GB').format(distinct.map((home) => `$${home}`));
  const isSame = distinct.length === 1 && distinct[0] === taken;
  return [victims, from && `from ${from}`, !isSame && `to take $${taken}`]
    .filter(Boolean)
    .join(' ');
}

function classChange({ from, to, choices }: ClassReason): string {
  return `from ${from} (${choices[0]} allocatable) to ${to} (${choices[1]})`;
}

export const sharedNarrator: Narrator<SharedReason> = {
  'class-inflated': (reason, words) =>
    `${words.subject()} widens ${classChange(reason)}: no instruction needs the narrower class.`,
  'class-narrowed-to-join': (reason, words) =>
    `${words.subject()} narrows ${classChange(reason)}, to suit the register that it is joining.`,
  'class-narrowed-to-spill': (reason, words) =>
    `${words.subject()} narrows ${classChange(reason)}, which its store and reload can encode.`,
  'never-read': (_, words) => `A definition of ${words.subject()} that nothing reads is deleted.`,
  'unconnected-parts': (_, words) =>
    `${words.subject()} holds values that never meet, so each gets a register of its own.`,
  'call-returns-twice': (_, words) =>
    `Nothing is merged in this function: ${words.subject()} may return a second time, and then needs values that look dead.`,
  'live-ins-inferred': () =>
    'The input does not track liveness, so the live-ins of its blocks are worked out from the code.',
  'kill-flags-dropped': ({ count }) =>
    `The kill flags of ${plural(count, 'instruction')} are dropped, since last uses will move.`,
};
