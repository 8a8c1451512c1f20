/** A load or store at a constant offset from a register, and the neighbourhood that it is in. */
import type { Obstacle } from '../../../explain/targets/aarch64-load-store.ts';
import { accessForms, type AccessForm } from '../../../isa/aarch64/rows/access-forms.ts';
import type { InstrDetail, MemoryOperand } from '../../../model/detail.ts';
import type { Instr } from '../../../model/instr.ts';
import { Trait } from '../../../model/opcode.ts';
import { RegFlag, type Operand } from '../../../model/operand.ts';
import { physRegName, type PhysReg } from '../../../model/register.ts';
import type { Editor } from '../../../timeline/editor.ts';
import { names, reads, writes } from '../liveness.ts';

export interface Access {
  readonly instr: Instr;
  readonly form: AccessForm;
  readonly base: PhysReg;
  /** In bytes, from the base as the instruction leaves it. */
  readonly offset: number;
  readonly bytes: number;
  /** The first register transferred. */
  readonly data: Operand;
}

export function accessOf(instr: Instr): Access | undefined {
  const form = instr.is(Trait.MayLoad | Trait.MayStore)
    ? accessForms().get(instr.opcode.name)
    : undefined;
  if (!form) return undefined;
  const base = instr.operands[form.base];
  const amount = instr.operands[form.base + 1];
  if (!base.isPhysical || amount.kind !== 'imm') return undefined;
  const stated = amount.value * form.scale;
  const offset = form.mode === 'pre' ? 0 : form.mode === 'post' ? -stated : stated;
  const bytes = form.transfer.bytes * (form.paired ? 2 : 1);
  return { instr, form, base: base.physReg, offset, bytes, data: instr.operands[form.data] };
}

export function writesBack({ form }: Access): boolean {
  return form.mode === 'pre' || form.mode === 'post';
}

export function implicitOperands({ opcode, operands }: Instr): Operand[] {
  return operands.slice(opcode.operands.length);
}

/** The next instruction in a direction, debug instructions apart. */
export function neighbour(instr: Instr, direction: 'next' | 'previous'): Instr | undefined {
  let at = instr[direction];
  while (at?.is(Trait.Debug)) at = at[direction];
  return at;
}

/** The nearest instruction that `wanted` accepts, within `limit` real ones and short of any call. */
export function findNear(
  from: Instr,
  direction: 'next' | 'previous',
  limit: number,
  wanted: (instr: Instr) => boolean,
): Instr | undefined {
  for (let at = from[direction], left = limit; at && left > 0; at = at[direction]) {
    if (at.is(Trait.Debug)) continue;
    if (at.is(Trait.Call)) return undefined;
    if (wanted(at)) return at;
    if (!at.is(Trait.Meta)) left--;
  }
  return undefined;
}

export function between(first: Instr, last: Instr): Instr[] {
  const instrs: Instr[] = [];
  for (let at = neighbour(first, 'next'); at && at !== last; at = neighbour(at, 'next'))
    instrs.push(at);
  return instrs;
}

export function writtenIn(instrs: readonly Instr[], reg: PhysReg): Obstacle | undefined {
  const writer = instrs.find((instr) => writes(instr, reg));
  return writer && { kind: 'written', by: writer.id, register: physRegName(reg) };
}

export function touchedIn(instrs: readonly Instr[], reg: PhysReg): Obstacle | undefined {
  const reader = instrs.find((instr) => reads(instr, reg));
  return (
    writtenIn(instrs, reg) ??
    (reader && { kind: 'read', by: reader.id, register: physRegName(reg) })
  );
}

/** An access with no memory operand could be anything, and so counts as ordered. */
export function orderingOf({ id, detail: { memory = [] } }: Instr): Obstacle | undefined {
  const ordering = memory.find(
    (one) => one.ordering !== undefined && one.ordering !== 'unordered',
  )?.ordering;
  if (ordering) return { kind: 'ordered', by: id, how: `atomic (${ordering})` };
  if (memory.some(({ flags }) => flags?.includes('volatile')))
    return { kind: 'ordered', by: id, how: 'volatile' };
  return memory.length === 0
    ? { kind: 'ordered', by: id, how: 'without a memory operand, and so may be volatile' }
    : undefined;
}

export function encodingObstacle(
  { scale, lowest, highest }: AccessForm,
  offset: number,
): Obstacle | undefined {
  if (offset % scale !== 0) return { kind: 'not-a-multiple', offset, scale };
  if (offset >= lowest * scale && offset <= highest * scale) return undefined;
  return { kind: 'out-of-range', offset, lowest: lowest * scale, highest: highest * scale };
}

export function isFrameCode(instr: Instr): boolean {
  return instr.hasFlag('frame-setup') || instr.hasFlag('frame-destroy');
}

export function withoutKill(operand: Operand): Operand {
  return operand.has(RegFlag.Kill) ? operand.withFlags(0, RegFlag.Kill) : operand;
}

/** For a register that is now read further down. */
export function clearKills(edit: Editor, instrs: readonly Instr[], reg: PhysReg): void {
  for (const instr of instrs) {
    instr.operands.forEach((operand, index) => {
      if (operand.has(RegFlag.Kill) && names(operand, reg))
        edit.setOperand(instr, index, withoutKill(operand));
    });
  }
}

function isRepeat(memory: MemoryOperand, index: number, all: readonly MemoryOperand[]): boolean {
  return memory.text !== undefined && all.findIndex(({ text }) => text === memory.text) < index;
}

export function mergedDetail(...instrs: readonly Instr[]): InstrDetail {
  const flags = [...new Set(instrs.flatMap(({ detail }) => detail.flags ?? []))].filter((flag) =>
    flag.startsWith('frame-'),
  );
  const memory = instrs
    .flatMap(({ detail }) => detail.memory ?? [])
    .filter((...entry) => !isRepeat(...entry));
  return { ...(flags.length > 0 && { flags }), ...(memory.length > 0 && { memory }) };
}
