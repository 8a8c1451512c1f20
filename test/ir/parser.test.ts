import { describe, expect, test } from 'vitest';
import { parseConstant, parseModule, readFunction } from '../../src-core/ir/parser/index.ts';
import { NESTING_LIMIT } from '../../src-core/ir/parser/lexer.ts';
import { printModule } from '../../src-core/ir/printer/index.ts';
import { formatDiagnostic, InputError } from '../../src-core/support/errors.ts';
import { manyBlocks } from '../support/generated-ir.ts';
import { EVERY_CONSTRUCT, readIr, reprint } from './support.ts';

function errorOf(text) {
  try {
    readIr(text);
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    return error;
  }
  throw new Error('the text was accepted');
}

const inFunction = (body) => `define i32 @f(i32 %a, ptr %p) {\n${body}\n}\n`;

describe('the model', () => {
  const { module, functions } = readIr(EVERY_CONSTRUCT);

  test('has globals under their unescaped names', () => {
    expect(module.globals.get('café')).toMatchObject({
      linkage: 'internal',
      section: '.data.x',
      alignment: 8,
    });
    expect(module.globals.get('shared')).toMatchObject({ comdat: 'shared', visibility: 'hidden' });
    expect(module.globals.get('outside')).toMatchObject({ defined: false, threadLocal: true });
    expect(module.globals.get('0').initializer().bytes).toBe('a";\\\xff\0');
    expect(module.assembly).toEqual(['.set answer, 42']);
  });

  test('has attributes and metadata by field', () => {
    const values = module.attributeGroups.get('#0').map(({ name, value }) => [name, value]);
    expect(values).toEqual([
      ['nounwind', undefined],
      ['memory', 'argmem: read'],
      ['alignstack', '8'],
      ['frame-pointer', 'all'],
    ]);
    expect(module.metadata('!1').fields.get('directory')).toBe('"a (b), c"');
    expect(module.metadata('!2').elements).toEqual(['i32 2', '!"Debug Info Version"', 'i32 3']);
  });

  test('gives instructions their line and location, and keeps debug uses apart', () => {
    const [fn] = functions;
    const [add, record] = fn.instrs();
    expect(EVERY_CONSTRUCT.split('\n')[add.line - 1]).toContain('%2 = add');
    expect([add.location, record.location, record.opcode.name]).toEqual(['!7', '!7', 'dbg']);
    expect([fn.uses(add.result).length, fn.debugUses(add.result).length]).toEqual([1, 2]);
  });

  test('numbers blocks in the order of the text, and marks those whose address is taken', () => {
    const blocks = readFunction(module, 'jumps').blocks();
    expect(blocks.map(({ id }) => id)).toEqual([0, 1, 2, 3, 4, 5]);
    expect(blocks.filter(({ detail }) => detail.addressTaken).map(({ id }) => id)).toEqual([2]);
  });

  test.each([
    ['i8 -1', { value: 255n }],
    ['i16 u0x8001', { value: 0x8001n }],
    ['i32 zeroinitializer', { kind: 'int', value: 0n }],
    ['float 0x3FB99999A0000000', { bits: 0x3dcccccdn }],
    ['float 0x36A0000000000000', { bits: 1n }],
    ['float 0xFFF8000020000000', { bits: 0xffc00001n }],
    ['half 1.5', { bits: 0x3e00n }],
    ['fp128 0xL00000000000000013FFF000000000000', { bits: (0x3fffn << 112n) | 1n }],
    ['[2 x i8] c"é"', { bytes: '\xc3\xa9' }],
  ])('reads the constant %s', (text, expected) => {
    expect(parseConstant(module, text)).toMatchObject(expected);
  });
});

