/** Rows that move the stack pointer, and those that only annotate a frame. */
import type { Cpu } from '../../../model/cpu.ts';
import { Trait } from '../../../model/opcode.ts';
import { EFLAGS, QWORD, RBP, RSP } from '../names.ts';
import { ADDRESS, addressOf } from './address.ts';
import { immediate, memory, NOWHERE, OTHER, register, result, row, type Define } from './shapes.ts';

const { asUintN } = BigInt;
const ON_STACK = { implicitDefs: [RSP], implicitUses: [RSP] };

export function moveStack(cpu: Cpu, bytes: bigint): bigint {
  const top = asUintN(64, cpu.getRegister(RSP) + bytes);
  cpu.setRegister(RSP, top);
  return top;
}

export function pop(cpu: Cpu): bigint {
  return cpu.loadWide(moveStack(cpu, 8n) - 8n, 8);
}

function definePushes(define: Define): void {
  const sources = {
    r: register(QWORD),
    rmm: memory(QWORD),
    i8: immediate(64, 8),
    i32: immediate(64, 32),
  };
  const top = {
    ...NOWHERE,
    write: (cpu: Cpu, value: bigint): void => cpu.storeWide(moveStack(cpu, -8n), 8, value),
  };
  for (const [form, source] of Object.entries(sources))
    define(
      `PUSH64${form}`,
      row('push', top, [source], ([value]) => value, { ...ON_STACK, traits: Trait.MayStore }),
    );
  define(
    'POP64r',
    row('pop', result(QWORD), [], (_, cpu) => pop(cpu), { ...ON_STACK, traits: Trait.MayLoad }),
  );
  define('LEAVE64', {
    meaning: 'drop the frame and pop the frame pointer',
    traits: Trait.MayLoad,
    implicitDefs: [RBP, RSP],
    implicitUses: [RBP, RSP],
    run: (cpu) => (cpu.setRegister(RSP, cpu.getRegister(RBP)), cpu.setRegister(RBP, pop(cpu))),
  });
}

/** The last operand is the part that pushes will reserve, or that the callee has given back. */
function defineCallFrames(define: Define): void {
  const edges = [
    ['DOWN', 'begins', 1, [OTHER, OTHER, OTHER]],
    ['UP', 'ends', -1, [OTHER, OTHER]],
  ] as const;
  for (const [edge, meaning, sign, operands] of edges) {
    define(`ADJCALLSTACK${edge}64`, {
      meaning: `a call sequence ${meaning}`,
      traits: Trait.CallFrame | Trait.SideEffects,
      operands,
      implicitDefs: [RSP, EFLAGS],
      implicitUses: [RSP],
      run(cpu) {
        cpu.reserveStack(sign * cpu.get(0));
        moveStack(cpu, BigInt(sign * cpu.get(operands.length - 1)));
      },
    });
  }
}

/** The operands are `al`, the address of the save area, and the registers to save. */
function saveVectorArguments(cpu: Cpu): void {
  if (cpu.get(0) === 0) return;
  if (cpu.instr.operands.at(3)?.isReg !== true) cpu.refuse('this form of VASTART_SAVE_XMM_REGS');
  let address = addressOf(cpu, 1);
  cpu.instr.operands.forEach((operand, index) => {
    if (index <= ADDRESS.length || !operand.isUse || operand.physReg === EFLAGS) return;
    cpu.storeWide(address, 16, cpu.getWide(index));
    address += 16n;
  });
}

const UNWIND_MARKERS = [
  ...['PushReg', 'SaveReg', 'SaveXMM', 'SetFrame', 'StackAlloc', 'StackAlign'],
  ...['EndPrologue', 'Epilogue', 'BeginEpilogue', 'EndEpilogue'],
];

export function defineStack(define: Define): void {
  definePushes(define);
  defineCallFrames(define);
  define('VASTART_SAVE_XMM_REGS', {
    meaning: 'save the vector argument registers, unless al is 0',
    traits: Trait.Variadic | Trait.MayStore,
    operands: [{ role: 'use' }],
    run: saveVectorArguments,
  });
  for (const marker of UNWIND_MARKERS) {
    const traits = Trait.Meta | Trait.Unwind | Trait.SideEffects | Trait.Variadic;
    define(`SEH_${marker}`, { meaning: "describe the frame to Windows's unwinder", traits });
  }
}
