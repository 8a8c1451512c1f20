/** Builds one function for the real machine, each variant once. */
import { argumentsOf, calleeOf, intrinsicName, signatureOf } from '../../ir/instructions.ts';
import { functionHeader, type Module } from '../../ir/module.ts';
import { readFunction } from '../../ir/parser/index.ts';
import type { Signature } from '../../model/detail.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';
import { I32 } from '../../model/type.ts';
import { vaListOf } from '../exec/harness.ts';
import type { Program } from '../exec/program.ts';
import { cannotExecute } from '../exec/stop.ts';
import { addressOf } from '../exec/values.ts';
import { vscaleUnit } from '../exec/vector-length.ts';
import { GlueWriter, stubKey } from './glue.ts';
import { isolate } from './isolate.ts';
import { limitFlag } from './narrowing.ts';
import type { Executable } from './remote.ts';
import { separate } from './separation.ts';
import type { Hardware, Toolchain } from './toolchain.ts';

/** Generated inputs must not reach the kernel, so neither may an instruction that is spelled as data. */
const SYSTEM_CALL =
  /\b(syscall|sysenter|int|svc|swi|ecall|scall|scv?)\b|\.(byte|short|hword|word|long|quad|inst|insn|asci|incbin|include|[248]byte)|\.macro/i;
/** The compiler's library has these, by conventions that no stub could follow. */
const FROM_LIBRARY =
  /^(__aeabi_|__gnu_thumb1_|__riscv_(save|restore)_|__aarch64_|_GLOBAL_OFFSET_TABLE_$)/;
/** Releases of LLVM differ in which registers these take, and only a target's semantics know. */
const OF_HALF_FLOATS = /^__.*[hb]f/;
/** A name that begins with this is the symbol as it stands. */
const VERBATIM = '\x01';
const FIRST_WITH_OPAQUE_POINTERS = 15;

export interface Variant extends Pick<Hardware, 'keepsSpareLanes'> {
  readonly rewrite?: (text: string) => string;
}

export class Builds {
  /** The module with only this function in it. */
  readonly text: string;
  private readonly glue: GlueWriter;
  private readonly fn: Func;
  private readonly made = new Map<string, Promise<Executable>>();

  /** `program` gives the addresses. Its module need not be the one that is built. */
  constructor(
    private readonly toolchain: Toolchain,
    private readonly program: Program,
    private readonly module: Module,
    name: string,
    private readonly variant: Variant = {},
  ) {
    const header = functionHeader(module, name);
    if (!header?.defined) cannotExecute('a function that was deleted');
    this.fn = readFunction(module, name);
    const text = isolate(module, header);
    this.text = variant.rewrite?.(text) ?? text;
    const needsFlag = toolchain.llvmVersion < FIRST_WITH_OPAQUE_POINTERS;
    const isTyped = module.typedPointers || (needsFlag && !/(?<![%@.\w])ptr\b/.test(this.text));
    const variadicTypes = vaListOf(program, header.signature)?.types;
    this.glue = new GlueWriter(
      module,
      program.layout,
      { ...header.signature, variadicTypes },
      isTyped,
    );
  }

  /** The same function, rewritten further. */
  varied({ rewrite = (text): string => text, keepsSpareLanes }: Variant): Builds {
    const variant = { keepsSpareLanes, rewrite: (): string => rewrite(this.text) };
    return new Builds(this.toolchain, this.program, this.module, this.fn.name, variant);
  }

  /** What stands in for a step 0 that cannot be interpreted. Some values cannot go from one block to another. */
  reference(): Promise<Executable> {
    return this.separately().catch(() => this.with(limitFlag(0)));
  }

  /** With each instruction selected by itself, and with no optional pass. */
  separately(hasBarriers = true): Promise<Executable> {
    const { keepsSpareLanes } = this.variant;
    const rewrite = (text: string): string => separate(this.module, text, hasBarriers);
    const make = (): Promise<Executable> =>
      this.varied({ rewrite, keepsSpareLanes }).with(limitFlag(0));
    return this.once(`separately ${hasBarriers}`, make);
  }

