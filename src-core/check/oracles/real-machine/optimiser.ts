/**
 * Judges the optimiser on the real machine, when our interpreter cannot run what it makes. The command
 * is run again under `-opt-bisect-limit`, and each result is compiled without optional passes.
 */
import { readFunction } from '../../../ir/parser/index.ts';
import { functionHeader, type Module } from '../../../ir/module.ts';
import { Harness } from '../../exec/harness.ts';
import { Program } from '../../exec/program.ts';
import { Builds } from '../../real/builds.ts';
import { findOptionalCulprit, limitFlag, runAt } from '../../real/narrowing.ts';
import type { Executable } from '../../real/remote.ts';
import { judgeBuild } from '../../real/search.ts';
import { tame, untamedOperation } from '../../real/taming.ts';
import { standsAlone } from '../excuses.ts';
import type { Consultation } from '../execution.ts';
import {
  accuse,
  hasUnseenEffects,
  inputsFor,
  mayDiffer,
  runsWithin,
  suspectGap,
  type Hearing,
} from './hearing.ts';

export async function judgeOptimiser(
  hearing: Hearing,
  execution: Consultation,
): Promise<Consultation> {
  const { investigation, module, toolchain, optimiser, optimised } = hearing;
  const { timeline, suspect } = investigation;
  const open = execution.gaps.filter(({ firstStep }) => firstStep <= optimised);
  // The passes may know what callees do and what globals hold, and a process knows neither.
  if (open.length === 0 || !standsAlone(investigation.stateAt(0), module)) return execution;
  const { name } = timeline.fn;
  const input = await optimiser.moduleAt(0);
  if (!functionHeader(input, name)?.defined) return execution;
  const [program, fn] = [
    new Program(input, suspect.target, true, { vectorBits: hearing.vectorBits }),
    readFunction(input, name),
  ];
  const harness = new Harness(program, fn, { asProcess: true, impliedFlags: suspect.impliedFlags });
  const buildOf = (state: Module): Promise<Executable> =>
    new Builds(toolchain, program, state, name).with(limitFlag(0));
  const [inputs, build] = [inputsFor(hearing, harness), await buildOf(module)];
  const direct = await inputs.compare(build);
  const isStuck = !direct.witness && inputs.deadEnds.length > 0;
  const { witness, obstacle, agreed } = isStuck
    ? await inputs.compareBuilds(await buildOf(input), build)
    : direct;
  const others = execution.gaps.filter((gap) => !open.includes(gap) || gap.step > optimised);
  if (!witness) {
    if (agreed > 0)
      investigation.warnings.add(
        `On the real machine (${toolchain.processor}), the optimiser's result agrees with its input on ${agreed} inputs.`,
      );
    const isClear = !isStuck && !obstacle && inputs.areTelling && !hasUnseenEffects(fn);
    return isClear && !open.some(({ isSuspect }) => isSuspect)
      ? { gaps: others, coverage: inputs.coverage }
      : execution;
  }
  const place = await findOptionalCulprit(await optimiser.pipeline(name), (limit) =>
    judgeBuild(harness, async () => buildOf(await optimiser.moduleAt(limit)), witness),
  );
  const run = place && runAt(timeline, place);
  if (!run || !runsWithin(investigation, open[0].firstStep, optimised).includes(run))
    return execution;
  const { text } = new Builds(toolchain, program, input, name);
  const partial =
    untamedOperation(fn, suspect.impliedFlags) ??
    (tame(text) === text ? undefined : 'flags or promises');
  // The fault is the optimiser's only if it is there however the result is compiled.
  const other = (): Promise<Executable> => new Builds(toolchain, program, module, name).with();
  const licence =
    isStuck && partial
      ? `the input may be undefined for its ${partial}`
      : (await judgeBuild(harness, other, witness)) !== 'bad' &&
        'only some builds of its result are wrong';
  if (licence)
    return { ...execution, gaps: [...execution.gaps, suspectGap([run], mayDiffer(licence))] };
  return {
    accusation: await accuse(hearing, { harness, origin: 0, witness, build }, [run]),
    gaps: [],
  };
}
