/**
 * Instruction selection. Users are selected before what they use, so a rule can fold the IR behind
 * its operands, and whatever every user has folded is found dead when its turn comes.
 *
 *     %p = getelementptr i8, ptr %a, i32 8      (dead, since its one user has folded it)
 *     %x = load i32, ptr %p               =>    %x = LDR %a, 8
 */
import { joined } from '../../../support/lists.ts';
import { roleOf } from '../stack-protector/marks.ts';
import { findAttribute, functionAttribute } from '../../../ir/attributes.ts';
import { edgeProbabilities, toNumerators } from '../../../analysis/branch-probability.ts';
import { reversePostOrder } from '../../../analysis/graph.ts';
import type { SelectionReason } from '../../../explain/passes/isel.ts';
import { calleeName, intrinsicName, unsignedConstant } from '../../../ir/instructions.ts';
import { IR } from '../../../ir/opcodes.ts';
import { before, type Block } from '../../../model/block.ts';
import type { Instr } from '../../../model/instr.ts';
import { physRegName } from '../../../model/register.ts';
import { required, unsupported } from '../../../support/errors.ts';
import type { Editor } from '../../../timeline/editor.ts';
import type { Subject } from '../../../timeline/step.ts';
import { hasVectorOperand } from '../../target/vectors.ts';
import { isRemovable } from '../legalise/dead-code.ts';
import type { Pass, PassContext } from '../pass.ts';
import type { StepKind } from '../step-kinds.ts';
import { selectArgument, selectResultAddress } from './arguments.ts';
import { Selection } from './context.ts';
import { selectPhi, SHARED_RULES, type SharedRule } from './shared-rules.ts';

export const isel: Pass = {
  name: 'isel',
  description: 'Selects machine instructions',
  input: 'ir',
  needs: ['ssa', 'legal'],
  run: (context) => new InstructionSelector(context).run(),
};

function forbidMerging(edit: Editor, instrs: readonly Instr[]): void {
  for (const instr of instrs) {
    const { detail } = instr;
    edit.update(instr, { detail: { ...detail, flags: [...(detail.flags ?? []), 'nomerge'] } });
  }
}

interface Rules {
  readonly scalar: readonly SharedRule[];
  readonly vector: readonly SharedRule[] | undefined;
}

function opcodeName({ opcode }: Instr): string {
  return opcode.name;
}

class InstructionSelector {
  private readonly selection: Selection;
  /** By the name of an opcode or an intrinsic. */
  private readonly rules = new Map<string, Rules>();

  constructor(private readonly context: PassContext) {
    this.selection = new Selection(context);
  }

  run(): void {
    const { fn, record } = this.context;
    const blocks = reversePostOrder(fn);
    const instrsByBlock = blocks.map((block) => block.instrs());
    this.step('begin', [], { rule: 'selection-begins' }, (edit) => {
      this.fixProbabilities(edit, blocks);
      edit.setProperties(['machine', 'tracks-liveness'], ['legal']);
    });
    for (const instr of instrsByBlock[0]) this.allocate(instr);
    this.receiveArguments();
    for (const block of blocks) this.selectPhis(block);
    for (const instrs of instrsByBlock.reverse()) {
      for (const instr of instrs.reverse()) if (instr.attached) this.visit(instr);
    }
    const reason: SelectionReason = { rule: 'selection-ends' };
    record.step({ kind: 'end', subjects: [], reason }, () => undefined);
  }

  private step(
    kind: StepKind,
    subjects: Subject[],
    reason: SelectionReason,
    body: (edit: Editor) => void,
  ): void {
    this.context.record.step({ kind, subjects, reason, unsettled: true }, body);
  }

  /** The heuristics read IR, so their verdicts are put on the edges while there still is some. */
  private fixProbabilities(edit: Editor, blocks: readonly Block[]): void {
    const { fn, module } = this.context;
    const branching = blocks.filter(({ successors }) => successors.length > 1);
    const fractions = branching.map((block) => edgeProbabilities(fn, block, module));
    branching.forEach((block, index) => {
      edit.setSuccessors(block, block.successors, toNumerators(fractions[index]));
    });
  }

