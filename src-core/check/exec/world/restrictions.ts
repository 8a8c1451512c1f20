/**
 * The `noalias` parameters of callees that are executed. While such a callee runs, what it reaches through one
 * must not be reached in any other way, so an input that does is undefined.
 */
import { OUTSIDE } from '../address-space.ts';
import { Pointer, type MemoryObject, type Scalar, type Value } from '../values.ts';
import type { AliasRules } from './alias-rules.ts';
import { AliasLog } from './aliasing.ts';
import { lend, loanOf, type Frame } from './loans.ts';

interface Restricted {
  readonly frame: Frame;
  readonly log: AliasLog;
  /** For each `noalias` parameter, a stand-in for all that it reaches. */
  readonly objects: ReadonlyMap<object, MemoryObject>;
  readonly pointers: readonly Value[];
}

export class Restrictions {
  private readonly active: Restricted[] = [];

  constructor(private readonly rules: AliasRules) {}

  /** Gives the inputs, with a loan on each that is `noalias`. */
  enter(frame: Frame, inputs: readonly Value[]): readonly Value[] {
    const { parameters } = frame.contract;
    const exclusive = parameters.filter(({ attributes }) =>
      attributes.some(({ name }) => name === 'noalias'),
    );
    if (exclusive.length === 0) return inputs;
    const objects = new Map(
      exclusive.map((one) => [one, { ...OUTSIDE, kind: 'exclusive' } as const]),
    );
    const pointers = inputs.filter((_, at) => objects.has(parameters[at]));
    this.active.push({ frame, log: new AliasLog(this.rules, () => false), objects, pointers });
    return inputs.map((value, at) =>
      objects.has(parameters[at]) ? lend(value, frame, parameters[at]) : value,
    );
  }

  leave(frame: Frame): void {
    if (this.active.at(-1)?.frame === frame) this.active.pop();
  }

  note(at: Scalar, address: number, size: number, writes: boolean): void {
    for (const { frame, log, objects } of this.active) {
      const loan = loanOf(at, frame);
      log.note((loan && objects.get(loan.parameter)) ?? OUTSIDE, address, size, writes);
    }
  }

  /** Whether a callee that is not executed might be taken to reach restricted memory. */
  areExposed(escaped: readonly MemoryObject[]): boolean {
    const isPrivate = (value: Value): boolean =>
      value instanceof Pointer && value.onStack && !escaped.includes(value.object);
    return this.active.some(({ pointers }) => !pointers.every(isPrivate));
  }
}
