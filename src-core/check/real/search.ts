/** Looks for an input on which a build goes wrong on the real machine. */
import type { Coverage, Judgement } from '../../session/reports/bisect.ts';
import { Explorer, type ExploreOptions } from '../exec/explore/explorer.ts';
import { Stress } from '../exec/explore/stress.ts';
import type { Harness } from '../exec/harness.ts';
import { Stop } from '../exec/stop.ts';
import { checkDefinition, checkInstruction } from '../exec/vocabulary/check.ts';
import { isLeftOpen, type Behaviour } from '../exec/world/behaviour.ts';
import { UNREACHABLE_MEMORY, type Executable } from './remote.ts';
import { isRepeatable, recordBuild, replayBuild } from './trials.ts';

const MOST_INPUTS = 300;
/** Each call costs a signal and four messages, as much as some thousand interpreted instructions. */
const MOST_CALLS = 20_000;
/** Each takes seconds. A function may have so many more of them than runs that end. */
const SPARE_ENDLESS_RUNS = 2;

export interface InputOptions extends ExploreOptions {
  /** Multiplies the budget for calls, besides `effort`. */
  readonly callShare?: number;
}

function draw(source: Explorer | Stress, most: number, calls: number): Behaviour[] {
  const drawn: Behaviour[] = [];
  for (let next; drawn.length < most && calls > 0 && (next = source.next());) {
    drawn.push(next);
    calls -= next.events.length;
  }
  return drawn;
}

export interface Findings {
  /** An input on which the build differs. */
  readonly witness?: Behaviour;
  /** Why some input could not be judged. */
  readonly obstacle?: string;
  readonly agreed: number;
}

/** The inputs of one function: those that our interpreter can follow to their end, and the others. */
export class Inputs {
  readonly interpreted: readonly Behaviour[];
  readonly coverage: Coverage;
  /** What the interpreter cannot execute. */
  readonly deadEnds: readonly string[];
  private readonly stuck: readonly Behaviour[];

  constructor(
    private readonly harness: Harness,
    options: InputOptions,
  ) {
    const explorer = new Explorer(harness, options);
    const { effort = 1, callShare = 1 } = options;
    const calls = MOST_CALLS * effort * callShare;
    const explored = draw(explorer, MOST_INPUTS * effort, calls);
    const stress = new Stress(harness, undefined, options);
    for (const behaviour of explored) stress.favour(behaviour);
    this.interpreted = [...explored, ...draw(stress, Infinity, calls / 2)];
    const { coverage, deadEnds } = explorer;
    this.coverage = {
      ...coverage,
      inputs: this.interpreted.length,
      completed: coverage.completed + stress.completed,
    };
    [this.deadEnds, this.stuck] = [deadEnds, [...explorer.stuck, ...stress.stuck]];
  }

  /** Whether a build that is right on these inputs has shown anything. */
  get areTelling(): boolean {
    return this.coverage.completed > 0 && !this.interpreted.every(isLeftOpen);
  }

  /** On the inputs that only a build can finish, `reference` stands in for step 0. An input counts only
   * if each of the `controls` does as the reference does. */
  async compareBuilds(
    reference: Executable,
    build: Executable,
    controls: readonly (() => Promise<Executable>)[] = [],
  ): Promise<Findings> {
    const { program, subject } = this.harness;
    // An annotation that we do not know may be a licence to differ.
    checkDefinition(program.module, subject.fn.name);
    for (const instr of subject.fn.instrs()) checkInstruction(program.module, instr);
    let [agreed, endless] = [0, 0];
    for (const start of this.stuck) {
      if (endless > agreed + SPARE_ENDLESS_RUNS) break;
      const behaviour = await recordBuild(this.harness, reference, start);
      if (behaviour === 'endless') {
        endless++;
        continue;
      }
      const replay = behaviour && (await replayBuild(this.harness, build, behaviour));
      const judgement = replay?.comparison.judgement;
      if (judgement === 'good') agreed++;
      if (
        behaviour &&
        judgement === 'bad' &&
        (await isRepeatable(this.harness, reference, behaviour)) &&
        (await this.allAgree(controls, behaviour))
      )
        return { witness: behaviour, agreed };
    }
    return { agreed };
  }

  private async allAgree(
    builds: readonly (() => Promise<Executable>)[],
    behaviour: Behaviour,
  ): Promise<boolean> {
    for (const build of builds)
      if ((await judgeBuild(this.harness, build, behaviour)) !== 'good') return false;
    return true;
  }

  async compare(build: Executable): Promise<Findings> {
    let agreed = 0;
    let obstacle: string | undefined;
    for (const behaviour of this.interpreted) {
      const { comparison, outcome } = await replayBuild(this.harness, build, behaviour);
      if (comparison.judgement === 'bad') return { witness: behaviour, agreed };
      if (comparison.judgement === 'good') agreed++;
      else if (outcome !== UNREACHABLE_MEMORY) obstacle ??= comparison.cause;
    }
    return { agreed, obstacle };
  }
}

/** A build that cannot be made says nothing. */
export async function judgeBuild(
  harness: Harness,
  build: () => Promise<Executable>,
  witness: Behaviour,
): Promise<Judgement> {
  try {
    return (await replayBuild(harness, await build(), witness)).comparison.judgement;
  } catch (error) {
    if (error instanceof Stop) return 'unknown';
    throw error;
  }
}
