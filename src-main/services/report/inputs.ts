/** Finds inputs to try a compiled function on, each with what the function must do. */
import { Explorer } from '../../../src-core/check/exec/explore/explorer.ts';
import { Stress } from '../../../src-core/check/exec/explore/stress.ts';
import { flagsImpliedBy } from '../../../src-core/check/exec/ir/float-rules.ts';
import { Harness } from '../../../src-core/check/exec/harness.ts';
import { Program } from '../../../src-core/check/exec/program.ts';
import { readOverrides } from '../../../src-core/check/exec/run.ts';
import type { Behaviour } from '../../../src-core/check/exec/world/behaviour.ts';
import { isSetjmp } from '../../../src-core/check/exec/world/departures.ts';
import { Builds } from '../../../src-core/check/real/builds.ts';
import { recordBuild } from '../../../src-core/check/real/trials.ts';
import type { Subject } from '../../../src-core/check/reduction/soundness.ts';
import { IR } from '../../../src-core/ir/opcodes.ts';
import type { InputReport } from '../../../src-core/session/reports/run.ts';
import { withSession } from '../../store/session.ts';
import { SessionTools } from '../bisect/real/index.ts';
import type { Bench } from '../reduce/bench.ts';
import { argvOf } from '../reduce/recipe.ts';

export interface Trials {
  readonly program: Program;
  readonly harness: Harness;
  readonly behaviours: readonly Behaviour[];
}

export interface InputSearch {
  /** The input on which bisect saw the fault. */
  readonly hint: InputReport | undefined;
  readonly seed: number | undefined;
  readonly vectorBits: number;
  readonly signal: AbortSignal;
}

/** A driver takes a process for each input, which under an emulator is some milliseconds. */
const MOST_OF_A_KIND = 150;
const FUEL = 1_000_000;

/** The likeliest to fail come first. `bench.session` must be of the same text as `subject`. */
export async function findTrials(
  { unit, fn, target }: Subject,
  bench: Bench,
  search: InputSearch,
): Promise<Trials> {
  const { hint, seed, signal, vectorBits } = search;
  const program = new Program(unit.module, target, 'tool' in bench.recipe, { vectorBits });
  // A driver can throw and jump, which the process that bisect runs cannot.
  const asProcess = !fn.instrs().some((instr) => instr.opcode === IR.invoke || isSetjmp(instr));
  const harness = new Harness(program, fn, {
    asProcess,
    impliedFlags: flagsImpliedBy(argvOf(bench.recipe)),
  });
  const { overrides } = readOverrides(hint?.overrides);
  const hinted = hint
    ? [harness.record(harness.worldFor({ seed: hint.seed, overrides }, FUEL))]
    : [];
  const [explorer, stress] = [
    new Explorer(harness, { seed }),
    new Stress(harness, undefined, { seed }),
  ];
  const explored = drawn(explorer);
  for (const behaviour of explored) stress.favour(behaviour);
  const interpreted = [...hinted, ...explored, ...drawn(stress)];
  const stuck = [
    ...hinted.filter(({ ending }) => ending === 'unknown'),
    ...explorer.stuck,
    ...stress.stuck,
  ];
  const built =
    stuck.length > 0
      ? await byUnoptimisedBuild(harness, stuck.slice(0, MOST_OF_A_KIND), bench, signal)
      : [];
  return { program, harness, behaviours: [...interpreted, ...built] };
}

function drawn(source: Pick<Explorer, 'next'>): Behaviour[] {
  const found: Behaviour[] = [];
  for (let next; found.length < MOST_OF_A_KIND && (next = source.next());) found.push(next);
  return found;
}

/** Where our interpreter cannot finish, LLVM without its optional passes says what is right. */
function byUnoptimisedBuild(
  harness: Harness,
  starts: readonly Behaviour[],
  bench: Bench,
  signal: AbortSignal,
): Promise<Behaviour[]> {
  const { program, subject } = harness;
  return withSession(bench.session, async (session) => {
    const entry = session.functions().find(({ name }) => name === subject.fn.name);
    const llvm = entry && new SessionTools(session, { trust: true }, signal).llvmFor(entry);
    const behaviours: Behaviour[] = [];
    await llvm?.withToolchain(async (toolchain) => {
      const build = await new Builds(
        toolchain,
        program,
        program.module,
        subject.fn.name,
      ).reference();
      for (const start of starts) {
        const behaviour = await recordBuild(harness, build, start);
        if (behaviour && behaviour !== 'endless') behaviours.push(behaviour);
      }
    });
    return behaviours;
  });
}
