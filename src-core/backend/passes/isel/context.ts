/** The selector's view of IR values: what registers hold them, and what may be folded. */
import type { DataLayout } from '../../../ir/data-layout.ts';
import { linkValue } from '../../../ir/fold.ts';
import { argumentsOf, calleeName, unsignedConstant } from '../../../ir/instructions.ts';
import { functionHeader, type Module } from '../../../ir/module.ts';
import { IR } from '../../../ir/opcodes.ts';
import type { CallLayout } from '../../../isa/abi.ts';
import { buildCopy } from '../../../mir/build.ts';
import { GENERIC } from '../../../mir/opcodes.ts';
import * as tables from '../../../mir/tables.ts';
import { atStart, type BlockId } from '../../../model/block.ts';
import type { OptimizationLevel } from '../../../model/compile-options.ts';
import { intConstant, type Constant } from '../../../model/constant.ts';
import type { InstrDetail, Signature } from '../../../model/detail.ts';
import type { Instr } from '../../../model/instr.ts';
import { Trait } from '../../../model/opcode.ts';
import * as operands from '../../../model/operand.ts';
import type { Operand } from '../../../model/operand.ts';
import { physRegName, type PhysReg, type VirtReg } from '../../../model/register.ts';
import { I32, I64, PTR, type IntType, type Type } from '../../../model/type.ts';
import { missing, required } from '../../../support/errors.ts';
import type { Address, SaveArea, SelectionContext } from '../../target/selection.ts';
import type { PassContext } from '../pass.ts';
import { decomposeAddress, describeAccess } from './addresses.ts';
import { MachineEmitter } from './emitter.ts';
import { isNarrow, KnownExtensions, type Extension } from './extensions.ts';

/** How far apart a load and the user that absorbs it may be. */
const LOAD_FOLD_DISTANCE = 16;

export class Selection extends MachineEmitter implements SelectionContext {
  readonly module: Module;
  readonly layout: DataLayout;
  readonly level: OptimizationLevel;
  readonly signature: Signature;
  readonly incoming: CallLayout;
  /** By the value of a fixed `alloca`. */
  readonly stackSlots = new Map<number, Operand>();
  /** Where to leave a result that is returned in memory. */
  resultAddress: VirtReg | undefined;
  readonly saveAreas: SaveArea[] = [];
  /** A `musttail` call puts its stack arguments where the function's own came. */
  readonly overwritesArguments: boolean;
  private readonly callCounts = new Map<BlockId, Map<string | undefined, number>>();
  private readonly extensions: KnownExtensions;
  private readonly poolIndexes = new Map<string, number>();

  constructor({ fn, module, layout, level, target }: PassContext) {
    super(fn, target);
    this.module = module;
    this.layout = layout;
    this.level = level;
    this.signature = required(functionHeader(module, fn.name), `header of ${fn.name}`).signature;
    this.incoming = target.abi.layOut(this.signature, layout);
    this.overwritesArguments =
      this.incoming.stackBytes > 0 && fn.instrs().some((instr) => instr.hasFlag('musttail'));
    this.extensions = new KnownExtensions(fn, module, target.abi.trustsExtension);
  }

  private get current(): Instr {
    return this.sources[0];
  }

  /** Forgets what a rule that did not match has looked at. */
  beginRule(): void {
    while (this.sources.length > 1) this.sources.pop();
  }

  bitsOf(value: Operand): number {
    return this.layout.bitsOf(this.typeOf(value));
  }

  result(instr: Instr): VirtReg {
    const reg = instr.result ?? missing(`result of ${instr.opcode.name}`);
    this.classOf(reg);
    return reg;
  }

  pairResult(instr: Instr): readonly [VirtReg, VirtReg] {
    const className = this.target.selector.classFor(this.layout.indexType);
    const words: (VirtReg | undefined)[] = [undefined, undefined];
    for (const reader of [...this.fn.uses(required(instr.result, 'pair'))]) {
      const [index] = required(reader.detail.indexes, 'index of extractvalue');
      words[index] = this.result(reader);
      this.edit.remove(reader);
    }
    return [words[0] ?? this.newRegister(className), words[1] ?? this.newRegister(className)];
  }

