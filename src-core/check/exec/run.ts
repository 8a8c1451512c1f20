/** Executes one state on one input, and puts executions into reports. */
import type { InstrId } from '../../model/instr.ts';
import type { InputReport, RunReport, RunRequest } from '../../session/reports/run.ts';
import { OUTSIDE } from './address-space.ts';
import { pinArguments } from './arguments.ts';
import type { Harness, ReplayResult, State } from './harness.ts';
import { MOST_REPORTED, reportFound, reportWritten } from './memory-report.ts';
import type { Program } from './program.ts';
import { showEvent, showValue } from './show.ts';
import { isUnsigned } from './source-terms.ts';
import { Stop } from './stop.ts';
import { Tracer } from './tracer.ts';
import { bitsOfCells } from './values.ts';
import { ranToEnd, type Behaviour } from './world/behaviour.ts';
import type { Input } from './world/chooser.ts';
import { runsOf } from './world/pages.ts';

/** What a report is made from, whichever world the run was in. */
type Execution = Pick<
  Behaviour,
  'events' | 'ending' | 'cause' | 'lastInstr' | 'result' | 'written' | 'spent'
>;

const RUN_FUEL = 1_000_000;
const TRACE_FUEL = 20_000;
const SEEDS_TRIED = 64;
const POISON = 'poison';

export function reportInput(program: Program, input: Behaviour): InputReport {
  const { signature, arguments: given, seed } = input;
  const { poisoned } = input.input;
  const types = signature.type.parameters.slice(0, given.length);
  return {
    seed,
    overrides: [
      ...[...decisive(input)].map(([choice, value]) => [choice, String(value)] as const),
      ...(poisoned === undefined ? [] : [[poisoned, POISON] as const]),
    ],
    memory: reportFound(program, input),
    arguments: types.map((type, index) => {
      const parameter = input.parameters.at(index);
      const value = showValue(program, given[index], type);
      const isLarge = parameter && value.startsWith('-') && isUnsigned(program.module, parameter);
      return {
        type: type.text,
        name: parameter?.name,
        value: isLarge ? `${bitsOfCells(given[index])}` : value,
      };
    }),
  };
}

/** The inverse of what `reportInput` does to the choices. */
export function readOverrides(
  reported: InputReport['overrides'] = [],
): Pick<Input, 'overrides' | 'poisoned'> {
  const numbers = reported.filter(([, value]) => value !== POISON);
  return {
    overrides: new Map(numbers.map(([choice, value]) => [choice, BigInt(value)])),
    poisoned: reported.find(([, value]) => value === POISON)?.[0],
  };
}

/** The choices that the seed alone would not make. */
function decisive({ input, choices }: Behaviour): Behaviour['input']['overrides'] {
  const isPlain = !input.corners && !input.memory;
  return isPlain ? input.overrides : new Map(choices.map(({ key, value }) => [key, value]));
}

function report(
  { program, subject }: Harness,
  step: number,
  input: Behaviour,
  execution: Execution,
): RunReport {
  const { ending, cause, lastInstr, result, spent } = execution;
  return {
    function: subject.fn.name,
    step,
    input: reportInput(program, input),
    ending,
    cause,
    lastInstr,
    result: result.length > 0 ? showValue(program, result, input.signature.type.result) : undefined,
    events: execution.events.slice(0, MOST_REPORTED).map((event) => ({
      kind: event.kind,
      text: showEvent(program, event),
      instr: (event.instr ?? 0) as InstrId,
    })),
    memory: reportWritten(program, input, execution.written),
    executed: spent,
  };
}

export function reportReference(harness: Harness, step: number, behaviour: Behaviour): RunReport {
  return report(harness, step, behaviour, behaviour);
}

/** The replay must have been made with `runsOn`. */
export function reportReplay(
  harness: Harness,
  step: number,
  input: Behaviour,
  { world, outcome }: ReplayResult,
): RunReport {
  const { memory, events, spent } = world;
  const written = runsOf(memory.written.addresses()).map(([address, size]) => ({
    object: OUTSIDE,
    address,
    cells: memory.read(address, size),
  }));
  const end =
    outcome instanceof Stop
      ? { ...outcome, result: [] }
      : ({ ending: 'returned', cause: undefined, result: outcome } as const);
  return report(harness, step, input, {
    ...end,
    events,
    written,
    spent,
    lastInstr: world.instr?.id,
  });
}

/** Without a seed, takes the first on which step 0 runs to its end. `state` is absent for step 0. */
export function runState(
  harness: Harness,
  state: State | undefined,
  request: RunRequest & { readonly step: number },
): RunReport {
  const { program, subject } = harness;
  const pinned = pinArguments(subject, request.arguments);
  const chosen = readOverrides(request.overrides);
  const fuel = request.trace ? TRACE_FUEL : RUN_FUEL;
  const seeds = Array.from({ length: SEEDS_TRIED }, (_, seed) => seed);
  const seed =
    request.seed ??
    seeds.find((one) =>
      ranToEnd(harness.record(harness.worldFor({ seed: one, ...chosen, pinned }, TRACE_FUEL))),
    ) ??
    0;
  const tracer = request.trace ? new Tracer(program, state?.fn ?? subject.fn) : undefined;
  const behaviour = harness.record(
    harness.worldFor({ seed, ...chosen, pinned }, fuel),
    state ? undefined : tracer,
  );
  const isEntered = behaviour.arguments.length >= subject.signature.type.parameters.length;
  const made =
    state && isEntered
      ? reportReplay(
          harness,
          request.step,
          behaviour,
          harness.replay(state, behaviour, { runsOn: true }, tracer),
        )
      : reportReference(harness, request.step, behaviour);
  return { ...made, trace: tracer?.entries };
}
