/** Why the frame looks as it does. */
import { plural } from '../allocation/shared.ts';
import type { Narrator } from '../narrator.ts';

export type FrameReason =
  | { readonly rule: 'locals-never-alive-together'; readonly bytes: number }
  | {
      readonly rule: 'frame-object-placed';
      readonly index: number;
      readonly offset: number;
      readonly references: number;
      readonly guardRole?: string;
    }
  | {
      readonly rule: 'prologue-inserted';
      readonly stackSize: number;
      readonly localBytes: number;
      readonly saved: readonly string[];
      readonly framePointerReason?: string;
      readonly probes?: true;
    }
  | { readonly rule: 'epilogue-inserted' }
  | { readonly rule: 'call-frame-lowered' }
  | { readonly rule: 'frame-index-resolved'; readonly index: number; readonly offset: number }
  | { readonly rule: 'frame-marker-dropped' }
  | { readonly rule: 'frame-complete' }
  | { readonly rule: 'copy-expanded'; readonly opcodes: readonly string[] };

export const frameNarrator: Narrator<FrameReason> = {
  'locals-never-alive-together': ({ bytes }, words) =>
    `${words.subject()} moves into ${words.subject(1)}, saving ${bytes} bytes of stack: their lifetimes never overlap.`,
  'frame-object-placed': ({ index, offset, references, guardRole }, words) => ({
    summary: `${words.slot(index)} goes ${-offset} bytes below the stack pointer on entry.`,
    notes: [
      guardRole
        ? `It is ${guardRole === 'guard' ? 'the stack guard, which goes just below the saved registers' : 'at risk of overflowing, so it goes near the stack guard'}.`
        : `It is named ${plural(references, 'time')}. Objects with more references for their size go nearer sp, where offsets are short.`,
    ],
  }),
  'prologue-inserted': ({ stackSize, localBytes, saved, framePointerReason, probes }) => ({
    summary: `The prologue takes ${stackSize} bytes of stack, and saves ${saved.map((name) => `$${name}`).join(', ') || 'no register'}.`,
    notes: [
      `Locals and spill slots need ${localBytes} bytes.`,
      framePointerReason
        ? `There is a frame pointer: ${framePointerReason}.`
        : 'There is no frame pointer.',
      ...(probes
        ? ['It touches each page as it goes, so that it cannot step over a guard page.']
        : []),
    ],
  }),
  'epilogue-inserted': (_, words) => `An epilogue undoes the prologue ahead of ${words.subject()}.`,
  'call-frame-lowered': (_, words) =>
    `${words.subject()} has served to mark a call's stack arguments.`,
  'frame-index-resolved': ({ index, offset }, words) =>
    `${words.subject()} now addresses ${words.slot(index)}, at ${offset} from the stack pointer on entry.`,
  'frame-marker-dropped': (_, words) =>
    `Removed ${words.subject()}, which describes a stack object and emits nothing.`,
  'frame-complete': () => 'The frame is complete: no frame index is left.',
  'copy-expanded': ({ opcodes }) =>
    opcodes.length > 0
      ? `A copy becomes ${opcodes.join(', ')}.`
      : 'A copy of a register to itself is removed.',
};
