/**
 * Readies exception handling for selection. The unwinder enters a landing pad with the exception and
 * a selector, which is the id of the type that matched. So each type gets its id here, the queries
 * for ids become constants, and each pad's clauses are kept for the tables that the unwinder reads.
 *
 *     %id = call i32 @llvm.eh.typeid.for(ptr @_ZTIi)    =>    1
 *     resume { ptr, i32 } %caught                       =>    call void @_Unwind_Resume(ptr %exception)
 */
import type { ExceptionReason } from '../../../explain/passes/exceptions.ts';
import { replaceIncomingEdges } from '../../../ir/control-flow.ts';
import { argumentsOf, calleeName, calleeOf, intrinsicName } from '../../../ir/instructions.ts';
import { functionHeader, globalNamedBy } from '../../../ir/module.ts';
import { IR } from '../../../ir/opcodes.ts';
import { EXCEPTION_TYPES, LANDING_PADS, type PadClause } from '../../../mir/exception-tables.ts';
import { atEnd, before } from '../../../model/block.ts';
import { intConstant, type Constant } from '../../../model/constant.ts';
import { plainSignature, type Signature } from '../../../model/detail.ts';
import type { Instr } from '../../../model/instr.ts';
import { blockOperand, constantOperand, def, use, type Operand } from '../../../model/operand.ts';
import { I32, PTR, VOID } from '../../../model/type.ts';
import { required, unsupported } from '../../../support/errors.ts';
import type { Editor } from '../../../timeline/editor.ts';
import type { Pass, PassContext } from '../pass.ts';
import type { StepKind } from '../step-kinds.ts';

const FUNCLET_OPCODES = new Set([IR.catchswitch, IR.catchpad, IR.cleanuppad]);
const WAY_ROUND = 'compile this function with llc';

export const ehPrepare: Pass = {
  name: 'dwarf-eh-prepare',
  description: "Numbers the types that landing pads catch, and turns 'resume' into a call",
  input: 'ir',
  needs: ['ssa'],
  run(context) {
    const { fn, module } = context;
    const personality = globalNamedBy(functionHeader(module, fn.name)?.personality);
    const preparer = new Preparer(context, personality);
    for (const instr of fn.instrs()) preparer.visit(instr);
  },
};

class Preparer {
  private readonly ids = new Map<string | undefined, number>();

  constructor(
    private readonly context: PassContext,
    private readonly personality: string | undefined,
  ) {}

  visit(instr: Instr): void {
    const { opcode, line } = instr;
    if (opcode === IR.invoke) this.prepareInvoke(instr);
    else if (opcode === IR.landingpad) this.describePad(instr);
    else if (opcode === IR.resume) this.lowerResume(instr);
    else if (intrinsicName(instr) === 'eh.typeid.for') this.answerQuery(instr);
    else if (FUNCLET_OPCODES.has(opcode))
      throw unsupported(`Windows exception handling ('${opcode.name}')`, WAY_ROUND, line);
  }

  private step(
    kind: StepKind,
    subject: Instr,
    reason: ExceptionReason,
    body: (edit: Editor) => void,
  ): void {
    this.context.record.step({ kind, subjects: [subject], reason }, body);
  }

  /** The result exists only on the normal edge, so code that takes it apart needs a block there. */
  private prepareInvoke(invoke: Instr): void {
    const { fn } = this.context;
    const { block, operands, result, line } = invoke;
    if (calleeOf(invoke).constant?.kind === 'asm')
      throw unsupported('inline assembly that may unwind', WAY_ROUND, line);
    if (calleeName(invoke)?.startsWith('llvm.'))
      throw unsupported(`an invoke of ${calleeName(invoke)}`, WAY_ROUND, line);
    const index = operands.length - 2;
    const normal = fn.block(operands[index].block);
    if (result === undefined || fn.uses(result).length === 0) return;
    if (normal.predecessors.length === 1 && normal.phis().length === 0) return;
    this.step('split-edge', invoke, { rule: 'invoke-result-needs-block' }, (edit) => {
      const middle = edit.addBlock({ origins: [block.id] }, block.next);
      edit.insert(atEnd(middle), { opcode: IR.br, operands: [blockOperand(normal.id)] });
      edit.setOperand(invoke, index, blockOperand(middle.id));
      replaceIncomingEdges(edit, normal, block, [middle]);
    });
  }

