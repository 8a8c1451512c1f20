/** Judges builds of a function on the real machine, by what step 0 or another build did. */
import { PTR } from '../../model/type.ts';
import type { Comparison, Harness, ReplayResult } from '../exec/harness.ts';
import { Stop } from '../exec/stop.ts';
import { bitsOfCells, type Cell, type Scalar } from '../exec/values.ts';
import { ranToEnd, type Behaviour } from '../exec/world/behaviour.ts';
import { ReplayMemory } from '../exec/world/replay-memory.ts';
import { ReplayWorld, type ReplayOptions } from '../exec/world/replay.ts';
import { hasPlainPointers, hasReals, showsNaN } from './taming.ts';
import { EXHAUSTED, RemoteRun, writeThrough, type Executable, type Stage } from './remote.ts';
import { mayQuietNaN } from './x87.ts';

const FUEL = 100_000;
/** Nothing says how large a stack object of a build is. This is more than an attribute will ask for. */
const STACK_OBJECT_BYTES = 0x1_0000;

async function outcomeOf(run: () => Promise<readonly Cell[]>): Promise<readonly Cell[] | Stop> {
  try {
    return await run();
  } catch (error) {
    if (error instanceof Stop) return error;
    throw error;
  }
}

export async function replayBuild(
  harness: Harness,
  build: Executable,
  behaviour: Behaviour,
  options: ReplayOptions = {},
): Promise<ReplayResult> {
  // A process shows neither its fences nor the order of its accesses.
  const visible = { ...behaviour, orderingLogs: new Map() };
  const world = new ReplayWorld(harness.program, harness.subject.fn, visible, {
    ...options,
    isProcess: true,
  });
  const stage: Stage = {
    world,
    memory: world.memory,
    write: (address, bytes) => writeThrough(world, address, bytes),
    call: (call) => world.call(call),
  };
  const outcome = await outcomeOf(async () => {
    const result = await new RemoteRun(build, stage, behaviour).run();
    world.finish(result);
    return result;
  });
  const comparison = harness.compare(world, outcome, behaviour);
  const isOpen =
    comparison.judgement === 'bad' &&
    mayQuietNaN(harness.program, harness.subject.fn, behaviour, world.memory);
  return {
    world,
    outcome,
    comparison: isOpen ? { judgement: 'good' } : excused(comparison, behaviour),
  };
}

function excused(comparison: Comparison, { doubt, approximations }: Behaviour): Comparison {
  const licence =
    doubt ?? (approximations.size > 0 ? 'the last place of a function of libm' : undefined);
  if (comparison.judgement !== 'bad' || licence === undefined) return comparison;
  return { judgement: 'unknown', cause: `it behaves differently, but may rely on ${licence}` };
}

/**
 * What a build does, for a function that our interpreter cannot finish. `start` is how far that came,
 * and gives the input. Undefined unless the build ends, and `endless` if it ran into a limit.
 */
export async function recordBuild(
  harness: Harness,
  build: Executable,
  start: Behaviour,
): Promise<Behaviour | 'endless' | undefined> {
  const { program, subject } = harness;
  const { space, codec } = program;
  if (!hasPlainPointers(program, start)) return undefined;
  const world = harness.worldFor(start.input, FUEL);
  const memory = new ReplayMemory(program, subject.fn, start, 0);
  const objects = new Map<number, Scalar>();
  // Each address in the stack stands for an object, which another build may put elsewhere.
  const relocatable = (cells: readonly Cell[]): readonly Cell[] => {
    const address = Number(bitsOfCells(cells));
    if (cells.length !== codec.pointerBytes || !space.inStack(address)) return cells;
    if (!objects.has(address))
      objects.set(address, world.declare('a variable', address, STACK_OBJECT_BYTES, 1));
    return codec.encode(objects.get(address), PTR);
  };
  const stage: Stage = {
    world,
    memory,
    write(address, bytes) {
      memory.write(address, bytes);
      if (!space.inStack(address)) writeThrough(world, address, bytes);
    },
    call: (call) =>
      program.callees.at(call.address).helper
        ? callHelper(call)
        : world.call({ ...call, arguments: call.arguments.map(relocatable) }),
  };
  // A helper works on the process's own bytes, which only a replay has.
  const callHelper: Stage['call'] = (call) => {
    const scratch = new ReplayWorld(program, subject.fn, start, { runsOn: true }, memory);
    const result = scratch.call(call);
    for (const [address, size] of memory.changes ?? [])
      if (!space.inStack(address)) writeThrough(world, address, memory.read(address, size));
    for (const approximation of scratch.approximations) world.approximations.add(approximation);
    return result;
  };
  world.chooseArguments();
  const outcome = await outcomeOf(() => new RemoteRun(build, stage, start).run());
  const made = world.finish(outcome);
  if (outcome === EXHAUSTED || made.ending === 'out-of-fuel') return 'endless';
  if (!ranToEnd(made) || (hasReals(subject.fn) && showsNaN(made, memory))) return undefined;
  // Its stack objects are only addresses, with a size that is made up.
  const events = made.events.map((one) => (one.kind === 'call' ? { ...one, escaped: [] } : one));
  return { ...made, events, found: start.found, choices: start.choices };
}

/** Whether a build does the same on another stack's garbage, so that it read nothing undefined there. */
export async function isRepeatable(
  harness: Harness,
  build: Executable,
  behaviour: Behaviour,
): Promise<boolean> {
  for (const garbageSeed of [1, 2]) {
    const { comparison } = await replayBuild(harness, build, behaviour, { garbageSeed });
    if (comparison.judgement !== 'good') return false;
  }
  return true;
}