  /** An `alloca` of a constant size in the entry block is a frame object, and needs no code. */
  private allocate(instr: Instr): void {
    if (instr.opcode !== IR.alloca) return;
    const count = instr.operands.length > 1 ? unsignedConstant(instr.operands[1]) : 1n;
    if (count === undefined) return;
    const { fn, layout } = this.context;
    const value = required(instr.result, 'result of alloca');
    const type = required(instr.detail.elementType, 'allocated type');
    const size = Math.max(1, layout.sizeOf(type) * Number(count));
    const alignment = instr.detail.alignment ?? layout.alignmentOf(type);
    this.step('stack-object', [instr], { rule: 'stack-object', size, alignment }, (edit) => {
      this.selection.aim(edit, before(instr), instr);
      const { name } = fn.register(value);
      const slot = this.selection.frameObject({
        kind: 'local',
        size,
        alignment,
        name,
        alloca: instr.id,
        guardRole: roleOf(instr),
      });
      this.selection.stackSlots.set(value, slot);
      edit.remove(instr);
    });
  }

  private receiveArguments(): void {
    const { selection } = this;
    const { fn, target } = this.context;
    const body = required(
      fn.entry.instrs().find(({ opcode }) => opcode !== IR.part),
      'terminator',
    );
    fn.parameters.forEach((parameter, index) => {
      if (fn.uses(parameter).length === 0) return;
      const places = selection.incoming.arguments[index].pieces
        .slice(0, 8)
        .map(({ register, stackOffset }) =>
          register === undefined ? `[sp + ${stackOffset}]` : `$${physRegName(register)}`,
        );
      this.step('argument', [parameter], { rule: 'argument-received', places }, (edit) => {
        selection.aim(edit, before(body));
        selectArgument(selection, index);
      });
    });
    this.step('begin', [], { rule: 'entry-prepared' }, (edit) => {
      selection.aim(edit, before(body));
      selectResultAddress(selection);
      target.selector.enter(selection);
    });
  }

  private selectPhis(block: Block): void {
    for (const phi of block.phis()) {
      this.select(phi, () => {
        selectPhi(this.selection, phi);
        return 'phi';
      });
    }
  }

  private visit(instr: Instr): void {
    if (isRemovable(instr, this.context.fn)) {
      this.step('remove', [instr], { rule: 'no-users-left' }, (edit) => edit.remove(instr));
    } else if (instr.opcode !== IR.part && instr.opcode !== IR.extractvalue) {
      // Those two are selected with the call whose result they read.
      this.select(instr, () => this.applyRules(instr));
    }
  }

  private select(instr: Instr, apply: () => string): void {
    const { fn, record } = this.context;
    const reason = { rule: 'pattern-matched' as const, pattern: 'none', opcodes: [] as string[] };
    const firstNew = fn.allInstrs.length;
    record.stepWithOutcome(
      { kind: 'select', subjects: [instr], reason, unsettled: true },
      (edit) => {
        this.selection.aim(edit, before(instr), instr);
        const staysApart = this.staysApart(instr);
        const pattern = apply();
        if (staysApart) forbidMerging(edit, fn.allInstrs.slice(firstNew));
        if (instr.attached) edit.remove(instr);
        const made = record.keepsReasons ? fn.allInstrs.slice(firstNew, firstNew + 12) : [];
        return { found: { pattern, opcodes: made.map(opcodeName) } };
      },
    );
  }

  /** Whether its code may not be shared with another instruction's that does the same. */
  private staysApart(instr: Instr): boolean {
    const { module } = this.context;
    if (instr.opcode !== IR.call) return roleOf(instr) === 'guard';
    const stated =
      findAttribute(module, instr.detail.signature?.functionAttributes, 'nomerge') ??
      functionAttribute(module, calleeName(instr) ?? '', 'nomerge');
    return stated !== undefined;
  }

  private rulesFor(instr: Instr, key: string): readonly SharedRule[] {
    let rules = this.rules.get(key);
    if (!rules) {
      const { rules: own, vectorRules } = this.context.target.selector;
      const scalar = joined<SharedRule>(own[key] ?? [], SHARED_RULES[key] ?? []);
      this.rules.set(key, (rules = { scalar, vector: vectorRules?.[key] }));
    }
    return rules.vector && hasVectorOperand(this.context.fn, instr) ? rules.vector : rules.scalar;
  }

  /** Returns the name of the rule that matched. */
  private applyRules(instr: Instr): string {
    const { selection } = this;
    const intrinsic = intrinsicName(instr);
    const key = intrinsic ?? instr.opcode.name;
    for (const rule of this.rulesFor(instr, key)) {
      selection.beginRule();
      if (rule.select(selection, instr) !== false) return rule.name;
    }
    const construct = intrinsic ? `the intrinsic llvm.${intrinsic}` : `this form of '${key}'`;
    throw unsupported(
      `${construct}, on ${this.context.target.triple},`,
      'compile this function with llc',
      instr.line,
    );
  }
}
