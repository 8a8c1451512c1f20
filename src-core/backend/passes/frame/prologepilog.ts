/**
 * Gives a function its frame. Only after allocation is it known which callee-saved registers are
 * used and how many spill slots there are, so until now stack objects have been frame indexes.
 *
 * The pass surveys the function and has the target plan the frame. Then it gives each object its
 * offset, inserts the prologue and the epilogues, and rewrites each frame index as a register and
 * an offset. The function cannot run while only some of that is done, so only the last step is
 * settled.
 */
import { functionAttribute } from '../../../ir/attributes.ts';
import { functionHeader } from '../../../ir/module.ts';
import type { FrameReason } from '../../../explain/passes/frame.ts';
import { BLOCK_LIVE_INS, FRAME_INFO, FRAME_OBJECTS } from '../../../mir/tables.ts';
import type { Block } from '../../../model/block.ts';
import type { Instr } from '../../../model/instr.ts';
import { Trait } from '../../../model/opcode.ts';
import { physRegName } from '../../../model/register.ts';
import { missing, required } from '../../../support/errors.ts';
import type { Editor } from '../../../timeline/editor.ts';
import type { Subject } from '../../../timeline/step.ts';
import type { FramePlan } from '../../target/frame.ts';
import type { Pass, PassContext } from '../pass.ts';
import type { StepKind } from '../step-kinds.ts';
import { surveyFrame, type FrameSurvey } from './layout.ts';

export const prologepilog: Pass = {
  name: 'prologepilog',
  description: 'Lays out the frame, and inserts the prologue and the epilogues',
  input: 'machine',
  needs: ['no-vregs'],
  run: (context) => new FrameBuilder(context).run(),
};

class FrameBuilder {
  private readonly survey: FrameSurvey;
  private readonly plan: FramePlan;

  constructor(private readonly context: PassContext) {
    this.survey = surveyFrame(context);
    this.plan = context.target.planFrame(context, this.survey);
  }

  run(): void {
    const { fn, record } = this.context;
    const exits = fn.instrs().filter((instr) => instr.is(Trait.Return));
    this.warnOfSize();
    this.placeObjects();
    this.insertPrologue();
    for (const exit of exits) {
      this.step('epilogue', [exit], { rule: 'epilogue-inserted' }, (edit) =>
        this.plan.epilogue(edit, exit),
      );
    }
    for (const block of fn.blocks()) this.lowerBlock(block);
    const reason: FrameReason = { rule: 'frame-complete' };
    record.step({ kind: 'end', subjects: [], reason }, (edit) => edit.setProperties(['framed']));
  }

  private step(
    kind: StepKind,
    subjects: Subject[],
    reason: FrameReason,
    body: (edit: Editor) => void,
  ): void {
    this.context.record.step({ kind, subjects, reason, unsettled: true }, body);
  }

  /** For `-Wframe-larger-than`. */
  private warnOfSize(): void {
    const { fn, module, warn } = this.context;
    const limit = Number(functionAttribute(module, fn.name, 'warn-stack-size')?.value ?? Infinity);
    if (this.plan.stackSize <= limit) return;
    const message = `the stack frame size (${this.plan.stackSize}) exceeds the limit (${limit})`;
    warn(message, functionHeader(module, fn.name)?.line);
  }

  private placeObjects(): void {
    const objects = this.context.fn.table(FRAME_OBJECTS);
    for (const { index, offset: within, references } of this.survey.objects) {
      const offset = this.plan.localsOffset + within;
      const object = required(objects.get(index), `stack object ${index}`);
      this.step(
        'place-object',
        [],
        { rule: 'frame-object-placed', index, offset, references, guardRole: object.guardRole },
        (edit) => edit.set(FRAME_OBJECTS, index, { ...object, offset }),
      );
    }
  }

  private insertPrologue(): void {
    const { fn } = this.context;
    const { stackSize, framePointerReason } = this.plan;
    const { localBytes, hasCalls, maxCallFrameSize } = this.survey;
    const saved = this.plan.saved.map(({ register }) => physRegName(register));
    const reason: FrameReason = {
      rule: 'prologue-inserted',
      stackSize,
      localBytes,
      saved,
      framePointerReason,
      probes: this.plan.probes,
    };
    this.step('prologue', [fn.entry], reason, (edit) => {
      edit.set(FRAME_INFO, 0, {
        ...fn.table(FRAME_INFO).get(0),
        stackSize,
        hasCalls,
        maxCallFrameSize,
      });
      this.describeSavedRegisters(edit);
      this.plan.prologue(edit);
    });
  }

  private describeSavedRegisters(edit: Editor): void {
    const { fn, target } = this.context;
    const liveIns = new Set(fn.table(BLOCK_LIVE_INS).get(fn.entry.id));
    for (const { register, offset } of this.plan.saved) {
      const size = target.registers.bitsOf(register) / 8;
      const savedRegister = physRegName(register);
      edit.append(FRAME_OBJECTS, { kind: 'spill', size, alignment: size, offset, savedRegister });
      liveIns.add(savedRegister);
    }
    if (this.plan.saved.length > 0) edit.set(BLOCK_LIVE_INS, fn.entry.id, [...liveIns]);
  }

  private lowerBlock(block: Block): void {
    for (const instr of block.instrs()) {
      if (instr.is(Trait.CallFrame)) this.lowerCallFrame(instr);
      else {
        for (let at = 0; instr.attached && at < instr.operands.length; at++) {
          if (instr.operands[at].kind === 'frame') this.resolveIndex(instr, at);
        }
      }
    }
  }

  private lowerCallFrame(instr: Instr): void {
    this.step('call-frame', [instr], { rule: 'call-frame-lowered' }, (edit) =>
      this.plan.lowerCallFrame(edit, instr),
    );
  }

  private resolveIndex(instr: Instr, at: number): void {
    if (instr.is(Trait.Meta)) {
      return this.step('remove', [instr], { rule: 'frame-marker-dropped' }, (edit) =>
        edit.remove(instr),
      );
    }
    const index = instr.operands[at].value;
    const offset =
      this.context.fn.table(FRAME_OBJECTS).get(index)?.offset ??
      missing(`offset of stack object ${index}`);
    this.step('frame-index', [instr], { rule: 'frame-index-resolved', index, offset }, (edit) =>
      this.plan.resolve(edit, instr, at, offset),
    );
  }
}
