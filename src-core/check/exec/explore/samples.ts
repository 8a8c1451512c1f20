/**
 * The inputs that a program really gives its functions. A fuzzer's program goes wrong on the values that `main`
 * computes, which no search of one function is likely to guess. So the module is run from `main`, and for some calls
 * of each function the arguments, the memory and the results of its own calls are kept as an input of that function alone.
 *
 * Alone, a function has no callers, so their variables and what they have allocated are moved to the heap.
 */
import { calleeOf, intrinsicName } from '../../../ir/instructions.ts';
import { functionHeader, type Module } from '../../../ir/module.ts';
import type { Block } from '../../../model/block.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import { Trait } from '../../../model/opcode.ts';
import type { AddressSpace } from '../address-space.ts';
import type { Observer, Reader } from '../executor.ts';
import { Harness } from '../harness.ts';
import { bodiesIn } from '../ir/callee-runner.ts';
import { Program } from '../program.ts';
import { addressOf, bitsOf, byteOf, Pointer, type Cell, type Value } from '../values.ts';
import { choiceKey, Purpose, type Input } from '../world/chooser.ts';
import { initialMemory } from '../world/initial-memory.ts';
import type { ReferenceWorld } from '../world/reference.ts';

export const MAIN = 'main';
/** As a user runs a program: with an `argc` of 1. */
export const START: Input = { seed: 0, overrides: new Map([[choiceKey(Purpose.Argument, 0), 1n]]) };

/** By the name of the function. */
export type Samples = ReadonlyMap<string, readonly Input[]>;

const MOST_BYTES = 500_000;
const FUEL = 200_000;
/** Of each function, the first calls are kept, and then ever fewer. */
const FIRST_CALLS = 16;
const MOST_SAMPLES = 40;
/** How many bytes of memory all the samples together may copy. */
const MOST_COPIED = 300_000;

interface Sample extends Input {
  readonly overrides: Map<number, bigint>;
  readonly results: Map<number, bigint[]>;
}

interface Run {
  readonly world: ReferenceWorld;
  copied: number;
}

function moved(space: AddressSpace, address: bigint): bigint {
  return space.inStack(Number(address))
    ? address - BigInt(space.stackLimit) + space.heapPointer(0)
    : address;
}

function valueOutside(space: AddressSpace, value: Value): bigint | undefined {
  return value instanceof Pointer ? moved(space, value.address) : bitsOf(value);
}

class Sampler implements Observer {
  readonly samples: Sample[] = [];
  /** One for each call that has not returned, of which the last is running. */
  private readonly running: (Sample | undefined)[] = [];
  private calls = 0;

  constructor(
    private readonly fn: Func,
    private readonly run: Run,
  ) {}

  entered(_: Block, from: Block | undefined): void {
    if (from) return;
    const isDue =
      this.calls++ < FIRST_CALLS ||
      this.calls >= FIRST_CALLS * 1.2 ** (this.samples.length - FIRST_CALLS + 1);
    const isKept = isDue && this.samples.length < MOST_SAMPLES && this.run.copied < MOST_COPIED;
    const sample = isKept
      ? { seed: 0, overrides: new Map(), results: new Map(), memory: this.memoryNow() }
      : undefined;
    if (sample) this.samples.push(sample);
    this.running.push(sample);
  }

  executed(instr: Instr, valueOf: Reader): void {
    const sample = instr.opcode.name === 'ret' ? this.running.pop() : this.running.at(-1);
    if (!sample) return;
    const { space } = this.run.world.program;
    for (const operand of instr.inputs) {
      const index = operand.isVirtual ? this.fn.parameters.indexOf(operand.virtReg) : -1;
      const value = index < 0 ? undefined : valueOutside(space, valueOf(operand));
      if (value !== undefined) sample.overrides.set(choiceKey(Purpose.Argument, index), value);
    }
    const isCall = instr.is(Trait.Call) && intrinsicName(instr) === undefined;
    if (
      instr.result === undefined ||
      !(isCall || (instr.opcode.name === 'load' && instr.hasFlag('volatile')))
    )
      return;
    const source = Number(
      valueOutside(space, valueOf(isCall ? calleeOf(instr) : instr.operands[1])),
    );
    const results = sample.results.get(source) ?? [];
    results.push(valueOutside(space, valueOf(instr.operands[0])) ?? 0n);
    sample.results.set(source, results);
  }

  private memoryNow(): Input['memory'] {
    const { program, contents } = this.run.world;
    const { space } = program;
    const byteIn = (cell: Cell): number =>
      Math.max(
        0,
        byteOf(
          typeof cell === 'number'
            ? cell
            : {
                ...cell,
                pointer: new Pointer(moved(space, addressOf(cell.pointer)), cell.pointer.object),
              },
        ),
      );
    const bytes = new Map(
      contents.map(([address, cell]) => [Number(moved(space, BigInt(address))), byteIn(cell)]),
    );
    this.run.copied += bytes.size;
    const initial = initialMemory(program, this.fn);
    return { get: (address) => bytes.get(address) ?? initial.get(address) };
  }
}

/** Empty unless the module has a `main`. Its addresses are those of any other `Program` of the same module. */
export function samplesOf(module: Module, release: number | undefined): Samples {
  if (module.source.text.length > MOST_BYTES || !functionHeader(module, MAIN)?.defined)
    return new Map();
  const callees = bodiesIn(module);
  const main = callees(MAIN);
  if (!main) return new Map();
  const program = new Program(module, undefined, true, {
    release,
    whole: { isProgram: true, isKnown: () => false },
  });
  const samplers = new Map<Func, Sampler>();
  const watch = (fn: Func): Sampler => {
    const sampler = samplers.get(fn) ?? new Sampler(fn, run);
    samplers.set(fn, sampler);
    return sampler;
  };
  const harness = new Harness(program, main, { callees, watch });
  const run = { world: harness.worldFor(START, FUEL), copied: 0 };
  harness.record(run.world, watch(main));
  return new Map([...samplers].map(([{ name }, { samples }]) => [name, samples]));
}
