/**
 * Holds the optimiser to all of the LangRef, where its IR is the product.
 *
 * If code generation follows, a false promise or some extra poison matters only once a pass relies on it, and
 * the final code shows that. If the timeline ends in IR, the passes that will rely on it are in another run. So there
 * the last state must be no more undefined than the origin, on the inputs that they agreed on, and on those inputs with
 * poison in place of one value. That shows `select i1 %a, i1 %b, i1 false` becoming `and i1 %a, %b`, and a lost `freeze`.
 */
import { functionAttribute } from '../../ir/attributes.ts';
import { functionHeader, type Module } from '../../ir/module.ts';
import type { Accusation, Investigation } from '../bisect/investigation.ts';
import type { Harness, HarnessOptions } from '../exec/harness.ts';
import { Dice } from '../exec/seeded.ts';
import { ranToEnd, type Behaviour } from '../exec/world/behaviour.ts';
import { isLibraryName } from './excuses.ts';
import { Locator } from './locator.ts';
import { Replays } from './replays.ts';

/** In fuel, for the inputs as they are and again for those with poison. So is the cost of setting up a run. */
const BUDGET = 30_000;
const RUN_OVERHEAD = 100;
/** With poison, a run may take another path. */
const SPARE_FUEL = 1000;
const POISONED_PER_INPUT = 3;
/** Earlier releases of LLVM knowingly branch on poison, as whenever they unswitch a loop. */
const FIRST_TO_FREEZE = 15;

/** The origin, and what it did on the inputs that a later state has passed. */
export interface Baseline {
  readonly harness: Harness;
  readonly origin: number;
  readonly behaviours: readonly Behaviour[];
  readonly effort: number;
}

export async function findLapse(
  investigation: Investigation,
  baseline: Baseline,
  last: number,
): Promise<{ accusation: Accusation; behaviour: Behaviour } | undefined> {
  const { harness, origin, effort } = baseline;
  const { module } = harness.program;
  const { release = Infinity } = investigation.suspect;
  const strictly: HarnessOptions = {
    believesPromises: true,
    strictness: { isKnown: (callee) => isKnown(module, callee) },
  };
  const replays = new Replays(investigation, harness, origin, effort, strictly);
  const itself = harness.stateOf(harness.subject.fn, strictly);
  for (const behaviour of trials(baseline, release >= FIRST_TO_FREEZE)) {
    investigation.onProgress({ firstSuspect: origin + 1, lastSuspect: last });
    if (!replays.hasBudget) break;
    if (replays.compare(last, behaviour).judgement !== 'bad') continue;
    // The origin may break a promise that its own run does not check.
    if (harness.replay(itself, behaviour).comparison.judgement !== 'good') continue;
    const found = await new Locator(investigation, replays).locate({ step: last, behaviour });
    const reason =
      behaviour.input.poisoned === undefined
        ? 'It brings in poison or undefined behaviour.'
        : 'It goes wrong when one value of the input is poison, which nothing rules out.';
    return { accusation: { ...found, summary: `${reason} ${found.summary}` }, behaviour };
  }
  return undefined;
}

function isKnown(module: Module, name: string): boolean {
  const allocates = ['allocsize', 'allockind'].some((one) => functionAttribute(module, name, one));
  return allocates || isLibraryName(name) || functionHeader(module, name)?.defined !== false;
}

function* trials(
  { harness, behaviours, effort }: Baseline,
  withPoison: boolean,
): Generator<Behaviour> {
  const dice = new Dice(0);
  const ended = behaviours.filter((one) => ranToEnd(one) && !one.doubt);
  const rerun = ({ input, spent }: Behaviour, poisoned?: number): Behaviour =>
    harness.record(
      harness.worldFor({ ...input, poisoned, isStrict: true }, 2 * spent + SPARE_FUEL),
    );
  function* plain(): Generator<Behaviour> {
    for (const one of ended) yield rerun(one);
  }
  function* poisoned(): Generator<Behaviour> {
    for (const one of ended) {
      const open = one.choices.filter(({ mayBePoison }) => mayBePoison);
      for (let count = 0; count < POISONED_PER_INPUT && open.length > 0; count++)
        yield rerun(one, open.splice(dice.below(open.length), 1)[0].key);
    }
  }
  for (const source of withPoison ? [plain(), poisoned()] : [plain()]) {
    let budget = BUDGET * effort;
    for (const behaviour of source) {
      if (ranToEnd(behaviour) || behaviour.openChoices.length > 0) yield behaviour;
      if ((budget -= RUN_OVERHEAD + behaviour.spent) < 0) break;
    }
  }
}
