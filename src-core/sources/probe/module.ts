/** What the probe says of a module as a whole: its text, functions, passes, stacks and target. */
import type { LlvmStack } from '../../explain/llvm/probe-reasons.ts';
import type { Module } from '../../ir/module.ts';
import { parseModule } from '../../ir/parser/index.ts';
import { shared } from '../../model/shared.ts';
import { InputError } from '../../support/errors.ts';
import { STREAM_VERSION, type ModuleEvent, type RawFrame } from './events.ts';
import { ProbedTarget } from './target.ts';

export interface ProbedPass {
  /** LLVM's id, or its title if it has none. */
  readonly name: string;
  readonly title: string;
}

/** The frames of the probe itself, and those through which every insertion and removal passes. */
const PLUMBING = /^spillway::|^ilist_\w*traits<|^MachineFunction::handle(Insertion|Removal)$/;
const PASS_MANAGER = 'MachineFunctionPass::runOnFunction';

export class ProbedModule {
  /** LLVM's major version. */
  llvm = 0;
  name = '';
  triple = '';
  /** As the first pass got it. */
  text: string | undefined;
  /** The globals and metadata that passes have added, in the numbering of `text`. */
  additions = '';
  /** The names of the functions, by id. */
  readonly functions: string[] = [];
  readonly passes: ProbedPass[] = [];
  readonly stacks: LlvmStack[] = [];
  readonly target = new ProbedTarget();
  /** The ids of the functions that LLVM has finished or set aside, in the order that it first did. */
  readonly left: number[] = [];
  readonly diagnostics: { function: number; isError: boolean; message: string }[] = [];
  crash: { readonly function: number; readonly message: string } | undefined;
  private readonly ids = new Map<string, number>();
  /** For each of `left`, whether it is finished. */
  private readonly endings = new Map<number, boolean>();
  private parsed: Module | null | undefined;

  /** Undefined if Spillway cannot read the text, as may happen with a patched LLVM. */
  get ir(): Module | undefined {
    if (this.parsed === undefined && this.text !== undefined) {
      try {
        this.parsed = parseModule({ path: this.name, text: this.text });
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        this.parsed = null;
      }
    }
    return this.parsed ?? undefined;
  }

  idOf(name: string): number | undefined {
    return this.ids.get(name);
  }

  isFinished(name: string): boolean {
    return this.endings.get(this.idOf(name) ?? 0) === true;
  }

  take(event: ModuleEvent): void {
    switch (event[0]) {
      case 'probe':
        this.llvm = parseInt(event[2]);
        if (event[1] === STREAM_VERSION) return;
        throw new InputError(
          `the probe writes events of version ${event[1]}, not ${STREAM_VERSION}`,
        );
      case 'module':
        [, this.name, this.triple, this.text] = event;
        return;
      case 'additions':
        this.additions = event[1];
        return;
      case 'function':
        this.functions[event[1]] = event[2];
        this.ids.set(event[2], event[1]);
        return;
      case 'pass-name':
        this.passes[event[1]] = { name: event[2] || event[3], title: event[3] };
        return;
      case 'stack':
        this.stacks[event[1]] = readStack(event[2]);
        return;
      case 'set-aside':
      case 'finished':
        if (!this.endings.has(event[1])) this.left.push(event[1]);
        this.endings.set(event[1], event[0] === 'finished');
        return;
      case 'diagnostic':
        this.diagnostics.push({
          function: event[1],
          isError: event[2] !== 0,
          message: event[3].trim(),
        });
        return;
      case 'crash':
        this.crash ??= { function: event[1], message: event[2] };
        return;
      default:
        this.target.take(event);
    }
  }
}

function readStack(raw: readonly RawFrame[]): LlvmStack {
  const named = raw.map(([name, file, line]) => ({
    name: name.replace(/llvm::|\(anonymous namespace\)::/g, ''),
    place: line > 0 && !name.startsWith('spillway::') ? `${file}:${line}` : '',
  }));
  const end = named.findIndex(({ name }) => name === PASS_MANAGER);
  // A hook has the name of the function that it goes on to call.
  const frames = named
    .slice(0, end < 0 ? undefined : end)
    .filter(({ name }, at) => !PLUMBING.test(name) && name !== named[at + 1]?.name);
  const stack = shared(frames.map(({ name }) => name));
  const lines = shared(frames.map(({ place }) => place));
  return lines.some(Boolean) ? { stack, lines } : { stack };
}
