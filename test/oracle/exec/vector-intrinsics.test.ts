/** The generic intrinsics for vectors and for scaling do in IR what llc's code for them does. */
import { expect, test } from 'vitest';
import { FULL } from '../../support/process.ts';
import { objectionsFor, SLOW } from '../support/agreement.ts';

/** Each computes `%r` from the vectors `%a` and `%b`, the mask `%m`, the length `%n` and the pointer `%q`. */
// prettier-ignore
const OF_ANY_VECTOR = [
  'V stepvector()', 'V vector.reverse(V %a)', 'M get.active.lane.mask(i32 %n, i32 3)',
  'V vector.splice.left(V %a, V %b, i32 1)', 'V vector.splice.right(V %a, V %b, i32 1)',
  'W vector.interleave2(V %a, V %b)', 'i32 experimental.cttz.elts(M %m, i1 false)',
  'V vector.insert(V %a, <2 x i32> <i32 7, i32 9>, i64 2)', '<2 x i32> vector.extract(V %a, i64 2)',
  'V experimental.vector.compress(V %a, M %m, V %b)', 'V masked.expandload(ptr align 4 %q, M %m, V %b)',
  'void masked.compressstore(V %a, ptr align 4 %q, M %m)', 'V masked.load(ptr align 4 %q, M %m, V %b)',
  'i32 experimental.vector.extract.last.active(V %a, M %m, i32 %n)',
  'V vp.sub(V %a, V %b, M %m, i32 %n)', 'V vp.udiv(V %a, V %b, M %m, i32 %n)',
  'V vp.smax(V %a, V %b, M %m, i32 %n)', 'V vp.merge(M %m, V %a, V %b, i32 %n)',
  'V vp.select(M %m, V %a, V %b, i32 %n)', 'i32 vp.reduce.umin(i32 77, V %a, M %m, i32 %n)',
  'V vp.load(ptr align 4 %q, M %m, i32 %n)', 'void vp.store(V %a, ptr align 4 %q, M %m, i32 %n)',
];
// prettier-ignore
const OF_SCALABLE = [
  'i64 vscale()', 'i32 experimental.get.vector.length(i32 %n, i32 4, i1 true)',
  'V experimental.vp.reverse(V %a, M %m, i32 %n)', 'i32 vp.cttz.elts(M %m, i1 false, M splat (i1 true), i32 %n)',
  'V experimental.vp.splice(V %a, V %b, i32 -1, M %m, i32 3, i32 %n)',
  'V experimental.vp.strided.load(ptr align 4 %q, i64 -12, M %m, i32 %n)',
  'void experimental.vp.strided.store(V %a, ptr align 4 %q, i64 8, M %m, i32 %n)',
];
// prettier-ignore
const OF_SCALARS = [
  'i16 smul.fix.sat(i16 %h, i16 %k, i32 3)', 'i16 umul.fix(i16 %h, i16 %k, i32 2)', 'i16 clmul(i16 %h, i16 %k)',
  'i16 sdiv.fix(i16 %h, i16 %k, i32 4)', 'i16 udiv.fix.sat(i16 %h, i16 %k, i32 9)',
  'i64 lround(double %x)', 'i64 llrint(double %x)', 'double canonicalize(double %x)',
];

function callerOf(call: string, index: number, scale: string): string {
  const [, result, intrinsic] = /^(.*?) ([a-z][\w.]+\(.*)$/.exec(call)!;
  const isMask = result === 'M';
  const made = `call ${result} @llvm.${intrinsic}`;
  const ending = isMask
    ? `%r = ${made}\n  %s = sext M %r to V\n  store V %s, ptr %p`
    : result === 'void'
      ? made
      : `%r = ${made}\n  store ${result} %r, ptr %p`;
  return `define void @f${index}(ptr %p, ptr %q, i32 %count, i16 %h, i16 %k, double %x) {
  %a = load V, ptr %p, align 4
  %b = load V, ptr %q, align 4
  %m = icmp ult V %a, %b
  %n = urem i32 %count, 5
  ${ending}
  ret void
}`
    .replaceAll(/\bV\b/g, `<${scale}4 x i32>`)
    .replaceAll(/\bW\b/g, `<${scale}8 x i32>`)
    .replaceAll(/\bM\b/g, `<${scale}4 x i1>`);
}

const callers = (calls: readonly string[], scale: string, stride: number) =>
  calls.filter((_, at) => FULL || at % stride === 0).map((call, at) => callerOf(call, at, scale));

test("on fixed vectors and scalars, they agree with AArch64's code", SLOW, async () => {
  const functions = callers([...OF_ANY_VECTOR, ...OF_SCALARS], '', 3);
  expect(await objectionsFor('aarch64-linux-gnu')('llc-22', functions)).toEqual([]);
});

test("on scalable vectors, they agree with RISC-V's code under QEMU", SLOW, async () => {
  const functions = callers([...OF_SCALABLE, ...OF_ANY_VECTOR], 'vscale x ', 25);
  const command = 'llc-22 -mattr=+m,+d,+v -target-abi=lp64d';
  expect(await objectionsFor('riscv64-linux-gnu')(command, functions)).toEqual([]);
});
