/** Rows for branches, calls, returns and traps. */
import { Trait } from '../../../model/opcode.ts';
import { defineCallFrames } from '../../rows.ts';
import { CONDITIONS } from '../operations.ts';
import { RA, SP } from '../registers.ts';
import { addressAt, LABEL, LOW_12, RD, RS, SYMBOL, type Define } from './shapes.ts';

const { Terminator, Branch, Barrier, Return, Call, IndirectBranch, SideEffects } = Trait;
const jumps = Terminator | Branch | Barrier;
const leaves = Terminator | Barrier | Return;
/** With landing pads, x7 holds a label, and so each indirect jump has variants. */
const INDIRECT_VARIANTS = ['', 'NonX7', 'X7'];

function defineBranches(define: Define): void {
  for (const [name, holds] of CONDITIONS) {
    define(`B${name}`, {
      meaning: 'branch if the comparison holds',
      traits: Terminator | Branch,
      operands: [RS, RS, LABEL],
      run(cpu) {
        if (holds(cpu.getWide(0), cpu.getWide(1))) cpu.jump(2);
      },
    });
  }
  define('PseudoBR', {
    meaning: 'branch',
    traits: jumps,
    operands: [LABEL],
    run: (cpu) => cpu.jump(0),
  });
  define('PseudoJump', {
    meaning: 'branch far, through a scratch register',
    traits: jumps,
    operands: [RD, LABEL],
    size: 8,
    run(cpu) {
      cpu.setWide(0, cpu.getWide(1));
      cpu.jump(1);
    },
  });
  for (const variant of INDIRECT_VARIANTS) {
    define(`PseudoBRIND${variant}`, {
      meaning: 'branch to the address in a register',
      traits: jumps | IndirectBranch,
      operands: [RS, LOW_12],
      run: (cpu) => cpu.jumpTo(addressAt(cpu, 0)),
    });
  }
}

function defineCalls(define: Define): void {
  for (const form of ['', ...INDIRECT_VARIANTS.map((variant) => `Indirect${variant}`)]) {
    const shape = form === '' ? { operands: [SYMBOL], size: 8 } : { operands: [RS] };
    define(`PseudoCALL${form}`, {
      meaning: 'call',
      traits: Call,
      ...shape,
      implicitDefs: [RA],
      run: (cpu) => cpu.call(cpu.getWide(0)),
    });
    define(`PseudoTAIL${form}`, {
      meaning: 'leave through another function, which returns to the caller',
      traits: Call | leaves,
      ...shape,
      implicitUses: [SP],
      run: (cpu) => cpu.jumpTo(cpu.getWide(0)),
    });
  }
  defineCallFrames(define, SP);
}

export function defineControl(define: Define): void {
  defineBranches(define);
  defineCalls(define);
  define('PseudoRET', { meaning: 'return', traits: leaves, run: (cpu) => cpu.leave() });
  for (const name of ['UNIMP', 'EBREAK'])
    define(name, { meaning: 'trap', traits: SideEffects, run: (cpu) => cpu.trap() });
}
