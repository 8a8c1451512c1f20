/** What all executions of a module's functions share: addresses, constants and what callees do. */
import { Conventions } from './machine/conventions.ts';
import { DataLayout } from '../../ir/data-layout.ts';
import { isReplaceable, type Module } from '../../ir/module.ts';
import type { Semantics } from '../../isa/semantics.ts';
import type { Constant } from '../../model/constant.ts';
import type { Func } from '../../model/func.ts';
import {
  AddressSpace,
  STACK_GUARD,
  STACK_PROTECTOR_SYMBOLS,
  type WholeModule,
} from './address-space.ts';
import { Callees } from './callees.ts';
import { openValue, operationFor } from './ir/operations.ts';
import { Labels } from './labels.ts';
import { cannotExecute } from './stop.ts';
import {
  buildValue,
  Codec,
  type Cell,
  type MemoryObject,
  type Scalar,
  type Value,
} from './values.ts';
import { USUAL_VECTOR_BITS, vscaleUnit } from './vector-length.ts';
import { checkGlobal } from './vocabulary/check.ts';
import { AliasRules } from './world/alias-rules.ts';
import { PromiseReader } from './world/promises.ts';

/** Where a constant is used. */
export interface ConstantUse {
  /** For block addresses. */
  readonly fn?: Func;
  readonly leavesOpen: boolean;
}

interface ProgramOptions {
  readonly vectorBits?: number;
  readonly release?: number;
  readonly whole?: WholeModule;
}

/** Names that are reserved for the implementation, and the profiler's hook. */
const INSTRUMENTATION = /^__|mcount$/;

export class Program {
  readonly layout: DataLayout;
  readonly codec: Codec;
  readonly space: AddressSpace;
  readonly callees: Callees;
  readonly labels: Labels;
  readonly conventions: Conventions | undefined;
  readonly promises: PromiseReader;
  readonly aliasRules: AliasRules;
  readonly whole: WholeModule | undefined;
  private readonly initializers = new Map<MemoryObject, readonly Cell[] | undefined>();

  /**
   * `foreign` states come from another compiler, which may have added functions and globals that the
   * module lacks.
   */
  constructor(
    readonly module: Module,
    readonly target: Semantics | undefined,
    readonly foreign: boolean = false,
    { vectorBits = USUAL_VECTOR_BITS, release, whole }: ProgramOptions = {},
  ) {
    // Our compiler lays data out for the target that it is given, as llc does before its first dump.
    const layouts = [module.dataLayout, target?.dataLayout];
    const text = (foreign ? layouts : layouts.reverse()).find((one) => one !== undefined);
    this.layout = new DataLayout(text ?? '', module.namedTypes, vectorBits / vscaleUnit(module));
    this.whole = whole;
    this.codec = new Codec(this.layout);
    this.space = new AddressSpace(module, this.layout, whole);
    this.callees = new Callees(module, this.layout, this.space, target?.helpers, whole);
    this.conventions = target && new Conventions(target, this.layout);
    this.labels = new Labels(module, foreign);
    this.promises = new PromiseReader(module, release);
    this.aliasRules = new AliasRules(module);
  }

  /** The address of a symbol that is called, or whose address is taken. */
  symbol(name: string, use: ConstantUse): Scalar {
    const global = this.module.globals.get(name);
    if (global?.kind === 'alias') return this.evaluate(global.aliasee, use) as Scalar;
    if (global) checkGlobal(global);
    // Machine code finds such a variable from the thread pointer, by an offset that a linker fills in.
    if (global?.threadLocal && use.fn?.has('machine') && !this.target?.findsThreadLocals)
      cannotExecute(`the thread-local @${name}`);
    const pointer = this.space.symbol(name);
    const isKnown = global !== undefined || STACK_PROTECTOR_SYMBOLS.includes(name);
    if (!isKnown && (this.foreign || name.startsWith('__'))) {
      const { helper, resuming } = this.callees.at(pointer.object.address);
      if (!helper && !resuming) cannotExecute(`a use of @${name}, which the module lacks,`);
    }
    return pointer;
  }

  /** Where the value is that a stack protector saves and compares. */
  get stackGuard(): Scalar {
    return this.space.symbol(STACK_GUARD);
  }

  /** Whether an address is that of something which instrumentation, and no programmer, may have added. */
  isInstrumentation(address: number): boolean {
    const name = this.space.symbolAt(address)?.name ?? '';
    return this.foreign && INSTRUMENTATION.test(name) && !STACK_PROTECTOR_SYMBOLS.includes(name);
  }

  evaluate(constant: Constant, use: ConstantUse): Value {
    const { codec, layout } = this;
    switch (constant.kind) {
      case 'int':
        return constant.value;
      case 'float':
        return constant.bits;
      case 'null':
      case 'zero':
      case 'none':
        return buildValue(layout, constant.type, () => 0n);
      case 'undef':
      case 'poison':
        return openValue({ codec, leavesOpen: use.leavesOpen }, constant.type);
      case 'global':
        return this.symbol(constant.name, use);
      case 'aggregate':
        return constant.elements.map((element) => this.evaluate(element, use));
      case 'splat':
        return buildValue(
          layout,
          constant.type,
          () => this.evaluate(constant.element, use) as Scalar,
        );
      case 'bytes':
        return Array.from(constant.bytes, (character) => BigInt(character.charCodeAt(0)));
      case 'block-address':
        return this.labels.addressOf(constant.function, constant.block, use.fn);
      case 'expression': {
        const { opcode: name, type: result, operands } = constant;
        const inputs = operands.map(({ type }) => type);
        const form = { name, result, inputs, detail: constant, codec, leavesOpen: use.leavesOpen };
        return operationFor(form)(operands.map((operand) => this.evaluate(operand, use)));
      }
      case 'asm':
        return cannotExecute('the address of inline assembly');
    }
  }

  /** The bytes that a global has on entry, if the module fixes them. */
  contentsOf(object: MemoryObject, fn: Func): readonly Cell[] | undefined {
    const isFixed = object.constant || object.isHidden || this.whole?.isProgram;
    return isFixed ? this.initialContents(object, fn) : undefined;
  }

  /** The bytes that a global has when the program starts. */
  initialContents(object: MemoryObject, fn: Func): readonly Cell[] | undefined {
    if (!this.initializers.has(object)) this.initializers.set(object, this.initializer(object, fn));
    return this.initializers.get(object);
  }

  private initializer({ name, size }: MemoryObject, fn: Func): Cell[] | undefined {
    const global = this.module.globals.get(name);
    if (name === STACK_GUARD) return undefined;
    if (!global) cannotExecute(`an access to @${name}, which the module lacks,`);
    if (global.kind !== 'variable' || (isReplaceable(global) && !this.whole?.isProgram))
      return undefined;
    const constant = global.initializer();
    if (!constant) return undefined;
    if (constant.kind === 'zero') return new Array<Cell>(size).fill(0);
    return this.codec.encode(this.evaluate(constant, { fn, leavesOpen: true }), constant.type);
  }
}
