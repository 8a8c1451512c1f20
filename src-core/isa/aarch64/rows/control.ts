/** Rows for branches, calls and returns. */
import type { Cpu } from '../../../model/cpu.ts';
import { Trait, type OperandSpec } from '../../../model/opcode.ts';
import { holds } from '../../condition-flags.ts';
import { defineCallFrames } from '../../rows.ts';
import { LR, SP } from '../names.ts';
import {
  ANY,
  CONDITION,
  conditionName,
  earlyOut,
  field,
  input,
  LABEL,
  line,
  plain,
  put,
  range,
  READS_FLAGS,
  SYMBOL,
  unsigned,
  WIDTHS,
  X,
  type Define,
  type Width,
} from './shapes.ts';

const { Terminator, Branch, Barrier, Return, Call, IndirectBranch } = Trait;
const conditional = Terminator | Branch;
const leaves = Terminator | Barrier | Return;
const jumpToOperand = (cpu: Cpu): void => cpu.jumpTo(cpu.getWide(0));

function defineTests(define: Define, { letter, bits, gpr }: Width): void {
  for (const test of ['Z', 'NZ']) {
    const onZero = test === 'Z';
    define(`CB${test}${letter}`, {
      meaning: `branch if a register is ${onZero ? '' : 'not '}zero`,
      traits: conditional,
      operands: [input(gpr), LABEL],
      asm: plain(`cb${test.toLowerCase()}`, 2),
      run(cpu) {
        if ((unsigned(cpu, 0, bits) === 0n) === onZero) cpu.jump(1);
      },
    });
    define(`TB${test}${letter}`, {
      meaning: `branch if a bit is ${onZero ? 'clear' : 'set'}`,
      traits: conditional,
      operands: [input(gpr), range(0, bits - 1), LABEL],
      asm: `tb${test.toLowerCase()}\t{0}, #{1}, {2}`,
      run(cpu) {
        if ((((cpu.getWide(0) >> BigInt(field(cpu, 1))) & 1n) === 0n) === onZero) cpu.jump(2);
      },
    });
  }
}

function defineBranches(define: Define): void {
  for (const width of WIDTHS) defineTests(define, width);
  define('B', {
    meaning: 'branch',
    traits: conditional | Barrier,
    operands: [SYMBOL],
    asm: plain('b', 1),
    run: (cpu) => (cpu.instr.operands[0].kind === 'block' ? cpu.jump(0) : jumpToOperand(cpu)),
  });
  define('Bcc', {
    meaning: 'branch if the condition holds',
    traits: conditional,
    operands: [CONDITION, LABEL],
    ...READS_FLAGS,
    asm: (format) => line(format, `b.${conditionName(format, 0)}`, 1),
    run(cpu) {
      if (holds(field(cpu, 0), cpu.flags)) cpu.jump(1);
    },
  });
  define('BR', {
    meaning: 'branch to the address in a register',
    traits: conditional | Barrier | IndirectBranch,
    operands: [input(X.gpr)],
    asm: plain('br', 1),
    run: jumpToOperand,
  });
  define('JUMP_TABLE_DEBUG_INFO', {
    meaning: 'marks a jump through a table; emits nothing',
    traits: Trait.Meta | Trait.SideEffects,
    operands: [ANY],
    size: 0,
  });
  // Tables are always written with 32-bit entries, whatever size LLVM had chosen for them.
  for (const bits of [8, 16, 32]) {
    define(`JumpTableDest${bits}`, {
      meaning: 'the address of the block that an entry of a jump table names',
      traits: Trait.NotDuplicable,
      operands: [earlyOut(X.gpr), earlyOut(X.gprSp), input(X.gpr), input(X.gpr), SYMBOL],
      size: 8,
      asm: 'ldrsw\t{1}, [{2}, {3}, lsl #2]\n\tadd\t{0}, {2}, {1}',
      run(cpu) {
        const table = cpu.getWide(2);
        const entry = BigInt.asUintN(64, table + 4n * cpu.getWide(3));
        const distance = BigInt.asIntN(32, cpu.loadWide(entry, 4));
        cpu.setWide(1, BigInt.asUintN(64, distance));
        put(cpu, 64, table + distance);
      },
    });
  }
}

function defineCalls(define: Define): void {
  const call = (name: string, meaning: string, callee: OperandSpec, mnemonic: string): void =>
    define(name, {
      meaning,
      traits: Call,
      operands: [callee],
      implicitDefs: [LR],
      implicitUses: [SP],
      asm: plain(mnemonic, 1),
      run: (cpu) => cpu.call(cpu.getWide(0)),
    });
  const tailCall = (name: string, callee: OperandSpec, mnemonic: string): void =>
    define(name, {
      meaning: 'leave through another function, which returns to the caller',
      traits: Call | leaves,
      operands: [callee, ANY],
      implicitUses: [SP],
      asm: plain(mnemonic, 1),
      run: jumpToOperand,
    });
  call('BL', 'call', SYMBOL, 'bl');
  call('BLR', 'call the address in a register', input(X.gpr), 'blr');
  call('BLRNoIP', 'call the address in a register', input(X.gpr), 'blr');
  for (const variant of ['ALL', 'BTI', 'notx16', 'x16x17', 'x17'])
    tailCall(`TCRETURNri${variant}`, input(X.gpr), 'br');
  tailCall('TCRETURNdi', SYMBOL, 'b');
  tailCall('TCRETURNri', input('tcGPR64'), 'br');
  defineCallFrames(define, SP);
}

export function defineControl(define: Define): void {
  defineBranches(define);
  defineCalls(define);
  define('RET', {
    meaning: 'return to the address in a register',
    traits: leaves,
    operands: [input(X.gpr)],
    asm: (format) => (format.instr.operands[0].reg === LR ? 'ret' : line(format, 'ret', 0)),
    // The operand is usually marked undef, yet its value matters.
    run(cpu) {
      const [address] = cpu.instr.operands;
      cpu.jumpTo(address.isPhysical ? cpu.getRegister(address.physReg) : cpu.getWide(0));
    },
  });
  define('RET_ReallyLR', {
    meaning: 'return',
    traits: leaves,
    asm: 'ret',
    run: (cpu) => cpu.leave(),
  });
}
