/** What one run of a pass is given. */
import type { DataLayout } from '../../ir/data-layout.ts';
import type { Module } from '../../ir/module.ts';
import type {
  CompileOptions,
  OptimizationLevel,
  OptionValue,
} from '../../model/compile-options.ts';
import type { Func } from '../../model/func.ts';
import { CompileError, required } from '../../support/errors.ts';
import type { Recorder } from '../../timeline/recorder.ts';
import type { Pass, PassContext, Policy } from '../passes/pass.ts';
import type { Target } from '../target/target.ts';
import type { Environment } from './environment.ts';
import type { Extensions } from './extensions.ts';
import type { Warning } from './result.ts';

export interface RunSettings {
  readonly options: CompileOptions;
  readonly extensions?: Extensions;
  readonly record?: boolean;
}

/** The functions are fields, so that a pass may take them out of the context. */
export class RunContext implements PassContext {
  readonly fn: Func;
  readonly module: Module;
  readonly layout: DataLayout;
  readonly level: OptimizationLevel;
  readonly verifies: boolean;
  /** Both stay undefined for the many runs that have nothing to put in them. */
  counts: Map<string, number> | undefined = undefined;
  private optionValues: Map<string, OptionValue> | undefined = undefined;

  constructor(
    private readonly pass: Pass,
    readonly record: Recorder,
    private readonly environment: Environment,
    private readonly settings: RunSettings,
    private readonly warnings: Warning[],
  ) {
    this.fn = record.fn;
    this.module = environment.module;
    this.layout = environment.layout;
    this.level = environment.level;
    this.verifies = settings.options.verify ?? false;
  }

  get target(): Target {
    return this.environment.target ?? this.missingTarget();
  }

  readonly number = (option: string): number => Number(this.option(option));

  readonly flag = (option: string): boolean => Boolean(this.option(option));

  readonly count = (statistic: string, by = 1): void => {
    const counts = (this.counts ??= new Map<string, number>());
    counts.set(statistic, (counts.get(statistic) ?? 0) + by);
  };

  readonly policy = <Choice>({ name, standard }: Policy<Choice>): Choice =>
    (this.settings.extensions?.policies?.get(name) as Choice | undefined) ?? standard;

  readonly warn = (message: string, line = 0): void => {
    this.warnings.push({ message, line });
  };

  private option(name: string): OptionValue {
    const { pass } = this;
    const optionValues = (this.optionValues ??= new Map<string, OptionValue>());
    let value = optionValues.get(name);
    if (value === undefined) {
      value =
        this.settings.options.settings?.[`${pass.name}.${name}`] ??
        required(pass.options?.[name], `option ${name} of ${pass.name}`).default;
      optionValues.set(name, value);
    }
    return value;
  }

  private missingTarget(): never {
    const { request } = this.environment;
    const cause = request ? `there is none for ${request.triple}` : 'name one with --target';
    throw new CompileError(`${this.pass.name} needs a target: ${cause}`);
  }
}
