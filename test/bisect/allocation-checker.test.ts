/** The checker follows values through loops, slots and constants, and catches each wrong turn. */
import { expect, test } from 'vitest';
import { environmentFor } from '../../src-core/backend/compile/environment.ts';
import { allocationBaseline, checkAllocation } from '../../src-core/check/allocation/checker.ts';
import { readUnit } from '../../src-core/mir/unit.ts';

import { ASSIGNMENTS, FRAME_OBJECTS } from '../../src-core/mir/tables.ts';
import { after, before } from '../../src-core/model/block.ts';
import { imm } from '../../src-core/model/operand.ts';

import { Editor } from '../../src-core/timeline/editor.ts';

/** %0 and %1 live round the loop and across its call; %2 is made and used within it. */
const LOOP = `
name: f
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $r0
    %0:tgpr = COPY $r0
    %1:tgpr, dead $cpsr = tMOVi8 7, 14, $noreg
  bb.1:
    successors: %bb.1, %bb.2
    tBL 14, $noreg, &g, csr_aapcs, implicit-def $lr, implicit $sp, implicit-def $r0
    %2:tgpr = COPY $r0
    %0:tgpr, dead $cpsr = tADDrr %0, %2, 14, $noreg
    tCMPr %0, %1, 14, $noreg, implicit-def $cpsr
    tBcc %bb.1, 1, $cpsr
  bb.2:
    $r0 = COPY %0
    tBX_RET 14, $noreg, implicit $r0
`;

function allocate(registers: string, hasForeignPasses = false) {
  const unit = readUnit({ path: 'loop.mir', text: `---${LOOP}` });
  const target = environmentFor(unit.module, { target: 'thumbv6m-none-eabi' }).target!;
  const fn = unit.readFunction('f', target);
  Object.assign(fn, { facts: { ...fn.facts, hasForeignPasses } });
  const baseline = allocationBaseline(fn, target);
  const edit = new Editor(fn);
  const find = (name: string) => fn.instrs().find(({ opcode }) => opcode.name === name)!;
  const regs = [fn.entry.first!, find('tMOVi8'), find('tBL').next!].map(({ result }) => result!);
  registers
    .split(' ')
    .forEach((name, index) => name !== '-' && edit.set(ASSIGNMENTS, regs[index], name));
  const check = () =>
    checkAllocation(baseline, fn)!.map(({ instr }) => fn.instr(instr!).opcode.name);
  return { target, edit, find, regs, check };
}

test.each([
  ['r4 r5 r0', []],
  ['r4 - -', []],
  ['r4 r5 r5', ['tCMPr']],
  ['r4 r1 r0', ['tCMPr']],
  ['r4 r5 r4', ['tADDrr']],
])('the assignment %s is wrong at %j', (registers, wrong) => {
  expect(allocate(registers).check()).toEqual(wrong);
});

test.each([
  [7, []],
  [8, ['tCMPr']],
])('a constant made again as %i', (value, wrong) => {
  const { edit, find, check } = allocate('r4 r1 r0');
  const original = find('tMOVi8');
  edit.setOperand(edit.insert(before(find('tCMPr')), original), 2, imm(value));
  edit.remove(original);
  expect(check()).toEqual(wrong);
});

test.each([
  ['in the loop', 'tBL', []],
  ['only ahead of the loop', 'tMOVi8', ['tADDrr']],
])('a spill %s', (_, place, wrong) => {
  const { target, edit, find, regs, check } = allocate('r1 r5 r0');
  const slot = edit.append(FRAME_OBJECTS, { kind: 'spill', size: 4, alignment: 4 });
  const low = target.registers.classNamed('tGPR');
  edit.insert(before(find(place)), target.instructions.spill(regs[0], low, slot, false));
  edit.insert(after(find('tBL')), target.instructions.reload(regs[0], low, slot));
  expect(check()).toEqual(wrong);
});

test("LLVM's store of an immediate in a slot, of unknown origin, is not taken for a spill of nothing", () => {
  const { target, edit, find, regs, check } = allocate('r4 r1 r0', true);
  const slot = edit.append(FRAME_OBJECTS, { kind: 'spill', size: 4, alignment: 4 });
  const low = target.registers.classNamed('tGPR');
  edit.insert(after(find('tBL')), target.instructions.reload(regs[1], low, slot));
  expect(check()).toEqual(['tCMPr']);
  const store = target.instructions.spill(regs[1], low, slot, false);
  edit.setOperand(edit.insert(before(find('tMOVi8')), store), 0, imm(7));
  edit.remove(find('tMOVi8'));
  expect(check()).toEqual([]);
});
