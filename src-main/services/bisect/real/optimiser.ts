/** Runs a command's optimiser again. All the functions of a module ask it the same, so it remembers. */
import { limitFlag } from '../../../../src-core/check/real/narrowing.ts';
import type { Optimiser, Pipeline } from '../../../../src-core/check/real/toolchain.ts';
import type { Module } from '../../../../src-core/ir/module.ts';
import { parseModule } from '../../../../src-core/ir/parser/index.ts';
import { LIST_RUNS, readOptimiserPipeline, type Compiler } from './compiler.ts';

export class RerunOptimiser implements Optimiser {
  private readonly pipelines = new Map<string | undefined, Promise<Pipeline>>();
  private readonly modules = new Map<number, Promise<Module>>();

  constructor(
    private readonly run: (flags: readonly string[]) => ReturnType<Compiler['optimise']>,
  ) {}

  pipeline(name?: string): Promise<Pipeline> {
    const filter = name === undefined ? [] : [`-filter-print-funcs=${name}`];
    const pipeline =
      this.pipelines.get(name) ??
      this.run([LIST_RUNS, '-print-changed=quiet', ...filter]).then(({ messages }) =>
        readOptimiserPipeline(messages),
      );
    this.pipelines.set(name, pipeline);
    return pipeline;
  }

  moduleAt(limit: number): Promise<Module> {
    const module =
      this.modules.get(limit) ??
      this.run([limitFlag(limit)]).then(({ text }) =>
        parseModule({ path: "the optimiser's result", text }),
      );
    this.modules.set(limit, module);
    return module;
  }
}
