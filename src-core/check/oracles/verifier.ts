/**
 * The structural oracle: a state is bad when it breaks a rule of the verifier.
 *
 * A later pass may hide a violation again, so the last state does not speak for the earlier ones.
 * The end of every pass is verified, in order, and only then is the first bad pass searched by step.
 */
import { parseModule } from '../../ir/parser/index.ts';
import type { Violation } from '../../model/violation.ts';
import type { Accusation, Investigation } from '../bisect/investigation.ts';
import type { Bounds } from '../bisect/narrow.ts';
import { verifyState, violationKey } from '../verifier/index.ts';

const MOST_VIOLATIONS = 10;

export async function consultVerifier(
  investigation: Investigation,
  limit: number,
): Promise<Accusation | undefined> {
  const inherited = violationsAt(investigation, 0);
  for (const { message } of inherited.slice(0, MOST_VIOLATIONS)) {
    investigation.warnings.add(`The input breaks a rule already: ${message}.`);
  }
  // A pass may copy what was wrong from the start, so no later breach of the same rule is blamed.
  const rules = new Set(inherited.map(({ rule }) => rule));
  const fresh = (step: number, since?: number): Violation[] =>
    violationsAt(investigation, step, since).filter(({ rule }) => !rules.has(rule));
  let lastGood = 0;
  const bounds = await investigation.scan(
    'verifier',
    0,
    wholePassEnds(investigation, limit),
    (step) => {
      if (fresh(step, lastGood).length > 0) return 'bad';
      lastGood = step;
      return 'good';
    },
  );
  if (!bounds) return undefined;
  const violations = fresh(bounds.bad).slice(0, MOST_VIOLATIONS);
  const step = violatingStep(investigation, bounds, violations);
  const summary = `The verifier objects: ${violations[0].message}.`;
  return {
    oracle: 'verifier',
    firstStep: step ?? bounds.good + 1,
    step: step ?? bounds.bad,
    summary,
    violations,
  };
}

/** In position-independent code, the selector leaves a register for the next pass to define. */
function wholePassEnds(investigation: Investigation, limit: number): number[] {
  const definer = investigation.timeline.passes.find(
    ({ name, firstStep, lastStep }) => firstStep <= lastStep && /global.?base.?reg/i.test(name),
  );
  return investigation
    .passEnds(limit)
    .filter(
      (step) =>
        !definer || step >= definer.firstStep || !investigation.stateAt(step).has('machine'),
    );
}

/** `since` is an earlier step that was verified. */
function violationsAt(investigation: Investigation, step: number, since?: number): Violation[] {
  const { module } = investigation.suspect;
  const target = investigation.machine;
  const fn = investigation.stateAt(step);
  const edits = since === undefined ? undefined : investigation.timeline.edits(step, since);
  if (module) return verifyState(fn, { module, target }, edits);
  return fn.has('machine')
    ? verifyState(fn, { module: parseModule({ path: '', text: '' }), target }, edits)
    : [];
}

/**
 * Of a run of unsettled steps, the one that made a violation that remains: the last that touched
 * the offending instruction or the definition of one of its inputs.
 */
function violatingStep(
  investigation: Investigation,
  { good, bad }: Bounds,
  violations: readonly Violation[],
): number | undefined {
  const { timeline } = investigation;
  const fn = investigation.stateAt(bad);
  const { instr: id } = violations.reduce((a, b) => (violationKey(a) <= violationKey(b) ? a : b));
  if (bad === good + 1 || id === undefined || timeline.passAt(good + 1) !== timeline.passAt(bad))
    return undefined;
  const offender = fn.instr(id);
  const inputs = offender.operands.filter(({ isVirtual, isUse }) => isVirtual && isUse);
  const involved = new Set([offender, ...inputs.flatMap(({ virtReg }) => fn.defs(virtReg))]);
  for (const only of fn.has('machine') ? [new Set([offender]), involved] : [involved]) {
    for (let step = bad; step > good; step--) {
      if (timeline.edits(step).some((edit) => 'instr' in edit && only.has(edit.instr))) return step;
    }
  }
  return undefined;
}
