/** Source variables are followed through our compiler's steps, without a trace in its code. */
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readDebugRecord } from '../../src-core/analysis/variables/debug-records.ts';
import { homeFinder } from '../../src-core/analysis/variables/homes.ts';
import { sourceNames } from '../../src-core/analysis/variables/source-names.ts';
import { rankSpillSlots } from '../../src-core/analysis/variables/spill-costs.ts';
import { Variables, variablesIn } from '../../src-core/analysis/variables/variables.ts';
import { SpillCauses } from '../../src-core/explain/allocation/spill-causes.ts';
import { describeValues } from '../../src-core/explain/values.ts';
import { GENERIC } from '../../src-core/mir/opcodes.ts';
import { imm, textOperand, use } from '../../src-core/model/operand.ts';
import { physReg } from '../../src-core/model/register.ts';
import { packagePath } from '../../src-main/system/installation.ts';
import { timeTravel } from '../support/time-travel.ts';

const NAMES = ['a', 'b', 'c', 'd', 'e', 'g'];
const TEXT = `declare i32 @next()
declare void @use(i32, i32)
declare void @fill(ptr, i64)
define void @f(ptr %p, i64 %wide) !dbg !1 {
  %buffer = alloca [4 x i32]
  #dbg_declare(ptr %buffer, !30, !DIExpression(), !3)
  #dbg_value(ptr %p, !31, !DIExpression(), !3)
  #dbg_value(i64 %wide, !32, !DIExpression(), !3)
  call void @fill(ptr %buffer, i64 %wide)
${NAMES.map((name, at) => `  %${name} = call i32 @next()\n  #dbg_value(i32 %${name}, !${10 + at}, !DIExpression(), !3)`).join('\n')}
  %early = xor i32 %b, 123456
  store i32 %early, ptr %p
  %at = getelementptr i32, ptr %p, i32 %a
  %element = load i32, ptr %at
  %sum = add i32 %element, 1, !dbg !4
  #dbg_value(i32 %sum, !10, !DIExpression(DW_OP_plus_uconst, 4, DW_OP_stack_value), !3)
