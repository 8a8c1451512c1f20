/** A run of events that makes one step. */
import type { LlvmStack } from '../../explain/llvm/probe-reasons.ts';
import type { Editor } from '../../timeline/editor.ts';
import type { Decision } from '../../timeline/step.ts';
import type { Changes } from './code.ts';
import type { FunctionEvent } from './events.ts';
import { ById } from './id-set.ts';

export interface Group {
  readonly events: readonly FunctionEvent[];
  /** LLVM's function is whole after it. */
  readonly isWhole: boolean;
  /** It is a step even if it changes no code. */
  readonly isDecision?: boolean;
  /** What it adds is not made from what it removes. */
  readonly replacesNothing?: boolean;
  /** Called ahead of its edits. */
  prepare?(edit: Editor): void;
  /** Called after its edits, within its step. */
  describe(changes: Changes, edit: Editor): Decision;
}

export const NO_STACK: LlvmStack = { stack: [] };

/** Says something of each stack once. There are hundreds of stacks, and millions of events. */
export class StackReading<Meaning extends object> {
  private readonly known = new ById<Meaning>();

  /** `read` gets the frames as one text, innermost first, each followed by a space. */
  constructor(
    private readonly stacks: readonly LlvmStack[],
    private readonly read: (frames: string) => Meaning,
  ) {}

  /** By the stack's number. */
  of(stack: number): Meaning {
    let meaning = this.known.get(stack);
    if (!meaning)
      this.known.set(stack, (meaning = this.read(`${this.stacks[stack].stack.join(' ')} `)));
    return meaning;
  }
}

/** The name beside the first pattern that matches. */
export function firstMatch<Name>(
  table: readonly (readonly [RegExp, Name])[],
  text: string,
): Name | undefined {
  return table.find(([pattern]) => pattern.test(text))?.[1];
}
