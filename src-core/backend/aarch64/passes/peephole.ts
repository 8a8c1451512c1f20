/**
 * Peepholes on SSA form. Selection visits a user while its operands are still IR, so it cannot know
 * which instructions will define them, nor how all their other users turn out. Three rewrites need
 * that. A comparison with a constant takes over a subtraction of that constant.
 * A zero extension goes if a W instruction wrote its input, since that clears the upper half.
 * And the low bits of an address move into the accesses, if nothing else uses the address:
 *
 *     adrp x8, v;  add x8, x8, :lo12:v;  ldr w0, [x8]     =>     adrp x8, v;  ldr w0, [x8, :lo12:v]
 */
import type { AArch64Reason } from '../../../explain/targets/aarch64.ts';
import { WZR } from '../../../isa/aarch64/names.ts';
import { build, op } from '../../../isa/aarch64/opcodes.ts';
import { accessForms, type AccessForm } from '../../../isa/aarch64/rows/access-forms.ts';
import { GENERIC } from '../../../mir/opcodes.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import { globalOperand, use, type Operand } from '../../../model/operand.ts';
import type { VirtReg } from '../../../model/register.ts';
import type { Editor } from '../../../timeline/editor.ts';
import type { Pass, PassContext } from '../../passes/pass.ts';
import { LARGEST_ADDEND, PAGE, PAGE_OFFSET } from '../selection/constants.ts';

function improve(
  { record }: PassContext,
  subjects: readonly Instr[],
  reason: AArch64Reason,
  body: (edit: Editor) => void,
): void {
  record.optionalStep({ kind: 'fold', subjects, reason }, body);
}

/** Copies and phis may vanish into a wider register, whose upper half is anything. */
function clearsUpperHalf({ opcode }: Instr): boolean {
  return opcode.operands.at(0)?.className?.startsWith('GPR32') ?? false;
}

function removeZeroExtension(context: PassContext, instr: Instr): void {
  const { fn } = context;
  const [result, zero, source, shift] = instr.operands;
  if (
    zero.reg !== WZR ||
    shift.value !== 0 ||
    !result.isVirtual ||
    !source.isVirtual ||
    source.subReg
  )
    return;
  const definition = fn.definition(source.virtReg);
  if (!definition || !clearsUpperHalf(definition)) return;
  if (!fn.uses(result.virtReg).every(({ opcode }) => opcode === GENERIC.SUBREG_TO_REG)) return;
  improve(context, [instr, definition], { rule: 'aarch64-upper-half-clear' }, (edit) => {
    edit.replaceUses(result.virtReg, use(source.reg));
    edit.remove(instr);
  });
}

/** How far from a comparison a subtraction of the same constant is looked for. */
const WINDOW = 8;

/** `cmp x, #1` is `subs` with no result, so it may as well give that of a `sub y, x, #1` nearby. */
function mergeDecrement(context: PassContext, compare: Instr): void {
  const [unused, value, ...amount] = compare.operands;
  if (unused.isVirtual || !value.isVirtual) return;
  const name = compare.opcode.name.replace('SUBS', 'SUB');
  for (let at = compare.previous, left = WINDOW; at && left > 0; at = at.previous, left--) {
    const [result, source, ...given] = at.operands;
    if (at.opcode.name !== name || !source.isVirtual || source.reg !== value.reg) continue;
    if (source.subReg !== value.subReg || !result.isVirtual) continue;
    if (!/^GPR(32|64)(common|sp)$/.test(context.fn.register(result.virtReg).className ?? ''))
      continue;
    if (!given.every((one, index) => one.kind === 'imm' && one.value === amount[index].value))
      continue;
    const readers = [...context.fn.uses(result.virtReg), ...context.fn.debugUses(result.virtReg)];
    for (let between: Instr | undefined = at; between !== compare.next; between = between?.next)
      if (between && readers.includes(between)) return;
    const subtraction = at;
    return improve(
      context,
      [compare, subtraction],
      { rule: 'aarch64-decrement-merged' },
      (edit) => {
        edit.remove(subtraction);
        edit.updateRegister(result.virtReg, {
          className: name.includes('W') ? 'GPR32common' : 'GPR64common',
        });
        edit.setOperand(compare, 0, result);
      },
    );
  }
}

interface OffsetUse {
  readonly instr: Instr;
  readonly form: AccessForm;
  readonly offset: number;
}

/** Undefined unless the register is used only as the base of accesses at constant offsets. */
function accessesThrough(fn: Func, reg: VirtReg): OffsetUse[] | undefined {
  const uses = fn.uses(reg).flatMap((instr) => {
    const form = accessForms().get(instr.opcode.name);
    if (!form?.siblings.roX || (form.mode !== 'scaled' && form.mode !== 'unscaled')) return [];
    const [data, , amount] = instr.operands;
    return data.reg !== reg && amount.kind === 'imm'
      ? [{ instr, form, offset: amount.value * form.scale }]
      : [];
  });
  return uses.length > 0 && uses.length === fn.uses(reg).length ? uses : undefined;
}

function alignmentOf({ module, layout }: PassContext, { text }: Operand): number {
  const global = module.globals.get(text);
  if (global?.kind !== 'variable') return 1;
  return global.alignment ?? (global.defined ? layout.alignmentOf(global.valueType) : 1);
}

/** `adrp`, `add`, `ldr` becomes `adrp`, `ldr`, if the access can scale the symbol's low bits. */
function foldPageOffset(context: PassContext, instr: Instr, reg: VirtReg, symbol: Operand): void {
  const accesses = accessesThrough(context.fn, reg);
  if (!accesses) return;
  const addend = symbol.value + accesses[0].offset;
  const suits = ({ form: { transfer }, offset }: OffsetUse): boolean =>
    offset === accesses[0].offset &&
    alignmentOf(context, symbol) >= transfer.bytes &&
    addend % transfer.bytes === 0;
  if (addend < 0 || addend > LARGEST_ADDEND || !accesses.every(suits)) return;
  improve(
    context,
    [instr],
    { rule: 'aarch64-page-offset-folded', symbol: symbol.text, accesses: accesses.length },
    (edit) => {
      edit.update(instr, build('ADRP', [reg, globalOperand(symbol.text, addend, PAGE)]));
      for (const { instr: access, form } of accesses) {
        const operands = access.operands.with(2, globalOperand(symbol.text, addend, PAGE_OFFSET));
        edit.update(access, { opcode: op((form.siblings.scaled ?? form).name), operands });
      }
    },
  );
}

function foldAddress(context: PassContext, instr: Instr): void {
  const [result, symbol] = instr.operands;
  if (result.isVirtual && symbol.kind === 'global')
    foldPageOffset(context, instr, result.virtReg, symbol);
}

export const peephole: Pass = {
  name: 'aarch64-mi-peephole-opt',
  description: 'Removes idle zero extensions, and folds addresses into accesses',
  input: 'machine',
  optional: true,
  run(context) {
    if (!context.fn.has('ssa')) return;
    for (const instr of context.fn.instrs()) {
      const { name } = instr.opcode;
      if (name === 'ORRWrs') removeZeroExtension(context, instr);
      else if (name === 'SUBSWri' || name === 'SUBSXri') mergeDecrement(context, instr);
      else if (name === 'MOVaddr') foldAddress(context, instr);
    }
  },
};
