/**
 * The false promises of IR: `nonnull`, `range`, `noundef` and the like, on a load or a call. As in machine
 * code, one accuses nobody until a later step goes wrong on the same input.
 */
import type { Judgement } from '../../session/reports/bisect.ts';
import type { Accusation, Investigation } from '../bisect/investigation.ts';
import { passesOf } from '../bisect/steps.ts';
import type { Harness } from '../exec/harness.ts';
import type { Behaviour } from '../exec/world/behaviour.ts';

/** Moves an accusation back to the step that made a promise false on `witness`, if one after `origin` did. */
export async function blamingAnnotation(
  investigation: Investigation,
  harness: Harness,
  { origin, behaviour }: { readonly origin: number; readonly behaviour: Behaviour },
  accusation: Accusation,
): Promise<Accusation | undefined> {
  const judge = (step: number): Judgement => {
    const fn = investigation.stateAt(step);
    if (fn.has('machine')) return 'unknown';
    const state = harness.stateOf(fn, { believesPromises: true });
    const { comparison } = harness.replay(state, behaviour);
    return comparison.judgement === 'unknown' && comparison.isUndefined
      ? 'bad'
      : comparison.judgement;
  };
  const ahead = accusation.firstStep - 1;
  if (ahead <= origin || judge(ahead) !== 'bad') return undefined;
  const { good, bad } = await investigation.search(
    'execution',
    { good: origin, bad: ahead },
    judge,
  );
  const believedBy = passesOf(investigation.timeline, accusation.firstStep, accusation.step).join(
    ', ',
  );
  const summary = `It gives a load or a call an attribute or metadata that is false. At step ${accusation.step}, ${believedBy} relies on that. ${accusation.summary}`;
  return { ...accusation, firstStep: good + 1, step: bad, summary };
}