  use(value: Operand): VirtReg {
    const slot = this.stackSlotOf(value);
    if (value.isVirtual && !slot) {
      this.classOf(value.virtReg);
      return value.virtReg;
    }
    const type = this.typeOf(value);
    const reg = this.newRegister(this.target.selector.classFor(type));
    const { constant } = value;
    if (constant) this.materialize(reg, constant);
    else this.target.selector.materialize(this, reg, slot ?? value, type);
    return reg;
  }

  useExtended(value: Operand, extension: Extension): VirtReg {
    if (this.isExtended(value, extension)) return this.use(value);
    const type = this.typeOf(value) as IntType;
    const constant = value.constant && linkValue(value.constant, this.layout);
    if (constant && !constant.symbol) {
      return this.use(
        operands.constantOperand(intConstant(containerOf(type.bits), constant.offset)),
      );
    }
    const from = this.use(value);
    const to = this.newRegister(this.target.selector.classFor(type));
    this.target.selector.extend(this, to, from, type.bits, extension === 'sign');
    return to;
  }

  isExtended(value: Operand, extension: Extension): boolean {
    // A register that selection made, as for a constant, has no type and promises nothing.
    if (value.isVirtual && this.fn.register(value.virtReg).type === undefined) return false;
    return !isNarrow(this.typeOf(value)) || this.extensions.has(value, extension);
  }

  producer(value: Operand): Instr | undefined {
    const instr = value.isVirtual ? this.fn.definition(value.virtReg) : undefined;
    return instr?.opcode.dialect === 'ir' ? instr : undefined;
  }

  foldable(value: Operand): Instr | undefined {
    const instr = this.producer(value);
    if (instr?.block !== this.current.block || this.fn.uses(value.virtReg).length > 1)
      return undefined;
    if (instr.opcode === IR.load && !this.mayMoveLoad(instr)) return undefined;
    this.noteSource(instr);
    return instr;
  }

  address(pointer: Operand, withIndex = false): Address {
    const address = decomposeAddress(
      pointer,
      this.layout,
      (value) => this.producer(value),
      // From another block, the index and the base would both stay live in place of their sum.
      (gep) => withIndex && gep.block === this.current.block,
    );
    const slot = this.stackSlotOf(address.base);
    return slot ? { ...address, base: slot } : address;
  }

  callsInBlock(call: Instr): number {
    let counts = this.callCounts.get(call.block.id);
    if (!counts) {
      // A block's last call is selected first, so all of its calls are still IR.
      this.callCounts.set(call.block.id, (counts = new Map<string | undefined, number>()));
      const callees = call.block
        .instrs()
        .filter(({ opcode }) => opcode === IR.call)
        .map(calleeName);
      for (const name of callees) counts.set(name, (counts.get(name) ?? 0) + 1);
    }
    return counts.get(calleeName(call)) ?? 0;
  }

  accessDetail(instr: Instr): InstrDetail {
    const isCall = instr.opcode === IR.call;
    const pointer = isCall ? argumentsOf(instr)[0] : instr.operands[1];
    const type = this.typeOf(isCall ? argumentsOf(instr)[1] : instr.operands[0]);
    const alignment = instr.detail.alignment ?? this.layout.alignmentOf(type);
    const bytes = this.layout.storeSizeOf(type);
    return { memory: [describeAccess(instr, bytes, alignment, this.address(pointer))] };
  }

  forward(instr: Instr, reg: VirtReg): void {
    const result = instr.result ?? missing(`result of ${instr.opcode.name}`);
    if (this.constrain(operands.use(reg), this.fn.register(result).className)) {
      this.edit.replaceUses(result, operands.use(reg));
    } else {
      this.copy(result, reg);
    }
  }

  liveIn(reg: PhysReg, className: string): VirtReg {
    const known = this.fn.table(tables.FUNCTION_LIVE_INS).get(0) ?? [];
    const copied = known.find(({ register }) => register === physRegName(reg))?.virtReg;
    if (copied !== undefined) return copied;
    const virtReg = this.newRegister(className);
    this.edit.insert(atStart(this.fn.entry), buildCopy(virtReg, reg));
    this.markLiveIn(reg, virtReg);
    return virtReg;
  }

