/**
 * Takes an instruction at its word. What it calls `undef`, `dead` or `killed` is overwritten with garbage,
 * and so is a result that overflows in spite of `nsw` or `nuw`. If the function then goes wrong, the
 * promise was false, although the code as it stands works.
 */
import type { Place } from '../../isa/register-storage.ts';
import type { Func } from '../../model/func.ts';
import type { Instr, InstrId } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';
import { RegFlag, type Operand } from '../../model/operand.ts';
import { ARITHMETIC, overflows } from '../exec/ir/integers.ts';
import type { SimulatedCpu } from '../exec/machine/cpu.ts';
import type { Watcher } from '../exec/machine/interpreter.ts';
import { Dice } from '../exec/seeded.ts';

export type RegisterPromise = 'undef' | 'dead' | 'killed' | 'nsw' | 'nuw';

const FLAGS = { undef: RegFlag.Undef, dead: RegFlag.Dead, killed: RegFlag.Kill };
/** Rows do not say what they compute, so the name suggests it and the values must bear it out. */
const OPERATIONS: readonly (readonly [RegExp, (a: bigint, b: bigint) => bigint])[] = [
  [/ADD|INC/, ARITHMETIC.add],
  [/SUB|DEC/, ARITHMETIC.sub],
  [/MUL|MADD/, ARITHMETIC.mul],
  [/SHL|SLL|LSL/, (a, b): bigint => a << (b & 63n)],
];

/** The operands that the promise is about. */
export function promised(instr: Instr, promise: RegisterPromise): Operand[] {
  const { operands, opcode } = instr;
  if (instr.is(Trait.Debug | Trait.CallFrame | Trait.Return) || /^(BUNDLE|PHI)$/.test(opcode.name))
    return [];
  if (promise === 'nsw' || promise === 'nuw')
    return instr.hasFlag(promise) ? operands.filter(({ isDef }) => isDef) : [];
  if (promise === 'undef' && opcode.name === 'IMPLICIT_DEF') return operands.slice(0, 1);
  return operands.filter((one) => one.has(FLAGS[promise]) && (promise !== 'undef' || one.isUse));
}

export class Believer implements Watcher {
  private readonly dice: Dice;

  constructor(
    private readonly fn: Func,
    private readonly promise: RegisterPromise,
    private readonly instrs: ReadonlySet<InstrId>,
    seed: number,
  ) {
    this.dice = new Dice(seed);
  }

  around(cpu: SimulatedCpu, execute: () => void): void {
    const { instr, registers, target } = cpu;
    const { promise } = this;
    const operands = this.instrs.has(instr.id) ? this.promisedBy(instr) : [];
    if (operands.length === 0) return execute();
    const placesOf = (wanted: (operand: Operand) => boolean): Place[] =>
      instr.operands.filter((one) => one.isReg && wanted(one)).map((one) => registers.placeOf(one));
    const kept = [registers.physical(target.stackPointer)];
    const places = placesOf((one) => operands.includes(one));
    if (promise === 'undef' && operands[0].isUse) {
      const unread = apart(places, [
        ...kept,
        ...placesOf((one) => one.readsReg && !operands.includes(one)),
      ]);
      return this.withGarbage(
        cpu,
        unread,
        placesOf((one) => one.isDef),
        execute,
      );
    }
    const inputs = promise === 'nsw' || promise === 'nuw' ? sourcesOf(cpu) : undefined;
    execute();
    if (inputs && !wraps(cpu, inputs, promise === 'nsw')) return;
    const live = placesOf((one) => one.isDef && !operands.includes(one));
    for (const place of apart(places, [...kept, ...live])) this.spoil(cpu, place);
  }

  /** Before there are `undef` flags, each use of an undefined register may just as well see another value. */
  private promisedBy(instr: Instr): Operand[] {
    const isUndefined = ({ isVirtual, isUse, virtReg }: Operand): boolean =>
      isVirtual && isUse && !!this.fn.definition(virtReg)?.opcode.name.endsWith('IMPLICIT_DEF');
    const uses = this.promise === 'undef' ? instr.operands.filter(isUndefined) : [];
    return uses.length > 0 ? uses : promised(instr, this.promise);
  }

  /** Only this instruction is told that the register holds nothing. */
  private withGarbage(
    cpu: SimulatedCpu,
    places: Place[],
    written: Place[],
    execute: () => void,
  ): void {
    const restored = apart(places, written).map(
      (place) => [place, cpu.registers.read(place)] as const,
    );
    for (const place of places) this.spoil(cpu, place);
    execute();
    for (const [place, value] of restored) cpu.registers.write({ ...place, zeroed: [] }, value);
  }

  private spoil({ registers }: SimulatedCpu, place: Place): void {
    registers.write({ ...place, zeroed: [] }, this.dice.bits(place.bits));
  }
}

function apart(places: readonly Place[], others: readonly Place[]): Place[] {
  const taken = new Set(others.flatMap(({ words }) => words));
  return places.filter(({ words }) => !words.some((word) => taken.has(word)));
}

/** An increment has one source, and a 1 that goes without saying. */
function sourcesOf(cpu: SimulatedCpu): bigint[] {
  const sources = cpu.instr.operands.flatMap((one, index) =>
    one.kind === 'imm' || (one.isUse && !one.has(RegFlag.Implicit)) ? cpu.getWide(index) : [],
  );
  return [...sources, 1n].slice(0, 2);
}

function wraps(cpu: SimulatedCpu, sources: readonly bigint[], signed: boolean): boolean {
  const { operands, opcode } = cpu.instr;
  const place = cpu.registers.placeOf(operands[0]);
  // RISC-V's operations on words write a whole register.
  const bits = /^[A-Z]+W$/.test(opcode.name) ? 32 : place.bits;
  const [a, b = 0n, result] = [sources[0], sources.at(1), cpu.registers.read(place)].map((value) =>
    BigInt.asUintN(bits, value ?? 0n),
  );
  return OPERATIONS.some(
    ([name, compute]) =>
      name.test(opcode.name) &&
      bits <= 64 &&
      BigInt.asUintN(bits, compute(a, b)) === result &&
      overflows(compute, signed, bits, a, b),
  );
}
