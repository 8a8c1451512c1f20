/**
 * Puts corner cases inside a function. A fold that is wrong for one value shows only when an operand has that
 * value, and after `x * 31 + 7` no corner case of `x` gives it. So a run is watched, and for each operand the
 * solver is asked for an input that takes it to zero, to an end of its range, or next to a constant that matters there.
 */
import type { Block } from '../../../model/block.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import type { Operand } from '../../../model/operand.ts';
import { constantsOf, conversionEdgesOf } from '../constants.ts';
import type { Observer, Reader } from '../executor.ts';
import type { Dice } from '../seeded.ts';
import type { Choice } from '../world/chooser.ts';
import type { ReferenceWorld } from '../world/reference.ts';
import type { Allowance } from './inversion.ts';
import { Solver, type Changes } from './solver.ts';
import { Sources } from './sources.ts';

/** Of one run. */
const MOST_CHANGES = 24;
const MOST_MOVED = 4;
const SKEWS = [1n, 4n, 8n];
const SEARCH_ALLOWANCE = 20_000;
/** They only pass a value on. */
const MOVES = /^(phi|store|ret|getelementptr|[sz]ext)$/;

export class Aims {
  /** The values that each operand has yet to be aimed at. */
  private readonly open = new Map<Operand, bigint[]>();
  private readonly moved = new Set<number>();
  private readonly allowance: Allowance = { left: SEARCH_ALLOWANCE };

  constructor(
    private readonly fn: Func,
    private readonly dice: Dice,
  ) {}

  /** Watches one run, and adds to `found`. */
  observer(world: ReferenceWorld, found: Changes[]): Observer {
    const { fn, dice, allowance } = this;
    const sources = new Sources(fn, world.chooser.choices, dice.below(2 ** 30));
    const share = Math.ceil((100 * MOST_CHANGES) / fn.instrCount);
    let [from, solver]: [Block | undefined, Solver | undefined] = [undefined, undefined];
    return {
      entered(_, previous): void {
        from = previous;
        if (!from) sources.begin();
      },
      executed: (instr: Instr, valueOf: Reader): void => {
        for (const operand of found.length < MOST_CHANGES && dice.percent(share)
          ? instr.inputs
          : []) {
          const wanted = sources.of(operand) && this.take(instr, operand);
          if (wanted === undefined) continue;
          solver ??= new Solver(world.program, fn, sources, valueOf, dice);
          const changes = solver.toValue(
            operand,
            wanted,
            allowance.left > 0 ? allowance : undefined,
          );
          if (changes.size > 0) found.push(changes);
        }
        sources.follow(instr, valueOf, from);
      },
    };
  }

  /** Pointers are chosen well aligned, so each is also moved a little, once. */
  misalign(choices: readonly Choice[]): Changes[] {
    const pointers = choices.filter(
      ({ key, type, value }) => type.kind === 'pointer' && value !== 0n && !this.moved.has(key),
    );
    return pointers.slice(0, MOST_MOVED - this.moved.size).flatMap(({ key, value }) => {
      this.moved.add(key);
      return SKEWS.map((skew) => new Map([[key, value + skew]]));
    });
  }

  private take(instr: Instr, operand: Operand): bigint | undefined {
    const values = this.open.get(operand) ?? this.cornersOf(instr, operand);
    this.open.set(operand, values);
    return values.splice(this.dice.below(values.length), 1).at(0);
  }

  private cornersOf(instr: Instr, operand: Operand): bigint[] {
    const type = this.fn.typeOf(operand);
    if (type.kind !== 'int' || type.bits === 1 || MOVES.test(instr.opcode.name)) return [];
    const lowest = 1n << BigInt(type.bits - 1);
    const narrower = instr.opcode.name === 'trunc' ? this.fn.typeOf(instr.operands[0]) : undefined;
    const edges = [
      ...constantsOf([instr], true).flatMap((constant) => [constant, -constant]),
      ...(/itofp$/.test(instr.opcode.name) ? conversionEdgesOf(this.fn) : []),
      ...(narrower?.kind === 'int' ? [1n << BigInt(narrower.bits)] : []),
    ];
    const values = [
      0n,
      1n,
      -1n,
      lowest,
      lowest - 1n,
      ...edges.flatMap((edge) => [edge - 1n, edge, edge + 1n]),
    ];
    return [...new Set(values.map((value) => BigInt.asUintN(type.bits, value)))];
  }
}