  markLiveIn(reg: PhysReg, virtReg?: VirtReg): void {
    const register = physRegName(reg);
    const entry = this.fn.entry.id;
    const ofBlock = this.fn.table(tables.BLOCK_LIVE_INS).get(entry) ?? [];
    if (ofBlock.includes(register)) return;
    const ofFunction = this.fn.table(tables.FUNCTION_LIVE_INS).get(0) ?? [];
    this.edit.set(tables.FUNCTION_LIVE_INS, 0, [...ofFunction, { register, virtReg }]);
    this.edit.set(tables.BLOCK_LIVE_INS, entry, [...ofBlock, register]);
  }

  poolEntry(constant: Constant, alignment: number): Operand {
    const spelled = JSON.stringify(constant, (key, item: unknown) => {
      if (key === 'type' || key === 'elementType') return (item as Type | undefined)?.text;
      return typeof item === 'bigint' ? item.toString() : item;
    });
    const key = `${alignment} ${spelled}`;
    const index =
      this.poolIndexes.get(key) ?? this.edit.append(tables.CONSTANT_POOL, { constant, alignment });
    this.poolIndexes.set(key, index);
    return operands.poolOperand(index);
  }

  jumpTable({ operands: [, fallback, ...cases] }: Instr): Operand {
    const blocks: BlockId[] = [];
    for (let index = 0; index < cases.length; index += 2) {
      const entry = Number(unsignedConstant(cases[index]));
      while (blocks.length < entry) blocks.push(fallback.block);
      blocks[entry] = cases[index + 1].block;
    }
    return operands.jumpTableOperand(this.edit.append(tables.JUMP_TABLES, blocks));
  }

  frameObject(object: tables.FrameObject): Operand {
    return operands.frameOperand(this.edit.append(tables.FRAME_OBJECTS, object));
  }

  updateFrameInfo(change: tables.FrameInfo): void {
    const known = this.fn.table(tables.FRAME_INFO).get(0) ?? {};
    const keys = Object.keys(change) as (keyof tables.FrameInfo)[];
    const changes = keys.some((key) => known[key] !== change[key]);
    if (changes) this.edit.set(tables.FRAME_INFO, 0, { ...known, ...change });
  }

  private typeOf(value: Operand): Type {
    return value.isVirtual || value.kind === 'constant' ? this.fn.typeOf(value) : PTR;
  }

  private stackSlotOf(value: Operand): Operand | undefined {
    return value.isVirtual && this.stackSlots.size > 0
      ? this.stackSlots.get(value.value)
      : undefined;
  }

  private materialize(to: VirtReg, constant: Constant): void {
    const { selector } = this.target;
    const { type, kind } = constant;
    // A narrow undef is built as zero, because its upper bits count as known.
    if ((kind === 'undef' || kind === 'poison') && !isNarrow(type)) {
      this.emit(GENERIC.IMPLICIT_DEF, [to]);
      return;
    }
    if (type.kind === 'vector')
      return selector.materialize(this, to, operands.constantOperand(constant), type);
    const { symbol, offset } =
      linkValue(constant, this.layout) ?? missing(`value of a ${kind} constant`);
    if (symbol?.kind === 'global') {
      selector.materialize(this, to, operands.globalOperand(symbol.name, Number(offset)), PTR);
    } else if (symbol) {
      selector.materialize(this, to, operands.constantOperand(symbol), PTR);
    } else {
      const bits = this.layout.bitsOf(type);
      const value = BigInt.asUintN(bits, offset);
      const plain: Constant =
        type.kind === 'float'
          ? { kind: 'float', type, bits: value }
          : intConstant(containerOf(bits), value);
      selector.materialize(this, to, operands.constantOperand(plain), plain.type);
    }
  }

  private noteSource(instr: Instr): void {
    if (!this.sources.includes(instr)) this.sources.push(instr);
  }

  private mayMoveLoad(load: Instr): boolean {
    if (load.hasFlag('volatile') || load.detail.ordering !== undefined) return false;
    let between = load.next;
    for (let distance = 0; between && distance < LOAD_FOLD_DISTANCE; distance++) {
      if (between === this.current) return true;
      if (between.is(Trait.MayStore | Trait.SideEffects) || between.detail.ordering) return false;
      between = between.next;
    }
    return false;
  }
}

/** The integer type of the register that holds this many bits. */
export function containerOf(bits: number): IntType {
  return bits <= 32 ? I32 : I64;
}
