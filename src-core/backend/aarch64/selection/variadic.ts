/** Variadic functions: saves the argument registers on entry, and fills in a `va_list`. */
import { argumentsOf, intrinsicName } from '../../../ir/instructions.ts';
import { ARGUMENT_REGISTERS } from '../../../isa/aarch64/abi.ts';
import { numbered } from '../../../isa/aarch64/names.ts';
import { W, X } from '../../../isa/aarch64/rows/shapes.ts';
import type { PhysReg, Reg } from '../../../model/register.ts';
import { alignTo } from '../../../support/bits.ts';
import { CompileError } from '../../../support/errors.ts';
import type { SaveArea } from '../../target/selection.ts';
import { atOffset, baseOperand, scaledForm } from './memory.ts';
import { always, compute, constantRegister, emit, type Context } from './values.ts';

/** The argument registers of one file that no named parameter takes. */
interface UnnamedRegisters {
  readonly registers: readonly PhysReg[];
  readonly className: string;
  /** Of each, in bytes. */
  readonly size: number;
  readonly store: string;
}

/** In the order of their save areas in a `va_list`. */
function unnamedRegisters({ incoming }: Context, hasFloat: boolean): UnnamedRegisters[] {
  const from = (first: number, view: 'x' | 'q'): PhysReg[] =>
    Array.from({ length: ARGUMENT_REGISTERS - first }, (_, at) => numbered(view, first + at));
  const integers = from(incoming.usedIntegerRegisters, 'x');
  const floats = hasFloat ? from(incoming.usedFloatRegisters, 'q') : [];
  return [
    { registers: integers, className: X.gpr, size: 8, store: 'STRXui' },
    { registers: floats, className: 'FPR128', size: 16, store: 'STRQui' },
  ];
}

export function variadicRegisters(context: Context, hasFloat: boolean): [PhysReg, string][] {
  return unnamedRegisters(context, hasFloat).flatMap(({ registers, className }) =>
    registers.map((reg): [PhysReg, string] => [reg, className]),
  );
}

function saveRegisters(context: Context, unnamed: UnnamedRegisters): SaveArea {
  const { registers, className, size, store } = unnamed;
  const bytes = registers.length * size;
  if (bytes === 0) return { slot: undefined, bytes };
  const slot = context.frameObject({ kind: 'local', size: bytes, alignment: size });
  const base = { kind: 'frame', index: slot.value } as const;
  registers.forEach((reg, index) => {
    const memory = [
      { loads: false, stores: true, bytes: size, alignment: size, base, offset: index * size },
    ];
    emit(context, store, [context.liveIn(reg, className), slot, index], { memory });
  });
  return { slot, bytes };
}

export function saveVariadicRegisters(context: Context, hasFloat: boolean): void {
  const { fn, module } = context;
  const header = module.globals.get(fn.name);
  if (header?.kind !== 'function' || !header.signature.type.variadic) return;
  if (!fn.instrs().some((instr) => intrinsicName(instr) === 'va_start')) return;
  for (const unnamed of unnamedRegisters(context, hasFloat))
    context.saveAreas.push(saveRegisters(context, unnamed));
}

/** The list is: the next stack argument, the end of each save area, and minus the size of each. */
export const startVariadicList = always('start-variadic-list', (context, instr) => {
  const areas = context.saveAreas;
  if (areas.length === 0)
    throw new CompileError('va_start is in a function that is not variadic', instr.line);
  const list = context.address(argumentsOf(instr)[0]);
  const base = baseOperand(context, list.base);
  const store = (value: Reg, offset: number, bytes: number): void => {
    const [name, args] = atOffset(
      context,
      scaledForm(bytes === 8 ? 'STRX' : 'STRW'),
      base,
      list.offset + offset,
    );
    emit(context, name, [value, ...args], {
      memory: [{ loads: false, stores: true, bytes, alignment: bytes }],
    });
  };
  const offset = alignTo(context.incoming.stackBytes, 8);
  const stack = context.frameObject({ kind: 'fixed', size: 8, alignment: 8, offset });
  store(context.use(stack), 0, 8);
  areas.forEach(({ slot, bytes }, index) =>
    store(slot ? compute(context, 'ADDXri', [slot, bytes, 0]) : X.zero, 8 + 8 * index, 8),
  );
  areas.forEach(({ bytes }, index) =>
    store(constantRegister(context, -bytes, W), 24 + 4 * index, 4),
  );
});