  private describePad(pad: Instr): void {
    const { personality } = this;
    if (personality === undefined || personality.endsWith('_sj0')) {
      const name = personality === undefined ? 'that is no function' : `@${personality}`;
      throw unsupported(`a landing pad with the personality ${name}`, WAY_ROUND, pad.line);
    }
    const handlers = pad.detail.handlers ?? [];
    const cleansUp = pad.hasFlag('cleanup');
    const reason: ExceptionReason = { rule: 'landing-pad-described', handlers, cleansUp };
    this.step('landing-pad', pad, reason, (edit) => {
      const clauses = pad.inputs.map(({ constant }, index): PadClause => {
        if (handlers[index] === 'catch') return { kind: 'catch', type: this.idOf(edit, constant) };
        return { kind: 'filter', types: listed(constant).map((one) => this.idOf(edit, one)) };
      });
      edit.set(LANDING_PADS, pad.block.id, { clauses, cleansUp });
    });
  }

  private answerQuery(query: Instr): void {
    const [{ constant }] = argumentsOf(query);
    const typeInfo = globalNamedBy(constant);
    const id = this.ids.get(typeInfo) ?? this.ids.size + 1;
    this.step('fold', query, { rule: 'exception-type-numbered', typeInfo, id }, (edit) => {
      const answer = constantOperand(intConstant(I32, BigInt(this.idOf(edit, constant))));
      edit.replaceUses(required(query.result, 'result of a query'), answer);
      edit.remove(query);
    });
  }

  /** A null pointer, which names no global, stands for any type. */
  private idOf(edit: Editor, constant: Constant | undefined): number {
    const typeInfo = globalNamedBy(constant);
    const id = this.ids.get(typeInfo) ?? edit.append(EXCEPTION_TYPES, { typeInfo }) + 1;
    this.ids.set(typeInfo, id);
    return id;
  }

  private lowerResume(resume: Instr): void {
    const { name, takesException } = this.context.target.unwinding.resumer(this.personality);
    this.step('lower', resume, { rule: 'resume-calls-runtime', helper: name }, (edit) => {
      const args = takesException ? [exceptionOf(edit, resume)] : [];
      const signature: Signature = {
        ...plainSignature(VOID, takesException ? [PTR] : []),
        functionAttributes: [{ name: 'noreturn', text: 'noreturn' }],
      };
      const callee = constantOperand({ kind: 'global', type: PTR, name });
      const call = { opcode: IR.call, operands: [callee, ...args], detail: { signature } };
      edit.insert(before(resume), call);
      edit.replace(resume, { opcode: IR.unreachable, operands: [] });
    });
  }
}

function listed(filter: Constant | undefined): readonly (Constant | undefined)[] {
  if (filter?.kind === 'aggregate') return filter.elements;
  return Array.from({ length: filter?.type.kind === 'array' ? filter.type.count : 0 });
}

function exceptionOf(edit: Editor, resume: Instr): Operand {
  const [caught] = resume.operands;
  const type = edit.fn.typeOf(caught);
  if (type.kind !== 'struct')
    throw unsupported(`resuming a value of type ${type.text}`, WAY_ROUND, resume.line);
  const exception = edit.createRegister({ type: type.members[0] });
  edit.insert(before(resume), {
    opcode: IR.extractvalue,
    operands: [def(exception), caught],
    detail: { indexes: [0] },
  });
  return use(exception);
}
