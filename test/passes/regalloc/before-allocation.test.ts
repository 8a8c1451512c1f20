import { describe, expect, test } from 'vitest';
import { ALLOCATION_PASSES, checkedRun, Run } from './support/allocate.ts';
import { aarch64, AL, blockOf, CALL, count, RETURN, thumb, thumb2 } from './support/mir.ts';

const upTo = (pass: string) => ({
  passes: ALLOCATION_PASSES.slice(0, ALLOCATION_PASSES.indexOf(pass) + 1),
});
const refusalRules = (run: Run) => run.timeline.refusals().map(({ reason }) => reason.rule);

const ENTRY = `
    liveins: $r0, $r1
    %0:tgpr = COPY $r0
    %1:tgpr = COPY $r1`;

const SWAP = thumb(`
  bb.0:
    successors: %bb.1${ENTRY}
    %2:tgpr, dead $cpsr = tMOVi8 3, ${AL}
  bb.1:
    successors: %bb.1, %bb.2
    %3:tgpr = PHI %0, %bb.0, %4, %bb.1
    %4:tgpr = PHI %1, %bb.0, %3, %bb.1
    %5:tgpr = PHI %2, %bb.0, %6, %bb.1
    %6:tgpr, $cpsr = tSUBi8 %5, 1, ${AL}
    tBcc %bb.1, 1, $cpsr
  bb.2:
    %7:tgpr, dead $cpsr = tSUBrr %3, %4, ${AL}
    $r0 = COPY %7
    ${RETURN}`);

describe('phi elimination', () => {
  test('keeps the old values of phis that swap, with a step for each phi', () => {
    const run = checkedRun(SWAP, upTo('phi-node-elimination'));
    expect(run.ofKind('lower-phi')).toHaveLength(3);
    expect(run.ofKind('split-edge')).toEqual([]);
    expect(run.listing()).not.toContain('PHI');
  });

  test('splits a critical edge only for a value that lives on', () => {
    const diamond = (input: string) =>
      thumb(`
  bb.0:
    successors: %bb.2, %bb.1${ENTRY}
    tCMPr %0, %1, ${AL}, implicit-def $cpsr
    tBcc %bb.2, 3, $cpsr
  bb.1:
    successors: %bb.2
    %2:tgpr, dead $cpsr = tADDrr %1, %1, ${AL}
  bb.2:
    %3:tgpr = PHI ${input}, %bb.0, %2, %bb.1
    $r0 = COPY %3
    ${RETURN}`);
    expect(checkedRun(diamond('%1')).ofKind('split-edge')).toHaveLength(1);
    expect(checkedRun(diamond('%0')).ofKind('split-edge')).toEqual([]);
  });
});

describe('two-address rewriting', () => {
  test('commutes so as to overwrite the input that dies', () => {
    const run = checkedRun(
      thumb(`
  bb.0:${ENTRY}
    %2:tgpr, dead $cpsr = tEOR %0, %1, ${AL}
    %3:tgpr, dead $cpsr = tADDrr %2, %0, ${AL}
    $r0 = COPY %3
    ${RETURN}`),
    );
    expect(run.ofKind('commute')).toHaveLength(1);
    expect(run.listing()).not.toContain('COPY');
  });

  test('keeps an input that is also the result, outside SSA form', () => {
    const run = checkedRun(
      thumb(`
  bb.0:${ENTRY}
    %1:tgpr, dead $cpsr = tBIC %0, %1, ${AL}
    $r0 = COPY %1
    ${RETURN}`),
      upTo('twoaddressinstruction'),
    );
    expect(run.listing()).toMatch(/%2:tgpr = COPY %0\n.*tBIC %2, %1.*\n.*%1:tgpr = COPY %2/);
  });

  test('builds a pair from copies of its halves', () => {
    const run = checkedRun(
      thumb2(`
  bb.0:${ENTRY}
    %2:gprpair = REG_SEQUENCE %0, %subreg.gsub_0, %1, %subreg.gsub_1
    $r0 = COPY %2.gsub_1
    ${RETURN}`),
      upTo('twoaddressinstruction'),
    );
    expect(run.listing()).toMatch(
      /undef %2.gsub_0:gprpair = COPY %0\n\s*%2.gsub_1:gprpair = COPY %1/,
    );
  });
});

