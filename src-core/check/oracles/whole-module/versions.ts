/** The versions of a module, each entered through one function, with all the callees that it defines executed. */
import {
  definedFunctions,
  hasLocalLinkage,
  type FunctionHeader,
  type GlobalValue,
  type Module,
} from '../../../ir/module.ts';
import type { Func } from '../../../model/func.ts';
import type { Observer } from '../../exec/executor.ts';
import { MAIN } from '../../exec/explore/samples.ts';
import { Harness, type Comparison } from '../../exec/harness.ts';
import { bodiesIn } from '../../exec/ir/callee-runner.ts';
import { Program } from '../../exec/program.ts';
import { cannotExecute } from '../../exec/stop.ts';
import type { Behaviour } from '../../exec/world/behaviour.ts';
import type { Optimiser } from '../../real/toolchain.ts';
import type { Route } from '../imported.ts';
import { isKnownOutside } from './licences.ts';

/** An input, and what the version that `harness` has did on it. */
export interface Trial {
  readonly harness: Harness;
  readonly witness: Behaviour;
}

/** A version goes by the number of the optimiser's runs that made it. */
export class Versions {
  constructor(
    readonly route: Route,
    readonly optimiser: Optimiser,
    readonly entry: string,
  ) {}

  async compare(
    { harness, witness }: Trial,
    limit: number,
    believesPromises = false,
  ): Promise<Comparison> {
    const version = await this.at(limit, harness);
    const state = version.stateOf(version.subject.fn, { believesPromises });
    return harness.replay(state, witness).comparison;
  }

  /** The globals of `earlier` keep their addresses, so that its behaviours can be replayed. */
  async at(limit: number, earlier?: Harness, watch?: (fn: Func) => Observer): Promise<Harness> {
    const { target, vectorBits, release, impliedFlags } = this.route.investigation.suspect;
    const module = await this.optimiser.moduleAt(limit);
    const callees = bodiesIn(module);
    const whole = {
      earlier: earlier?.program.space,
      isProgram: this.entry === MAIN,
      isKnown: (header: FunctionHeader): boolean => isKnownOutside(module, header),
    };
    const program = new Program(module, target, true, { vectorBits, release, whole });
    const fn = callees(this.entry) ?? cannotExecute('a function that was deleted');
    const earlierCalls =
      this.entry === MAIN ? [] : statefulFunctions(await this.optimiser.moduleAt(0));
    return new Harness(program, fn, { callees, impliedFlags, watch, earlierCalls });
  }
}

/** The exported functions that may change what a later call does. All of their memory is compared, so none may leave it dead. */
function statefulFunctions(module: Module): string[] {
  const isState = (one: GlobalValue): boolean =>
    one.kind === 'variable' && !one.constant && hasLocalLinkage(one);
  const isPlain = ({ name, linkage, signature }: FunctionHeader): boolean =>
    linkage === 'external' &&
    name !== MAIN &&
    !signature.type.variadic &&
    !signature.parameterAttributes.flat().some((attribute) => attribute.name === 'dead_on_return');
  const functions = [...module.globals.values()].some(isState) ? definedFunctions(module) : [];
  return functions.filter(isPlain).map(({ name }) => name);
}
