import { expect, test } from 'vitest';
import { bisectText } from '../../support/suspects.ts';
import { compileFor } from './support.ts';

const [HARD, SOFTFP] = ['thumbv7em-none-eabihf', 'thumbv7em-none-eabi'];
const [SINGLE, DOUBLE] = ['+vfp4d16sp', '+fp-armv8d16'].map(
  (unit) => `"target-features"="${unit}"`,
);
const sum = (type: string, unit: string, convention = '') =>
  `define ${convention} ${type} @f(${type} %a, ${type} %b) ${unit} {\n%r = fadd ${type} %a, %b\nret ${type} %r\n}`;

test.each([
  ['the hard-float ABI', HARD, sum('float', SINGLE), 'vadd.f32 s0, s0, s1'],
  ['fastcc under softfp', SOFTFP, sum('float', SINGLE, 'fastcc'), 'vadd.f32 s0, s0, s1'],
  ['a double', HARD, sum('double', DOUBLE), 'vadd.f64 d0, d0, d1'],
  ['a double in core registers', SOFTFP, sum('double', DOUBLE), 'vmov d1, r2, r3'],
  ['a double with no hardware', HARD, sum('double', SINGLE), 'vmov r3, s3'],
])('%s', async (_, target, text, line) => {
  expect(compileFor(target, text).code).toContain(line);
  expect((await bisectText(text, { target })).verdict).toBe('clean');
});

test('a single and a double that live across a call share no register, and are saved for the unwinder', () => {
  const { code, assembly } = compileFor(
    HARD,
    `declare void @g()
    define double @f(float %a, double %b) ${DOUBLE} {
      call void @g()
      %wide = fpext float %a to double
      %r = fadd double %wide, %b
      ret double %r
    }`,
  );
  const [single, double] = [/vmov.f32 s(\d+), s0/, /vmov.f64 d(\d+), d1/].map((move) =>
    Number(move.exec(code.join())?.[1]),
  );
  expect([single >> 1, double].sort()).toEqual([8, 9]);
  expect(assembly).toContain('.vsave {d8, d9}');
});

test("an A-profile interrupt handler may not overwrite the unit's registers", () => {
  const text = `@v = global float 1.0
    define void @f() "interrupt"="IRQ" "target-features"="+vfp3" {
      %x = load float, ptr @v
      %y = fmul float %x, %x
      store float %y, ptr @v
      ret void
    }`;
  const { failure } = compileFor('thumbv7a-none-eabi', text, { fails: true }).result;
  expect(failure?.message).toContain('interrupt handler');
});

test.each([
  ['i64', DOUBLE],
  ['double', SINGLE],
])("inline assembly that wants %s in the unit's registers is not given core ones", (type, unit) => {
  const text = `define void @f(${type} %a) ${unit} {
    call void asm sideeffect "vpush {$0}", "w"(${type} %a)
    ret void
  }`;
  const { failure } = compileFor(HARD, text, { fails: true }).result;
  expect(failure?.message).toContain(`'w' cannot take this operand of type ${type}`);
});