describe('the coalescer', () => {
  test('leaves a swap its three copies, and says why', () => {
    const run = checkedRun(SWAP, upTo('register-coalescer'));
    expect(count(blockOf(run.listing(), 1), 'COPY')).toBe(3);
    expect(refusalRules(run)).toContain('values-differ');
  });

  test('joins overlapping registers that hold one value', () => {
    const run = checkedRun(
      thumb(`
  bb.0:${ENTRY}
    %2:tgpr = COPY %0
    %3:tgpr = COPY %0
    %4:tgpr, dead $cpsr = tADDrr %2, %3, ${AL}
    %5:tgpr, dead $cpsr = tADDrr %4, %0, ${AL}
    $r0 = COPY %5
    ${RETURN}`),
      upTo('register-coalescer'),
    );
    expect(run.listing()).toContain('tADDrr %0, %0');
  });

  test('keeps apart two copies of a register that is written between them', () => {
    const run = new Run(
      thumb(`
  bb.0:
    successors: %bb.1${ENTRY}
  bb.1:
    successors: %bb.1, %bb.2
    %3:tgpr = COPY %2:tgpr
    %2:tgpr, dead $cpsr = tADDi3 %0, 1, ${AL}
    %0:tgpr = COPY %2
    tCMPr %0, %3, ${AL}, implicit-def $cpsr
    %0:tgpr = COPY %3
    tBcc %bb.1, 1, $cpsr
  bb.2:
    $r0 = COPY %0
    ${RETURN}`),
      upTo('register-coalescer'),
    );
    expect(run.listing()).not.toMatch(/tCMPr (%\d+), \1\b/);
  });

  test('joins nothing in a function that calls setjmp', () => {
    const text = SWAP.replace('@sink(i32, i32)', '$& returns_twice').replace(
      '    %2:tgpr, dead',
      `    $r0 = COPY %0\n    $r1 = COPY %1\n    ${CALL}\n$&`,
    );
    const run = checkedRun(text, { registers: /^r[0-2]$/ });
    expect([...run.ofKind('coalesce'), ...run.ofKind('merge-slot')]).toEqual([]);
    expect(refusalRules(run).filter((rule) => rule === 'call-returns-twice')).toHaveLength(2);
  });

  test('joins through sub-registers', () => {
    const run = checkedRun(
      aarch64(`
  bb.0:
    liveins: $w0, $w1
    %0:gpr32 = COPY $w0
    %1:gpr32 = ADDWrr %0, %0
    %2:gpr64 = SUBREG_TO_REG 0, %1, %subreg.sub_32
    %3:gpr64 = UBFMXri %2, 20, 63
    %4:gpr32 = COPY %3.sub_32
    $w0 = COPY %4
    RET_ReallyLR implicit $w0`),
      upTo('register-coalescer'),
    );
    expect(run.listing()).toContain('undef %2.sub_32:gpr64 = ADDWrr');
    expect(run.listing()).toContain('$w0 = COPY %3.sub_32');
  });

  test('makes a constant again, but not where it would destroy the flags', () => {
    const run = checkedRun(
      thumb(`
  bb.0:${ENTRY}
    %2:tgpr, dead $cpsr = tMOVi8 7, ${AL}
    tCMPr %0, %1, ${AL}, implicit-def $cpsr
    $r1 = COPY %2
    %3:tgpr, dead $cpsr = tADC %0, %0, ${AL}, implicit $cpsr
    $r2 = COPY %2
    $r0 = COPY %3
    ${RETURN}, implicit $r1, implicit $r2`),
      upTo('register-coalescer'),
    );
    expect(run.listing()).toContain('$r1 = COPY %2');
    expect(run.listing()).toContain('$r2, dead $cpsr = tMOVi8 7');
    expect(refusalRules(run)).toEqual(['constant-sets-flags']);
  });

  test('narrows a class to join, and widens one that nothing constrains', () => {
    const run = checkedRun(
      thumb2(`
  bb.0:
    liveins: $r0, $r1
    %0:gpr = COPY $r0
    %1:tgpr = COPY %0
    %2:rgpr = t2EORri %1, 1, ${AL}, $noreg
    %3:rgpr = t2ADDrr %2, %0, ${AL}, $noreg
    $r0 = COPY %3
    ${RETURN}`),
    );
    expect(run.ofKind('constrain')[0].reason).toMatchObject({ from: 'GPR', to: 'tGPR' });
    expect(run.ofKind('inflate')[0].reason).toMatchObject({ from: 'tGPR', to: 'rGPR' });
  });
});

test.each(['register-coalescer', 'greedy'])('%s names the pass that must run first', (pass) => {
  expect(() => new Run(SWAP, { passes: [pass] })).toThrow(/run phi-node-elimination first/);
});
