/**
 * Takes out of a function every type and operation that the target cannot select. Blocks go in
 * reverse post-order, so the legal form of an operand is known when its user is reached; only the
 * inputs of phis have to wait for the end.
 *
 * A value of an illegal type is held as its legal parts, and each operation is rebuilt on those:
 *
 *     %r = xor i64 %a, %b       =>       %r.low = xor i32 %a.low, %b.low
 *                                        %r.high = xor i32 %a.high, %b.high
 */
import { reversePostOrder } from '../../../analysis/graph.ts';
import type { LegaliseReason, LegalityObstacle } from '../../../explain/passes/legalise.ts';
import { functionHeader } from '../../../ir/module.ts';
import { IR } from '../../../ir/opcodes.ts';
import {
  atStart,
  before,
  beforeTerminators,
  type Block,
  type Position,
} from '../../../model/block.ts';
import type { Instr } from '../../../model/instr.ts';
import { use, type Operand } from '../../../model/operand.ts';
import type { VirtReg } from '../../../model/register.ts';
import { VOID, type SequenceType, type Type } from '../../../model/type.ts';
import { CompileError, required } from '../../../support/errors.ts';
import type { Subject } from '../../../timeline/step.ts';
import type { Pass, PassContext } from '../pass.ts';
import type { StepKind } from '../step-kinds.ts';
import { Builder } from './builder.ts';
import { receiveValue, travelsWhole } from './calls.ts';
import { completePhis, openPackedPhis, openPhis, registersOf } from './control.ts';
import { LargeValues } from './large-values.ts';
import { obstacleIn } from './obstacles.ts';
import { buildOperation } from './operations.ts';
import { rewriteCall, rewriteLandingPad, rewriteReturn } from './rewrite-calls.ts';
import { VectorLowerings } from './simd/lowering.ts';
import { isPackable, type Packed } from './simd/packed.ts';
import { involvesVectors } from './simd/selectable.ts';
import { ValueMap } from './value-map.ts';
import { operandOf, type Value } from './values.ts';

export const legalise: Pass = {
  name: 'legalise',
  description: 'Expands wide integers, soft float, vectors and intrinsics into what the target has',
  input: 'ir',
  needs: ['ssa'],
  run: (context) => new Legaliser(context).run(),
};

class Legaliser {
  private readonly builder: Builder;
  private readonly values: ValueMap;
  private readonly large: LargeValues;
  private readonly lowerings: VectorLowerings;
  private readonly openedPhis: { phi: Instr; parts: Value | Packed }[] = [];

  constructor(private readonly context: PassContext) {
    this.builder = new Builder(context);
    this.values = new ValueMap(this.builder);
    this.large = new LargeValues(this.builder, this.values);
    this.lowerings = new VectorLowerings(this.builder, this.values);
  }

  run(): void {
    const { fn, record } = this.context;
    const blocks = reversePostOrder(fn);
    for (const block of blocks) this.dropDebugRecords(block);
    const instrs = blocks.flatMap((block) => block.instrs());
    this.splitParameters();
    for (const instr of instrs) this.visit(instr);
    for (const { phi, parts } of this.openedPhis) this.completePhi(phi, parts);
    const reason: LegaliseReason = { rule: 'all-legal' };
    record.step({ kind: 'end', subjects: [], reason }, (edit) => edit.setProperties(['legal']));
  }

  private step(
    kind: StepKind,
    subject: Subject,
    reason: LegaliseReason,
    position: Position,
    body: () => void,
  ): void {
    this.context.record.step({ kind, subjects: [subject], reason, unsettled: true }, (edit) => {
      this.builder.aim(edit, position);
      body();
    });
  }

  private dropDebugRecords(block: Block): void {
    let first = block.first;
    while (first && first.opcode !== IR.dbg) first = first.next;
    if (!first) return;
    const records = block.instrs().filter(({ opcode }) => opcode === IR.dbg);
    this.step(
      'remove',
      block,
      { rule: 'debug-records-dropped', count: records.length },
      atStart(block),
      () => {
        for (const instr of records) this.builder.edit.remove(instr);
      },
    );
  }

  private splitParameters(): void {
    const { fn, module, target, layout } = this.context;
    const { signature, line } = required(functionHeader(module, fn.name), `header of ${fn.name}`);
    for (const type of [signature.type.result, ...signature.type.parameters])
      this.large.check(type, line);
    const incoming = target.abi.layOut(signature, layout);
    const position = atStart(fn.entry);
    fn.parameters.forEach((parameter, index) => {
      const type = this.typeOf(parameter);
      if (travelsWhole(this.builder, type) || fn.uses(parameter).length === 0) return;
      const { pieces } = incoming.arguments[index];
      this.step(
        'legalise',
        parameter,
        { rule: 'argument-taken-apart', pieces: pieces.length },
        position,
        () => {
          this.values.define(parameter, receiveValue(this.builder, use(parameter), type, pieces));
        },
      );
    });
  }

