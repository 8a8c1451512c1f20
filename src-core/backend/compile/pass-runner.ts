/** Runs passes over one function: it alone gives them their context, and verifies their work. */
import {
  allocationBaseline,
  checkAllocation,
  type AllocationBaseline,
} from '../../check/allocation/checker.ts';
import { IncrementalVerifier } from '../../check/verifier/incremental/index.ts';
import { verifyState, violationKey } from '../../check/verifier/index.ts';
import { skipsOf } from '../../model/compile-options.ts';
import type { Func } from '../../model/func.ts';
import type { Violation } from '../../model/violation.ts';
import { CompileError } from '../../support/errors.ts';
import { Recorder } from '../../timeline/recorder.ts';
import { INPUT_STEP } from '../../timeline/step.ts';
import type { Pass } from '../passes/pass.ts';
import type { Environment } from './environment.ts';
import { RunContext, type RunSettings } from './pass-context.ts';
import type { Warning } from './result.ts';
import type { ScheduledPass } from './schedule.ts';

export class VerificationError extends Error {
  override readonly name: string = 'VerificationError';

  constructor(readonly violations: readonly Violation[]) {
    const more = violations.length > 1 ? ` (and ${violations.length - 1} more)` : '';
    super(violations[0].message + more);
  }
}

function refuse(violations: readonly Violation[]): void {
  if (violations.length > 0) throw new VerificationError(violations);
}

export class PassRunner {
  readonly recorder: Recorder;
  readonly warnings: Warning[] = [];
  readonly statistics: Record<string, number> = {};
  private readonly verifier: IncrementalVerifier;
  /** Under `--verify`, the state that the current proof of the allocation starts from. */
  private baseline: AllocationBaseline | undefined;

  constructor(
    readonly fn: Func,
    private readonly environment: Environment,
    private readonly settings: RunSettings,
  ) {
    const { finishFrom, verify } = settings.options;
    const verifier = (this.verifier = new IncrementalVerifier(fn, environment));
    this.recorder = new Recorder(fn, {
      keep: settings.record,
      skipSteps: skipsOf(settings.options).flatMap((skip) =>
        skip.function === fn.name ? skip.step : [],
      ),
      lastOptionalStep: finishFrom?.function === fn.name ? finishFrom.step : undefined,
      onEdit: verify ? (edit): void => verifier.note(edit) : undefined,
      afterStep: verify
        ? ({ unsettled }): void => refuse(unsettled ? [] : verifier.verifyChanges())
        : undefined,
    });
    this.recorder.pass = INPUT_STEP;
  }

  /** Invalid IR is an error. MIR is often loose on purpose, so its violations are warnings. */
  verifyInput(): void {
    if (!this.fn.has('machine')) return this.verify();
    for (const violation of verifyState(this.fn, this.environment)) {
      this.verifier.inherited.add(violationKey(violation));
      this.warnings.push({ message: violation.message, line: this.lineOf(violation) });
    }
  }

  verify(): void {
    refuse(this.verifier.verifyAll());
  }

  lineOf({ instr, block }: Violation): number {
    if (instr !== undefined) return this.fn.instr(instr).line;
    return block === undefined ? 0 : (this.fn.block(block).first?.line ?? 0);
  }

  run({ pass, unless, requested }: ScheduledPass): void {
    const obstacle = this.obstacleTo(pass);
    if (obstacle && requested) throw new CompileError(`${pass.name} cannot run: ${obstacle}`);
    if (obstacle || (unless && this.fn.has(unless))) return;
    if (pass.optional && !requested && this.environment.level === 'O0') return;
    this.recorder.beginPass(pass.name, pass.allocationProof);
    const { target } = this.environment;
    if (this.settings.options.verify && target && pass.allocationProof === 'starts') {
      this.baseline = allocationBaseline(this.fn, target);
    } else if (!pass.allocationProof) this.baseline = undefined;
    const { stepCount } = this.recorder;
    this.execute(pass);
    // Which registers are reserved depends on the whole function, so no one step's check sees that.
    const hasChanged = this.recorder.stepCount > stepCount && this.recorder.settled;
    if (this.settings.options.verify && hasChanged) this.verify();
    if (this.baseline) refuse(checkAllocation(this.baseline, this.fn) ?? []);
  }

  private obstacleTo({ input, needs = [] }: Pass): string | undefined {
    if (this.fn.has('machine') !== (input === 'machine')) {
      return input === 'ir' ? 'it takes IR, not machine code' : 'it takes machine code, not IR';
    }
    for (const property of needs) {
      if (!this.fn.has(property)) return `it needs a function that has the property '${property}'`;
    }
    return undefined;
  }

  /** Keeps the counts of a pass that throws, too. */
  private execute(pass: Pass): void {
    const { recorder, environment, settings, warnings } = this;
    const context = new RunContext(pass, recorder, environment, settings, warnings);
    try {
      pass.run(context);
    } finally {
      for (const [statistic, count] of context.counts ?? []) {
        const key = `${pass.name}.${statistic}`;
        this.statistics[key] = (this.statistics[key] ?? 0) + count;
      }
    }
  }
}
