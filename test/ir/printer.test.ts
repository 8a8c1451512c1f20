import { expect, test } from 'vitest';
import { IR } from '../../src-core/ir/opcodes.ts';
import { printFunctionFile, printModule } from '../../src-core/ir/printer/index.ts';
import { irTokens } from '../../src-core/ir/printer/instruction.ts';
import { irNaming } from '../../src-core/ir/printer/naming.ts';
import { before } from '../../src-core/model/block.ts';
import { constantOperand, def, frameOperand, use } from '../../src-core/model/operand.ts';
import { joinTokens } from '../../src-core/model/token.ts';
import { functionType, I32, I64, PTR } from '../../src-core/model/type.ts';
import { Editor } from '../../src-core/timeline/editor.ts';
import { EVERY_CONSTRUCT, readIr, reprint, withoutComments } from './support.ts';

test('every construct is printed as it was written', () => {
  expect(withoutComments(reprint(EVERY_CONSTRUCT))).toBe(EVERY_CONSTRUCT);
});

test('typed pointers and debug intrinsics stay as LLVM 14 wrote them', () => {
  const text = `%s = type { i8*, void (%s*)* }

define void (%s*)* @f(%s* %0) {
  %2 = getelementptr inbounds %s, %s* %0, i64 0, i32 1
  call void @llvm.dbg.value(metadata void (%s*)** %2, metadata !0, metadata !DIExpression()), !dbg !0
  %3 = load void (%s*)*, void (%s*)** %2, align 8
  call void %3(%s* null)
  ret void (%s*)* %3
}

declare void @llvm.dbg.value(metadata, metadata, metadata)

!0 = !{}
`;
  expect(readIr(text).fn.instrs()[1].opcode).toBe(IR.dbg);
  expect(reprint(text)).toBe(text);
});

test('a file for one function declares the rest, and what needs their bodies', () => {
  const { module, functions } = readIr(EVERY_CONSTRUCT);
  const text = printFunctionFile(module, functions[1]);
  expect(text.match(/^define.*/gm)).toEqual(['define void @floats(ptr %p, float %x) {']);
  expect(text).toContain(
    'declare dso_local range(i32 0, 9) i32 @integers(i32 noundef signext, i32) local_unnamed_addr #0\n',
  );
  expect(text).toContain('@labels = external global [1 x ptr]\n');
  expect(text).toContain('declare i32 @summer(i32, i32)\n');
  expect(readIr(text).functions).toHaveLength(1);
});

const NUMBERED = `@at = global ptr blockaddress(@f, %4)
define i32 @f(i32 %0, POINTER %p) {
  %2 = add i32 %0, 1
  %3 = add i32 %0, 2
  br label %4
4:
  %5 = add i32 %0, 3
  ret i32 %5
}`;

function moveLastAddFirst(pointer) {
  const { module, fn } = readIr(NUMBERED.replace('POINTER', pointer));
  new Editor(fn).move(fn.lastBlock.first, before(fn.entry.first));
  return printModule(module, [fn]);
}

test('a moved value keeps its number, as a name if it is out of order', () => {
  expect(moveLastAddFirst('ptr')).toMatch(/%"5" = add i32 %0, 3\n +%2 = add[^]*ret i32 %"5"/);
});

test('for older LLVM, values are renumbered without gaps, and block addresses follow', () => {
  expect(moveLastAddFirst('i8*')).toMatch(
    /blockaddress\(@f, %5\)[^]*%2 = add i32 %0, 3[^]*\n5:.*\n +ret i32 %2/,
  );
});

test('what passes introduce is declared, and pieces are read back', () => {
  const { module, fn } = readIr('define i64 @f(i64 %x) {\n  ret i64 %x\n}');
  const edit = new Editor(fn);
  const [high, called, whole] = [I32, I32, I64].map((type) =>
    edit.createRegister({ type, name: 'x' }),
  );
  const add = (opcode, operands, detail) =>
    edit.insert(before(fn.entry.last), { opcode, operands, detail });
  const signature = {
    type: functionType(I32, [I32]),
    resultAttributes: [],
    parameterAttributes: [],
    functionAttributes: [],
  };
  add(IR.part, [def(high), use(fn.parameters[0])], { indexes: [32] });
  add(
    IR.call,
    [def(called), constantOperand({ kind: 'global', type: PTR, name: '__helper' }), use(high)],
    { signature },
  );
  add(IR.join, [def(whole), use(high), use(called)], { indexes: [0, 32] });

  const text = printModule(module, [fn]);
  expect(text).toContain('declare i32 @__helper(i32)');
  const read = readIr(text)
    .fn.instrs()
    .map(({ opcode, detail }) => [opcode.name, detail.indexes]);
  expect(read).toEqual([
    ['part', [32]],
    ['call', undefined],
    ['join', [0, 32]],
    ['ret', undefined],
  ]);
  expect(reprint(text)).toBe(text);
});

test('tokens name their operands, even in an instruction that is removed or broken', () => {
  const { fn, instr } = readIr('define i8 @f(i8 %a) {\n  %b = add i8 %a, 1\n  ret i8 %b\n}');
  const add = instr('b');
  const edit = new Editor(fn);
  edit.remove(add);
  const tokens = irTokens(fn, add, irNaming(fn)).filter(
    ({ operandIndex }) => operandIndex !== undefined,
  );
  expect(tokens.map(({ text, operandIndex, reg }) => [text, operandIndex, reg])).toEqual([
    ['%b', 0, 1],
    ['%a', 1, 0],
    ['1', 2, undefined],
  ]);
  edit.update(add, { operands: [add.operands[0], frameOperand(0)] });
  expect(joinTokens(irTokens(fn, add, irNaming(fn)))).toBe('%b = add ? %frame.0, ?');
});
