/** Rows for exchanges and fences, and what makes any update atomic. */
import { Trait } from '../../../model/opcode.ts';
import { ACQUIRE_FENCE, FULL_FENCE, Orders, RELEASE_FENCE } from '../../../model/ordering.ts';
import { carryFlags, flagIf, setFlags, STATUS, ZF } from '../flags.ts';
import { EFLAGS, QWORD, RAX, RBX, RCX, RDX, SIZES, type Size } from '../names.ts';
import { ADDRESS, load, store, type AccessShape } from './address.ts';
import {
  implicit,
  inPlace,
  memory,
  OTHER,
  register,
  result,
  row,
  updated,
  type Compute,
  type Define,
  type Destination,
} from './shapes.ts';

const { asUintN } = BigInt;

export function locked({ bytes }: AccessShape): AccessShape {
  return { bytes, atomicity: { ordering: 'seq_cst', exclusive: true } };
}

/** A locked update is a full barrier. */
export function fenced(compute: Compute): Compute {
  return (inputs, cpu) => (cpu.fence(FULL_FENCE), compute(inputs, cpu));
}

/** The processor writes the old value back when the comparison fails, which nothing can observe. */
function storedIfEqual(shape: AccessShape): Destination {
  const destination = updated(shape);
  return {
    ...destination,
    write: (cpu, value) => void (cpu.flags & ZF && destination.write(cpu, value)),
  };
}

function defineExchanges(define: Define, size: Size): void {
  const { bits, accumulator } = size;
  const exchange: Compute = ([value, old], cpu) => (store(cpu, 2, locked(size), value), old);
  define(
    `XCHG${bits}rm`,
    row(
      'exchange with memory, atomically',
      inPlace(size),
      [memory(locked(size))],
      fenced(exchange),
      { traits: Trait.MayStore },
    ),
  );
  const compare: Compute = ([old, value, expected], cpu) => {
    setFlags(cpu, carryFlags(expected, old, expected - old, bits));
    if (old !== expected) cpu.setRegister(accumulator, old);
    return value;
  };
  define(
    `LCMPXCHG${bits}`,
    row(
      'compare and exchange, atomically',
      storedIfEqual(locked(size)),
      [register(size), implicit(accumulator)],
      fenced(compare),
      { implicitDefs: [accumulator, EFLAGS] },
    ),
  );
}

function defineWideExchange(define: Define): void {
  const compare: Compute = ([old, low], cpu) => {
    const expected = (cpu.getRegister(RDX) << 64n) | cpu.getRegister(RAX);
    setFlags(cpu, flagIf(ZF, old === expected), 0, STATUS & ~ZF);
    cpu.setRegister(RAX, asUintN(64, old));
    cpu.setRegister(RDX, old >> 64n);
    return (cpu.getRegister(RCX) << 64n) | low;
  };
  const shape = { ...locked({ bytes: 16 }), isAligned: true };
  const destination = storedIfEqual(shape);
  const effects = { implicitDefs: [RAX, RDX, EFLAGS], implicitUses: [RAX, RCX, RDX] };
  const meaning = 'compare and exchange 16 bytes, atomically';
  define('LCMPXCHG16B', row(meaning, destination, [implicit(RBX)], fenced(compare), effects));
  define(
    'LCMPXCHG16B_NO_RBX',
    row(meaning, destination, [register(QWORD)], fenced(compare), effects),
  );
  // Where `rbx` is the base pointer. Its copy is the result, and the last operand.
  const [low, copy] = [1 + ADDRESS.length, 2 + ADDRESS.length];
  define('LCMPXCHG16B_SAVE_RBX', {
    meaning: `${meaning}, and restore rbx`,
    traits: destination.traits,
    operands: [
      ...result(QWORD).specs,
      ...ADDRESS,
      ...register(QWORD).specs,
      { role: 'use', tiedTo: 0 },
    ],
    ...effects,
    implicitDefs: [RAX, RDX, RBX, EFLAGS],
    run(cpu) {
      const saved = cpu.getWide(copy);
      const value = fenced(compare)([load(cpu, 1, shape), cpu.getWide(low)], cpu);
      if (cpu.flags & ZF) store(cpu, 1, shape, value);
      cpu.setRegister(RBX, saved);
      cpu.setWide(0, saved);
    },
  });
}

/** The processor keeps every order but that of a store and a later load, with no instruction. */
const PROCESSOR_ORDER = ACQUIRE_FENCE | RELEASE_FENCE;
export const FENCES = { MFENCE: FULL_FENCE, LFENCE: ACQUIRE_FENCE, SFENCE: Orders.StoreStore };

export function defineAtomics(define: Define): void {
  for (const size of SIZES) defineExchanges(define, size);
  defineWideExchange(define);
  const traits = Trait.SideEffects | Trait.MayLoad | Trait.MayStore;
  for (const [name, orders] of Object.entries(FENCES))
    define(name, {
      meaning: 'keep memory accesses in order',
      traits,
      run: (cpu) => cpu.fence(orders),
    });
  for (const name of ['MEMBARRIER', 'Int_MemBarrier']) {
    const meaning = 'keep memory accesses on their side; emits nothing';
    define(name, {
      meaning,
      traits: Trait.SideEffects | Trait.Meta,
      run: (cpu) => cpu.fence(PROCESSOR_ORDER),
    });
  }
  define('OR32mi8Locked', {
    meaning: 'a full fence, as a locked update that changes nothing',
    traits,
    operands: [...ADDRESS, OTHER],
    implicitDefs: [EFLAGS],
    run: (cpu) => (cpu.fence(FULL_FENCE), setFlags(cpu, 0, STATUS)),
  });
}
