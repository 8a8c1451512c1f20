/** Branches, calls, returns, conditional moves and the system instructions. */
import { dataBarrier, instructionBarrier } from '../../barriers.ts';
import type { Cpu } from '../../../model/cpu.ts';
import { Trait } from '../../../model/opcode.ts';
import type { OpcodeRow, OperandFormatter, OperandSpec } from '../../../model/opcode.ts';
import { holds } from '../../condition-flags.ts';
import { CONDITION_NAMES, opposite } from '../conditions.ts';
import { Shift, trailingZeros } from '../immediates.ts';
import { CPSR, ITSTATE, LR, R, SP } from '../names.ts';
import { READ_THREAD_POINTER, readThreadPointer } from '../thread-locals.ts';
import { shifted } from './arithmetic.ts';
import { ANY, BLOCK, CONDITION, input, MODIFIED, narrow, output, PREDICATE } from './shapes.ts';
import { ranged, sized, SYMBOLIC, tied, wide, type ThumbRow } from './shapes.ts';

const { Terminator, Branch, Barrier, IndirectBranch, Return, Call, SideEffects } = Trait;
const CONDITIONAL = Terminator | Branch;
const JUMP = CONDITIONAL | Barrier;
const EXIT = Terminator | Barrier | Return;

function branch(asm: string, conditional: boolean): ThumbRow {
  return {
    meaning: conditional ? 'branch if the condition holds' : 'branch',
    traits: conditional ? CONDITIONAL : JUMP,
    operands: [BLOCK, ...(conditional ? CONDITION : PREDICATE)],
    asm,
    run: (cpu) => cpu.jump(0),
  };
}

function compareAndBranch(mnemonic: string, ifZero: boolean): OpcodeRow {
  return narrow({
    meaning: `branch if ${ifZero ? '' : 'not '}zero`,
    traits: CONDITIONAL,
    operands: [input('tGPR'), BLOCK],
    asm: `${mnemonic} {0}, {1}`,
    run: (cpu) => {
      if ((cpu.get(0) === 0) === ifZero) cpu.jump(1);
    },
  });
}

function call(callee: OperandSpec, asm: string): ThumbRow {
  return {
    meaning: callee.role === 'use' ? 'call through a register' : 'call',
    traits: Call,
    operands: [...PREDICATE, callee],
    implicitDefs: [LR],
    implicitUses: [SP],
    asm,
    run: (cpu) =>
      cpu.instr.operands[2].text === READ_THREAD_POINTER
        ? readThreadPointer(cpu)
        : cpu.call(BigInt(cpu.get(2))),
  };
}

function jumpToOperand(cpu: Cpu): void {
  cpu.jumpTo(BigInt(cpu.get(0)));
}

function tailCall(operands: OperandSpec[], asm?: string): ThumbRow {
  const meaning = 'call in place of returning';
  return { meaning, traits: EXIT | Call, operands, implicitUses: [SP], asm, run: jumpToOperand };
}

const callFrame = (meaning: string, sign: number): OpcodeRow => ({
  meaning,
  traits: Trait.CallFrame | SideEffects,
  operands: [ANY, ANY, ...PREDICATE],
  implicitDefs: [SP],
  implicitUses: [SP],
  run: (cpu) => cpu.reserveStack(sign * cpu.get(0)),
});

/** The result is operand 1, or `value` if the condition holds. */
function conditionalMove(
  className: string,
  sources: OperandSpec[],
  value: (cpu: Cpu) => number,
): OpcodeRow {
  const otherwise = className === 'tGPR' ? input(className) : tied(className);
  return {
    meaning: 'choose a value by the flags',
    operands: [output(className), otherwise, ...sources, ...CONDITION],
    size: 4,
    run: (cpu) => {
      const taken = holds(cpu.get(2 + sources.length), cpu.flags);
      cpu.set(0, (taken ? value(cpu) : cpu.get(1)) >>> 0);
    },
  };
}

const second = (cpu: Cpu): number => cpu.get(2);
const conditionalShift = (kind: number): OpcodeRow =>
  conditionalMove('rGPR', [input('rGPR'), ANY], (cpu) => shifted(kind, cpu.get(2), cpu.get(3)));

/** From its top, the mask has a bit for each further instruction, set for "else", and then a 1. */
function spellIt({ instr }: OperandFormatter): string {
  const [condition, mask] = instr.operands.map(({ value }) => value);
  let letters = '';
  for (let bit = 3; bit > trailingZeros(mask); bit--) letters += (mask >> bit) & 1 ? 'e' : 't';
  return `it${letters} ${CONDITION_NAMES[condition]}`;
}

export function itMask(conditions: readonly number[]): number {
  const [first, ...rest] = conditions;
  const elses = rest.map((condition, at) => (condition === opposite(first) ? 8 >> at : 0));
  return elses.reduce((mask, bit) => mask | bit, 8 >> rest.length);
}

/** An instruction whose one immediate is an option. */
function system(meaning: string, spell: (option: number) => string, predicated = true): ThumbRow {
  return {
    meaning,
    traits: SideEffects | Trait.MayLoad | Trait.MayStore,
    operands: predicated ? [ANY, ...PREDICATE] : [ANY],
    asm: ({ instr }) => spell(instr.operands[0].value),
  };
}

const HINTS = ['nop', 'yield', 'wfe', 'wfi', 'sev'];
// prettier-ignore
const DOMAINS: Readonly<Record<number, string | undefined>> = {
  2: 'oshst', 3: 'osh', 6: 'nshst', 7: 'nsh', 10: 'ishst', 11: 'ish', 14: 'st', 15: 'sy',
};