  with(...flags: string[]): Promise<Executable> {
    return this.once(flags.join(), () => this.build(this.text, flags));
  }

  /** Stopped just after a pass, with its MIR rewritten, and then finished. */
  async restartedAfter(pass: string, rewrite: (mir: string) => string): Promise<Executable> {
    const mir = await this.toolchain.stopAfter(this.text, pass);
    return this.build(rewrite(mir), [`-start-after=${pass}`]);
  }

  private once(key: string, make: () => Promise<Executable>): Promise<Executable> {
    let build = this.made.get(key);
    if (!build) this.made.set(key, (build = make()));
    return build;
  }

  private async build(text: string, flags: readonly string[]): Promise<Executable> {
    const calls = this.ownCalls();
    const object = await this.toolchain.compile(text, flags);
    const ours = object.imports.filter((name) => !FROM_LIBRARY.test(name));
    const addresses = new Map(ours.map((name) => [name, this.addressOf(name)]));
    const helpers = ours.flatMap((name) => this.helperSignature(name) ?? []);
    const stubs = [...new Map([...calls, ...helpers].map((one) => [stubKey(one), one])).values()];
    const glue = this.glue.write(stubs.map(asLibraryCall(helpers)));
    const { layout, module, space } = this.program;
    const { keepsSpareLanes } = this.variant;
    const hardware = { vectorBits: layout.vscale * vscaleUnit(module), keepsSpareLanes };
    // The code goes just above the symbols, within reach of the shortest call.
    const channel = await object.link(glue, addresses, space.symbolsEnd, hardware);
    return { stubs, channel, callsIndirectly: this.fn.instrs().some(isIndirectCall) };
  }

  /** The signature of each call, and of its callee, which may lack some of the call's attributes. */
  private ownCalls(): Signature[] {
    const calls = this.fn.instrs().filter((one) => one.is(Trait.Call) && !intrinsicName(one));
    return calls.flatMap((call) => {
      const callee = calleeOf(call).constant;
      if (callee?.kind === 'asm') {
        if (SYSTEM_CALL.test(callee.template))
          cannotExecute('inline assembly that may call the system');
        return [];
      }
      if (argumentsOf(call).some(({ kind }) => kind === 'text')) return [];
      const declared =
        callee?.kind === 'global' && functionHeader(this.program.module, callee.name);
      return declared && !declared.signature.type.variadic
        ? [signatureOf(call), declared.signature]
        : signatureOf(call);
    });
  }

  private addressOf(symbol: string): number {
    const { program } = this;
    const name = this.module.globals.has(VERBATIM + symbol) ? VERBATIM + symbol : symbol;
    if (this.module.globals.get(name)?.kind === 'variable' && !program.module.globals.has(name))
      cannotExecute(`a use of @${name}, which the input lacks,`);
    const isAlias = program.module.globals.get(name)?.kind === 'alias';
    const pointer = isAlias
      ? program.symbol(name, { leavesOpen: false })
      : program.space.symbol(name);
    const address = Number(addressOf(pointer ?? 0n));
    return Number.isSafeInteger(address)
      ? address
      : cannotExecute(`the tagged address of @${name}`);
  }

  private helperSignature(name: string): Signature | undefined {
    const { helper } = this.program.callees.at(this.addressOf(name));
    return OF_HALF_FLOATS.test(name) && !this.program.target ? undefined : helper?.signature;
  }
}

function isIndirectCall(instr: Instr): boolean {
  return instr.is(Trait.Call) && !['global', 'asm'].includes(calleeOf(instr).constant?.kind ?? '');
}

/** Some 64-bit targets rely on a helper's `int` coming back sign-extended. */
function asLibraryCall(helpers: readonly Signature[]): (signature: Signature) => Signature {
  const resultAttributes = [{ name: 'signext', text: 'signext' }];
  return (signature) =>
    helpers.includes(signature) && signature.type.result === I32
      ? { ...signature, resultAttributes }
      : signature;
}