describe('errors', () => {
  test('show the place, the line and a caret', () => {
    const { message, place } = errorOf(inFunction('  %x = add i32 %a, %b\n  ret i32 %x'));
    expect(formatDiagnostic(message, place)).toBe(
      'input.ll:2:20: error: the value %b is not defined\n  %x = add i32 %a, %b\n                   ^',
    );
  });

  test.each([
    [inFunction('  %x = frob i32 %a'), "2:8 expected an instruction, found 'frob'"],
    [inFunction('  ret i64 %a'), '2:11 %a has the type i32, not i64'],
    [inFunction('  br label %gone'), '2:12 the block %gone is not defined'],
    [inFunction('  %a = add i32 1, 2'), '2:3 %a is defined twice'],
    [inFunction('  %x = add i32 1, 2'), '3:1 the block before this has no terminator'],
    [inFunction('  %0 = add i32 1, 2'), '2:3 %0 is defined twice'],
    [inFunction('  %x = store i32 1, ptr %p'), '2:3 this store has no result'],
    [inFunction('  %x = load i32, ptr %p, align 3'), '2:32 an alignment must be a power of two'],
    [inFunction('  call void @g()'), '2:13 the global @g is not defined'],
    [inFunction('  call void (i8) %p(i32 1)'), '2:20 the arguments do not fit void (i8)'],
    [inFunction('  ret i32 0, !dbg !9'), '2:19 the metadata !9 is not defined'],
    [inFunction('  %x = extractvalue {i8} undef, 1'), '2:33 { i8 } has no member 1'],
    [
      inFunction('  %größe = add i32 1, 2'),
      "2:6 unexpected character 'ö'; put such a name in quotes",
    ],
    ['define void @f() {\n  ret void\n', "1:18 this '{' is not closed"],
    ['@x = global float 0.1', '1:19 this is not a constant of type float'],
    ['@x = global [2 x i8] [i8 1]', '1:22 this constant cannot have the type [2 x i8]'],
    ['@x = global [2 x i8] c"abc"', '1:22 a string of 3 bytes cannot be [2 x i8]'],
    ['@x = global %gone zeroinitializer', '1:13 the type %gone is not defined'],
    ['@x = global i8 0\n@x = global i8 1', '2:1 @x is already defined on line 1'],
    [
      inFunction('  #dbg_value(i32 1, !DIArgList(i32 %a), !{})'),
      '2:21 only a debug record may begin',
    ],
    ['@x = global i0 0', '1:13 an integer must have from 1'],
    ['%a = type { %b }\n%b = type { [1 x %a] }', '1:1 %a contains itself'],
    ['target datalayout = "e-i64:0"', "1:8 'i64:0' has no meaning"],
    ['int main(void) { return 0; }', '1:1 this is not LLVM IR'],
    ['BC\ufffd\ufffd5', '1:1 this is LLVM bitcode'],
  ])('locate the fault in %j', (text, expected) => {
    const { place, message } = errorOf(text);
    expect(`${place.line}:${place.column} ${message}`).toContain(expected);
  });
});

describe('files as people save them', () => {
  const clean = reprint(EVERY_CONSTRUCT);

  test.each([
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['a byte-order mark', (text) => `\ufeff${text}`],
    ['tabs', (text) => text.replace(/^ +/gm, '\t')],
    ['no final newline', (text) => text.trimEnd()],
    ['trailing blanks', (text) => text.replace(/(.)\n/g, '$1 \n')],
    ['comments in any script', (text) => text.replace(/(.)\n/g, '$1 ; 注释 " { \n')],
  ])('%s changes nothing', (_, save) => {
    expect(reprint(save(EVERY_CONSTRUCT))).toBe(clean);
  });

  test('a quoted name means the same with or without escapes', () => {
    const { fn } = readIr('define i8 @"函数"(i8 %"é") {\n  ret i8 %"\\C3\\A9"\n}');
    expect([fn.name, fn.register(fn.parameters[0]).name]).toEqual(['函数', 'é']);
  });
});

describe('limits', () => {
  const nested = (depth) => `@x = external global ${'[1 x '.repeat(depth)}i8${']'.repeat(depth)}`;

  test('nesting is taken up to the limit, and refused beyond it', () => {
    expect(readIr(nested(NESTING_LIMIT)).module.globals.size).toBe(1);
    const chain = Array.from({ length: 50_000 }, (_, at) => `%t${at} = type { %t${at + 1} }\n`);
    for (const text of [
      nested(100_000),
      `@x = external global i8${'*'.repeat(100_000)}`,
      `@x = global i8 ${'add (i8 '.repeat(100_000)}`,
      `${chain.join('')}%t50000 = type {}`,
    ]) {
      expect(errorOf(text).message).toContain(`nested more than ${NESTING_LIMIT} deep`);
    }
  });

  test('a function of 100,000 blocks is read', () => {
    expect(readIr(manyBlocks(100_000)).fn.allBlocks.length).toBeGreaterThanOrEqual(100_000);
  });

  test('initialisers of 20 MB on one line are read and printed', () => {
    const [bytes, words] = [7_000_000, 2_000_000];
    const text = `@a = global [${bytes} x i8] c"${'\\80'.repeat(bytes)}"\n@b = global [${words} x i32] [${'i32 12345, '.repeat(words - 1)}i32 1]\n`;
    const module = parseModule({ path: 'big.ll', text });
    expect(module.globals.get('a').initializer().bytes === '\x80'.repeat(bytes)).toBe(true);
    expect(module.globals.get('b').initializer().elements.length).toBe(words);
    expect(printModule(module, []) === text).toBe(true);
  });
});
