/**
 * What each variable holds at each point of a function in SSA form, by its debug instructions.
 *
 * A name is attached to a value for the whole of that value's life, but after `mix = bias` and then
 * `mix = mix * 31`, the old value is only `bias`. A forward data flow for one variable finds what it
 * was last given on entry to each block: nothing yet, one value, or different ones on different paths.
 * That tells which of a value's names hold where it is read, and which variable a phi is.
 */
import type { Block } from '../../model/block.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';
import type { Operand } from '../../model/operand.ts';
import { reversePostOrder } from '../graph.ts';
import type { SourceVariable } from './source-names.ts';
import type { TracedValue, ValueTable } from './values.ts';

/** A value, an integer constant, or anything else. */
export type Given = TracedValue | bigint | 'other';

export interface Assignment {
  readonly debug: Instr;
  readonly given: Given;
}

/** A read before an instruction, or for a phi, at the end of a predecessor. */
interface Point {
  readonly block: Block;
  readonly before?: Instr;
}

export function givenBy(operand: Operand, table: ValueTable): Given {
  if (operand.isVirtual) return table.valueOf(operand.virtReg);
  return operand.constant?.kind === 'int' ? operand.constant.value : 'other';
}

export class Assignments {
  private readonly positions = new Map<Instr, number>();
  private readonly flows = new Map<SourceVariable, VariableFlow>();

  constructor(
    private readonly fn: Func,
    private readonly table: ValueTable,
    private readonly byVariable: ReadonlyMap<SourceVariable, readonly Assignment[]>,
  ) {
    fn.instrs().forEach((instr, at) => this.positions.set(instr, at));
  }

  /** All but those that hold at most of its reads. Of several that each fail somewhere, the first stays. */
  staleNamesOf(value: TracedValue): SourceVariable[] {
    const { reg, variables } = value;
    if (reg === undefined || variables.size < 2) return [];
    const reads = [...new Set(this.fn.uses(reg))]
      .filter((instr) => !instr.is(Trait.Debug))
      .flatMap((instr): Point[] =>
        instr.opcode.isPhi
          ? this.incoming(instr).filter(({ given }) => given === value)
          : [{ block: instr.block, before: instr }],
      );
    const names = [...variables];
    const failures = names.map(
      (name) => reads.filter((point) => (this.held(name, point) ?? value) !== value).length,
    );
    const fewest = Math.min(...failures);
    const first = failures.indexOf(fewest);
    return names.filter((_, at) => failures[at] > 0 && at !== first);
  }

  /** The variables that hold each of its inputs at the end of the block that it comes from. */
  namesOfPhi(phi: Instr): SourceVariable[] {
    const incoming = this.incoming(phi);
    const named = incoming.find(
      ({ given }) => typeof given === 'object' && given.variables.size > 0,
    );
    const candidates = typeof named?.given === 'object' ? [...named.given.variables] : [];
    return candidates.filter((name) =>
      incoming.every((point) => point.given !== 'other' && this.held(name, point) === point.given),
    );
  }

  private incoming({ inputs }: Instr): (Point & { readonly given: Given })[] {
    return inputs.flatMap(({ kind, block }, at) =>
      kind === 'block'
        ? { block: this.fn.block(block), given: givenBy(inputs[at - 1], this.table) }
        : [],
    );
  }

  private held(variable: SourceVariable, point: Point): Given | undefined {
    let flow = this.flows.get(variable);
    if (!flow) {
      flow = new VariableFlow(this.fn, this.byVariable.get(variable) ?? [], this.positions);
      this.flows.set(variable, flow);
    }
    return flow.at(point);
  }
}

class VariableFlow {
  /** Both are by block id. */
  private readonly own: (Assignment[] | undefined)[] = [];
  private readonly entering: (Given | undefined)[] = [];

  constructor(
    fn: Func,
    assignments: readonly Assignment[],
    private readonly positions: ReadonlyMap<Instr, number>,
  ) {
    const inOrder = assignments.toSorted((a, b) => this.place(a.debug) - this.place(b.debug));
    for (const one of inOrder) (this.own[one.debug.block.id] ??= []).push(one);
    for (let changed = true; changed;) {
      changed = false;
      for (const block of reversePostOrder(fn)) changed = this.enter(block) || changed;
    }
  }

  at({ block, before }: Point): Given | undefined {
    const end = before ? this.place(before) : Infinity;
    const last = this.own[block.id]?.findLast(({ debug }) => this.place(debug) < end);
    return last?.given ?? this.entering[block.id];
  }

  /** Returns whether anything changed. */
  private enter({ id, predecessors }: Block): boolean {
    const old = this.entering[id];
    let met = old;
    for (const block of predecessors) {
      const leaving = this.own[block.id]?.at(-1)?.given ?? this.entering[block.id] ?? met;
      met = met === undefined || met === leaving ? leaving : 'other';
    }
    this.entering[id] = met;
    return met !== old;
  }

  private place(instr: Instr): number {
    return this.positions.get(instr) ?? 0;
  }
}
