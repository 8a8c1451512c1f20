import { expect, it } from 'vitest';
import { verifyMachine } from '../../src-core/check/verifier/machine/index.ts';
import { ASSIGNMENTS } from '../../src-core/mir/tables.ts';
import { Editor } from '../../src-core/timeline/editor.ts';
import { EVERYTHING, mirFile, read } from './samples.ts';

const RETURN = 'tBX_RET 14, $noreg';
const ONE = 't2MOVi 1, 14, $noreg, $noreg';
const COMPARE = 't2CMPri $r0, 0, 14, $noreg, implicit-def $cpsr';

function rulesBrokenBy(body: string, fields = '', change?: (edit: Editor) => void): string[] {
  const { fn, module, target } = read(
    mirFile('thumbv7m-none-eabi', `bb.0:\nliveins: $r0\n${body}`, fields),
  );
  change?.(new Editor(fn));
  return verifyMachine(fn, module, target).map(({ rule }) => rule);
}

it('accepts valid code, and trusts what it does not know', () => {
  const { fn, module, target } = read(EVERYTHING);
  expect(verifyMachine(fn, module, target)).toEqual([]);
  expect(rulesBrokenBy(`%0:mqpr = MYSTERY $p0, 3\n${RETURN}`)).toEqual([]);
});

it("accepts what LLVM's outliner and GlobalISel make", () => {
  const outlined = 'tBL 14, $noreg, @OUTLINED_FUNCTION_0, implicit-def $lr, implicit $r3';
  expect(rulesBrokenBy(`${outlined}\n${RETURN}`)).toEqual([]);
  const loop = '%1:_(s32) = G_PHI %0, %bb.0, %2, %bb.1\n%2:_(s32) = G_ADD %1, %1\nG_BR %bb.1';
  expect(rulesBrokenBy(`%0:_(s32) = COPY $r0\nbb.1:\n${loop}`)).toEqual([]);
});

it.each([
  ['operand-count', `$r1 = ${ONE}, 7`],
  ['operand-kind', `$r1 = tMOVr 4, 14, $noreg`],
  ['immediate-range', `$r1, dead $cpsr = tMOVi8 256, 14, $noreg`],
  ['implicit-operand', `t2CMPri $r0, 0, 14, $noreg`],
  ['register-class', `%0:gpr = ${ONE}`],
  ['register-class', `$r8, dead $cpsr = tMOVi8 1, 14, $noreg`],
  ['sub-register-class', `%0:rgpr = ${ONE}\n$r1 = COPY %0.gsub_0`],
  ['sub-register-class', `undef %0.gsub_1:gprpair = ${ONE}`],
  ['tie', `$r1 = t2MOVTi16 $r0, 1, 14, $noreg`],
  ['call-mask', `tBL 14, $noreg, @g, implicit-def $lr, implicit $sp`],
  ['reference', `$r1 = t2LDRpci %const.3, 14, $noreg`],
  ['terminator-position', `${RETURN}\n$r1 = ${ONE}`],
  ['undefined-physical-register', `$r1 = COPY $r2`],
  ['undefined-physical-register', `$r1 = COPY killed $r0\n$r2 = COPY $r0`],
  [
    'undefined-physical-register',
    `tBL 14, $noreg, @g, csr_aapcs, implicit-def $lr\n$r4 = COPY $r0`,
  ],
  ['undefined-virtual-register', `$r1 = COPY %0:gpr`],
  [
    'undefined-virtual-register',
    `${COMPARE}\nt2Bcc %bb.2, 0, $cpsr\nbb.1:\n%0:rgpr = ${ONE}\nbb.2:\n$r0 = COPY %0`,
  ],
  ['missing-edge', `successors:\nt2B %bb.1, 14, $noreg\nbb.1:`],
  ['unreached-edge', `successors: %bb.1, %bb.2\nt2B %bb.2, 14, $noreg\nbb.1:\nbb.2:`],
  ['fall-through', `successors: %bb.2\n${COMPARE}\nt2Bcc %bb.2, 0, $cpsr\nbb.1:\nbb.2:`],
  ['phi-operands', `%0:rgpr = ${ONE}\nbb.1:\n%1:rgpr = PHI %0, %bb.0, %0, %bb.1`],
  ['phi-position', `%0:rgpr = ${ONE}\nbb.1:\n%2:rgpr = ${ONE}\n%1:rgpr = PHI %0, %bb.0`],
])('finds a breach of %s (%#)', (rule, body) => {
  expect(rulesBrokenBy(`${body}\n${RETURN}`)).toEqual([rule]);
});

it('holds a function to the properties that it claims', () => {
  const twice = `%0:rgpr = ${ONE}\n%0:rgpr = ${ONE}\n${RETURN}`;
  expect(rulesBrokenBy(twice)).toEqual([]);
  expect(rulesBrokenBy(twice, 'isSSA: true\n')).toEqual(['single-definition']);
  expect(rulesBrokenBy(twice, '', (edit) => edit.setProperties(['no-vregs']))).toContain(
    'virtual-register',
  );
});

it("checks an assignment against the register's class", () => {
  const assigned = (name: string) =>
    rulesBrokenBy(`%0:tgpr = COPY $r0\n${RETURN}`, '', (edit) => edit.set(ASSIGNMENTS, 0, name));
  expect([assigned('r3'), assigned('r8')]).toEqual([[], ['register-class']]);
});

it('lets only a split stack go on after a return', () => {
  const text = mirFile(
    'thumbv7m-none-eabi',
    `bb.0:\nsuccessors: %bb.1\n${RETURN}\nbb.1:\n${RETURN}`,
  );
  const rules = ['', '"split-stack"'].map((attribute) => {
    const { fn, module, target } = read(text.replace('@f()', `@f() ${attribute}`));
    return verifyMachine(fn, module, target).map(({ rule }) => rule);
  });
  expect(rules).toEqual([['unreached-edge'], []]);
});

it("wants RISC-V's vector length set on every path, and again after a call", () => {
  const SET = 'dead $x0 = PseudoVSETIVLI 4, 208, implicit-def $vl, implicit-def $vtype';
  const USE = '$v8 = PseudoVID_V_M1 undef $v8, 4, 5, 0, implicit $vl, implicit $vtype';
  const CALL = 'PseudoCALL @g, csr_ilp32_lp64, implicit-def dead $x1';
  const objects = (body: string) => {
    const { fn, module, target } = read(mirFile('riscv64', `bb.0:\n${body}\nPseudoRET`));
    const violations = verifyMachine(fn, module, target);
    return violations.some(({ rule }) => rule === 'vector-length');
  };
  const bodies = [
    `${SET}\nbb.1:\n${USE}\nBEQ $x0, $x0, %bb.1\nbb.2:`,
    `${SET}\nbb.1:\n${USE}\n${CALL}\nBEQ $x0, $x0, %bb.1\nbb.2:`,
    `BEQ $x0, $x0, %bb.2\nbb.1:\n${SET}\nbb.2:\n${USE}`,
  ];
  expect(bodies.map(objects)).toEqual([false, true, true]);
});
