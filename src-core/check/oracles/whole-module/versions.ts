/** The versions of a module, each entered through one function, with all the callees that it defines executed. */
import { functionHeader, isReplaceable } from '../../../ir/module.ts';
import { readFunction } from '../../../ir/parser/index.ts';
import type { Func } from '../../../model/func.ts';
import type { Coverage } from '../../../session/reports/bisect.ts';
import { pinArguments } from '../../exec/arguments.ts';
import { Explorer } from '../../exec/explore/explorer.ts';
import { Stress } from '../../exec/explore/stress.ts';
import { Harness, type Comparison } from '../../exec/harness.ts';
import { Program } from '../../exec/program.ts';
import { cannotExecute } from '../../exec/stop.ts';
import type { Behaviour } from '../../exec/world/behaviour.ts';
import type { Optimiser } from '../../real/toolchain.ts';
import type { Route } from '../imported.ts';
import { reliesOnOutside } from './licences.ts';

/** An input on which a later version differs from the one that `harness` has. */
export interface Divergence {
  readonly harness: Harness;
  readonly witness: Behaviour;
  readonly coverage: Coverage;
}

/** A version goes by the number of the optimiser's runs that made it. */
export class Versions {
  constructor(
    private readonly route: Route,
    readonly optimiser: Optimiser,
  ) {}

  async diverge(origin: number, later: number): Promise<Divergence | undefined> {
    const { request } = this.route;
    const harness = await this.at(origin);
    if (reliesOnOutside(harness.program)) return undefined;
    const version = await this.at(later, harness);
    const state = version.stateOf(version.subject.fn);
    const options = { ...request, pinned: pinArguments(harness.subject, request.arguments) };
    const [explorer, stress] = [
      new Explorer(harness, options),
      new Stress(harness, state.fn, options),
    ];
    for (let witness; (witness = explorer.next() ?? stress.next());) {
      const { comparison } = harness.replay(state, witness);
      // A private variable need not be accessed atomically, or at all.
      if (comparison.judgement === 'bad' && comparison.difference.what !== 'ordering')
        return { harness, witness, coverage: explorer.coverage };
    }
    return undefined;
  }

  async compare(
    { harness, witness }: Divergence,
    limit: number,
    believesPromises = false,
  ): Promise<Comparison> {
    const version = await this.at(limit, harness);
    const state = version.stateOf(version.subject.fn, { believesPromises });
    return harness.replay(state, witness).comparison;
  }

  /** The globals of `earlier` keep their addresses, so that its behaviours can be replayed. */
  private async at(limit: number, earlier?: Harness): Promise<Harness> {
    const { suspect, timeline } = this.route.investigation;
    const { target, vectorBits, release, impliedFlags } = suspect;
    const module = await this.optimiser.moduleAt(limit);
    const bodies = new Map<string, Func | undefined>();
    const callees = (name: string): Func | undefined => {
      const header = functionHeader(module, name);
      if (!bodies.has(name) && header?.defined && !isReplaceable(header))
        bodies.set(name, readFunction(module, name));
      return bodies.get(name);
    };
    const whole = { earlier: earlier?.program.space };
    const program = new Program(module, target, true, { vectorBits, release, whole });
    const fn = callees(timeline.fn.name) ?? cannotExecute('a function that was deleted');
    return new Harness(program, fn, { callees, impliedFlags });
  }
}