${NAMES.map((name) => `  call void @use(i32 %${name}, i32 0)`).join('\n')}
  %late = xor i32 %g, 123456
  call void @use(i32 %sum, i32 %late)
  ret void
}
!1 = distinct !DISubprogram(name: "f", file: !2, line: 1)
!2 = !DIFile(filename: "f.c", directory: "/")
!3 = !DILocation(line: 2, scope: !1)
!4 = !DILocation(line: 9, scope: !1)
${NAMES.map((name, at) => `!${10 + at} = !DILocalVariable(name: "${name}", scope: !1, line: 3)`).join('\n')}
${['buffer', 'p', 'wide'].map((name, at) => `!${30 + at} = !DILocalVariable(name: "${name}", scope: !1, line: 1)`).join('\n')}`;

describe('in a Thumb-1 compile', () => {
  const target = 'thumbv6m-none-eabi';
  const { timeline, unit, assembly } = timeTravel(TEXT, { target });
  const variables = new Variables(timeline, sourceNames(timeline, unit.module));
  const { fn, lastStep, passes } = timeline;
  const after = (pass: string) => timeline.seek(passes.find(({ name }) => name === pass)!.lastStep);
  const namesAt = (instr, index) =>
    variablesIn(variables.inOperand(instr, index)).map(({ name }) => name);
  const callsOf = (callee: string) =>
    fn
      .instrs()
      .filter(({ operands }) =>
        operands.some((one) => one.kind === 'global' && one.text === callee),
      );

  test('the code is the same without the debug records', () => {
    expect(timeTravel(TEXT.replace(/ *#dbg_.*\n/g, ''), { target }).assembly).toBe(assembly);
  });

  test('after each step of allocation, each call is passed its own variable', () => {
    const from = passes.find(({ name }) => name === 'phi-node-elimination')!.firstStep;
    for (let step = from; step <= passes.find(({ name }) => name === 'greedy')!.lastStep; step++) {
      timeline.seek(step);
      const passed = callsOf('use').map((call) => {
        let setter = call.previous!;
        while (setter.operands[0].reg !== physReg('r0')) setter = setter.previous!;
        return namesAt(setter, 0).join();
      });
      expect(passed).toEqual([...NAMES, '']);
    }
  });

  test('both words of a wide value have its name, and an alloca has its variable', () => {
    after('isel');
    const named = fn.registers
      .entries()
      .filter(
        ([reg]) =>
          fn.defs(reg).length > 0 &&
          describeValues(variables, variables.inRegister(reg))?.text === 'wide',
      );
    expect(named).toHaveLength(2);
    expect(variables.ofSlot(0)).toEqual([{ name: 'buffer', line: 1 }]);
  });

  test('a temporary is an expression, even where a variable is computed from it', () => {
    after('greedy');
    const [sum] = fn.registers.entries().find(([, { name }]) => name === 'sum')!;
    expect(describeValues(variables, [variables.firstValue(sum)])).toEqual({
      variables: [],
      text: 'p[a] + 1',
      noun: 'the temporary `p[a] + 1`',
      line: 9,
    });
  });

  test('spills and reloads are told apart in the final code', () => {
    timeline.seek(lastStep);
    const withRole = (role: string) =>
      fn.instrs().filter((instr) => variables.rolesOf(instr).includes(role));
    const slots = rankSpillSlots(variables);
    expect(withRole('spill').map(({ opcode }) => opcode.name)).toEqual(slots.map(() => 'tSTRspi'));
    expect(new Set(withRole('reload').map(({ opcode }) => opcode.name))).toEqual(
      new Set(['tLDRspi']),
    );
  });

  test('a spilled variable lives in its slot from the store to the reload, for a stated cause', () => {
    timeline.seek(lastStep);
    const slot = rankSpillSlots(variables).find((one) => one.variables.length === 1)!;
    const [variable] = slot.variables;
    expect(homeFinder(variables, variable)()).toContainEqual({
      place: { slot: slot.slot },
      first: slot.accesses[0].instr,
      last: slot.accesses.at(-1)!.instr,
    });
    const { step, chain, sentence } = new SpillCauses(variables).storyOf(slot.hottest);
    expect(sentence).toMatch(
      /^`\w` is reloaded here because it lives across the call to `use` \(and \d other calls\), and \w+ values hold all 4 callee-saved registers at some point in its life\.$/,
    );
    expect(timeline.kind(step)).toBe('spill');
    expect(chain.map((one) => timeline.kind(one))).toContain('requeue');
    expect(timeline.position).toBe(lastStep);
  });
});

test('a constant that is loaded again is a rematerialisation, and its first load is not', () => {
  const text = readFileSync(packagePath('resources', 'examples', 'thumb1-calls.ll'), 'utf8');
  const { timeline, unit, kinds } = timeTravel(text, { function: 'cycle_colours' });
  const variables = new Variables(timeline, sourceNames(timeline, unit.module));
  const made = (step: number) =>
    timeline
      .seek(step)
      .instrs()
      .flatMap((instr) => variables.rematerialisedAt(instr) ?? []);
  expect(made(kinds.indexOf('remat'))).toEqual([]);
  expect(made(kinds.lastIndexOf('rewrite'))).toContain(kinds.lastIndexOf('remat') + 1);
});

describe('a debug instruction', () => {
  const [name, sp] = [textOperand('!"x"'), use(physReg('sp'))];
  const expression = (operations: string) => textOperand(`!DIExpression(${operations})`);
  const [direct, below] = [expression('DW_OP_LLVM_arg, 0'), 'DW_OP_constu, 8, DW_OP_minus'];

  test.each([
    ['DBG_VALUE', [sp, imm(0), name, expression(below)], { address: { base: sp, offset: -8 } }],
    [
      'DBG_VALUE_LIST',
      [name, expression(`DW_OP_LLVM_arg, 0, ${below}, DW_OP_deref`), sp],
      { address: { base: sp, offset: -8 } },
    ],
    ['DBG_VALUE_LIST', [name, direct, sp], { value: sp }],
    [
      'DBG_VALUE_LIST',
      [name, expression(`DW_OP_LLVM_arg, 0, ${below}, DW_OP_stack_value`), sp],
      {},
    ],
    [
      'DBG_INSTR_REF',
      [name, direct, textOperand('dbg-instr-ref(7, 1)')],
      { value: { number: 7, operand: 1 } },
    ],
    ['DBG_INSTR_REF', [imm(7), imm(1), name, expression('')], { value: { number: 7, operand: 1 } }],
  ])(
    '%s says where its variable is, unless that must be computed (%#)',
    (opcode, operands, expected) => {
      expect(readDebugRecord({ opcode: GENERIC[opcode], operands })).toEqual({
        variable: '!"x"',
        ...expected,
      });
    },
  );
});