  private visit(instr: Instr): void {
    try {
      const staysInMemory = this.large.moves(instr);
      const obstacle = staysInMemory ? 'memory-block' : obstacleIn(this.builder, instr);
      if (!obstacle) return;
      if (!staysInMemory) this.checkSizes(instr);
      this.rewrite(instr, obstacle, staysInMemory);
    } catch (error) {
      if (error instanceof CompileError && error.line === 0)
        throw new CompileError(error.message, instr.line);
      throw error;
    }
  }

  private checkSizes({ operands }: Instr): void {
    for (const operand of operands) {
      if (operand.isVirtual || operand.constant) this.large.check(this.context.fn.typeOf(operand));
    }
  }

  private rewrite(instr: Instr, found: LegalityObstacle, staysInMemory: boolean): void {
    const { builder } = this;
    const lowering = staysInMemory ? undefined : this.vectorLowering(instr);
    const obstacle = lowering ? 'vector-registers' : found;
    const reason = {
      rule: 'not-selectable',
      obstacle,
      helpers: [] as string[],
    } satisfies LegaliseReason;
    const kind = obstacle === 'vector' ? 'scalarise' : 'legalise';
    this.context.record.stepWithOutcome(
      { kind, subjects: [instr], reason, unsettled: true },
      (edit) => {
        builder.aim(edit, before(instr));
        builder.helpers = [];
        if (staysInMemory) this.large.move(instr);
        else (lowering ?? ((): void => this.rebuild(instr)))();
        return { found: { helpers: builder.helpers } };
      },
    );
  }

  /** Undefined unless the instruction can be done on vector registers. */
  private vectorLowering(instr: Instr): (() => void) | undefined {
    if (!involvesVectors(this.builder, instr)) return undefined;
    if (instr.opcode === IR.phi) {
      const type = this.context.fn.typeOf(instr.operands[0]);
      return isPackable(this.builder, type) ? (): void => this.openPhi(instr) : undefined;
    }
    const lowering = this.lowerings.find(instr);
    return lowering && ((): void => this.values.replace(instr, lowering()));
  }

  private rebuild(instr: Instr): void {
    const { builder, values } = this;
    const { opcode, result, detail } = instr;
    if (opcode === IR.call || opcode === IR.invoke) return rewriteCall(builder, values, instr);
    if (opcode === IR.landingpad) return rewriteLandingPad(builder, values, instr);
    if (opcode === IR.ret) return rewriteReturn(builder, values, instr);
    if (opcode === IR.phi) return this.openPhi(instr);
    if (opcode === IR.br || opcode === IR.switch || opcode === IR.indirectbr)
      return builder.edit.setOperand(instr, 0, operandOf(values.of(instr.operands[0])));
    const type = result === undefined ? VOID : this.typeOf(result);
    const inputs = instr.inputs.map((input) => values.of(input));
    values.replace(instr, buildOperation(builder, opcode, type, inputs, detail));
  }

  /** The old phi stays until the end, so that its blocks are kept right when any is split. */
  private openPhi(phi: Instr): void {
    const result = required(phi.result, 'result of a phi');
    const type = this.typeOf(result);
    const parts = isPackable(this.builder, type)
      ? openPackedPhis(this.builder, type as SequenceType)
      : openPhis(this.builder, type);
    this.values.define(result, parts);
    this.openedPhis.push({ phi, parts });
  }

  private completePhi(phi: Instr, parts: Value | Packed): void {
    const { builder, values } = this;
    const inputOf = (operand: Operand): Value =>
      'registers' in parts
        ? registersOf(builder, values.packed(operand, parts.lane))
        : values.of(operand);
    this.step('legalise', phi, { rule: 'phi-inputs-split' }, before(phi), () => {
      const byBlock = new Map<Block, Value>();
      const incoming = [];
      for (let index = 1; index < phi.operands.length; index += 2) {
        const block = this.context.fn.block(phi.operands[index + 1].block);
        builder.aim(builder.edit, beforeTerminators(block));
        const value = byBlock.get(block) ?? inputOf(phi.operands[index]);
        byBlock.set(block, value);
        incoming.push({ block, value });
      }
      completePhis(builder, 'registers' in parts ? registersOf(builder, parts) : parts, incoming);
      builder.edit.remove(phi);
    });
  }

  private typeOf(reg: VirtReg): Type {
    return this.context.fn.typeOf(use(reg));
  }
}