const hint = (width: string): ThumbRow => ({
  ...system('hint', (option) =>
    HINTS.at(option) ? HINTS[option] + width : `hint${width} #${option}`,
  ),
  run: () => undefined,
});
const barrier = (mnemonic: string, meaning: string, orders = dataBarrier): OpcodeRow =>
  wide({
    ...system(meaning, (option) => `${mnemonic} ${DOMAINS[option] ?? `#${option}`}`),
    run: (cpu) => cpu.fence(orders(cpu.get(0))),
  });
const trap = (operands: OperandSpec[], asm: string): ThumbRow => ({
  meaning: 'raise an undefined-instruction fault',
  traits: SideEffects,
  operands,
  asm,
  run: (cpu) => cpu.trap(),
});

export const CONTROL_ROWS = {
  tB: narrow(branch('b{c} {0}', false)),
  tBcc: narrow(branch('b{c} {0}', true)),
  t2B: wide(branch('b{c}.w {0}', false)),
  t2Bcc: wide(branch('b{c}.w {0}', true)),
  tBfar: wide({
    ...branch('bl{c} {0}', false),
    meaning: 'branch far, overwriting lr',
    implicitDefs: [LR],
  }),
  tCBZ: compareAndBranch('cbz', true),
  tCBNZ: compareAndBranch('cbnz', false),
  tBRIND: narrow({
    meaning: 'branch to an address',
    traits: JUMP | IndirectBranch,
    operands: [input('GPR'), ...PREDICATE],
    asm: 'mov{c} pc, {0}',
    run: jumpToOperand,
  }),
  tBX: narrow({
    meaning: 'branch to an address, which may be the return address',
    traits: JUMP | IndirectBranch,
    operands: [input('GPR'), ...PREDICATE],
    asm: 'bx{c} {0}',
    run: jumpToOperand,
  }),

  tBL: wide(call(SYMBOLIC, 'bl{c} {2}')),
  tBLXr: narrow(call(input('GPR'), 'blx{c} {2}')),
  tTPsoft: wide({
    meaning: 'get the thread pointer from the runtime, which keeps the other registers',
    traits: SideEffects,
    operands: [],
    implicitDefs: [R[0], R[12], LR, CPSR],
    implicitUses: [SP],
    asm: `bl ${READ_THREAD_POINTER}`,
    run: readThreadPointer,
  }),
  tBX_RET: narrow({
    meaning: 'return',
    traits: EXIT,
    operands: PREDICATE,
    asm: 'bx{c} lr',
    run: (cpu) => cpu.leave(),
  }),
  t2SUBS_PC_LR: wide({
    meaning: 'return from an exception',
    traits: EXIT,
    operands: [ranged(0, 255), ...PREDICATE],
    asm: 'subs{c} pc, lr, #{0}',
    run: (cpu) => cpu.leave(),
  }),
  TCRETURNdi: wide(tailCall([SYMBOLIC, ANY])),
  TCRETURNri: narrow(tailCall([input('tcGPR'), ANY])),
  tTAILJMPdND: wide(tailCall([SYMBOLIC, ...PREDICATE], 'b{c}.w {0}')),
  tTAILJMPr: narrow(tailCall([input('tcGPR')], 'bx {0}')),
  ADJCALLSTACKDOWN: callFrame("begin a call's stack arguments", 1),
  ADJCALLSTACKUP: callFrame("end a call's stack arguments", -1),

  tMOVCCr_pseudo: conditionalMove('tGPR', [input('tGPR')], second),
  t2MOVCCr: conditionalMove('rGPR', [input('rGPR')], second),
  t2MOVCCi: conditionalMove('rGPR', [MODIFIED], second),
  t2MOVCCi16: conditionalMove('rGPR', [ranged(0, 0xffff)], second),
  t2MOVCCi32imm: conditionalMove('rGPR', [SYMBOLIC], second),
  t2MVNCCi: conditionalMove('rGPR', [MODIFIED], (cpu) => ~cpu.get(2)),
  t2MOVCClsl: conditionalShift(Shift.lsl),
  t2MOVCClsr: conditionalShift(Shift.lsr),
  t2MOVCCasr: conditionalShift(Shift.asr),
  t2MOVCCror: conditionalShift(Shift.ror),
  t2IT: narrow({
    meaning: 'make the next instructions conditional',
    operands: [ranged(0, 14), ranged(1, 15)],
    implicitDefs: [ITSTATE],
    asm: spellIt,
    run: () => undefined, // each of them carries its own condition
  }),

  tHINT: narrow(hint('')),
  t2HINT: wide(hint('.w')),
  t2DMB: barrier('dmb', 'order memory accesses'),
  t2DSB: barrier('dsb', 'complete memory accesses'),
  t2ISB: barrier('isb', 'flush the pipeline', instructionBarrier),
  tSVC: narrow({
    ...system('call the supervisor', (number) => `svc #${number}`),
    implicitUses: [SP],
  }),
  tBKPT: narrow({
    ...system('breakpoint', (number) => `bkpt #${number}`, false),
    run: (cpu) => cpu.trap(),
  }),
  tTRAP: narrow(trap([], 'udf #254')),
  tUDF: narrow(trap([ranged(0, 255)], 'udf #{0}')),
  t2UDF: sized(4, trap([ranged(0, 0xffff)], 'udf.w #{0}')),
} satisfies Record<string, OpcodeRow>;
