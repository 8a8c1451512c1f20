/** Options of llc that leave no trace in the IR, and promises in MIR, lead to no false accusation. */
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bisectSession } from '../../../src-main/services/bisect/index.ts';
import { spillway } from '../../support/process.ts';
import { scratchFolder } from '../../support/scratch.ts';

const FUSABLE = `define double @f(double %a, double %b) {
  %third = fdiv double %a, %b
  %product = fmul double %third, %b
  %error = fsub double %product, %a
  ret double %error
}`;
const SECOND = 'define float @f(float %a, float %b) {\n ret float %b\n}';
const LEAF = `define void @leaf(ptr %p) noinline {
  store i32 1, ptr %p
  ret void
}
define i32 @f(ptr %p) {
  call void @leaf(ptr %p)
  %v = load volatile i32, ptr %p
  ret i32 %v
}`;
const NO_WRAP = `name: f
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $w0, $w1
    %0:gpr32 = COPY $w0
    %1:gpr32 = COPY $w1
    %2:gpr32common = nsw ADDWrr %0, %1
    %3:gpr32 = SUBSWri %2, 0, 0, implicit-def $nzcv
    %4:gpr32 = CSINCWr $wzr, $wzr, 12, implicit $nzcv
    $w0 = COPY %4
    RET_ReallyLR implicit $w0
`;

test.each([
  // Its only result may be anything, so agreeing with it shows nothing.
  ['-mtriple=aarch64 -fp-contract=fast', 'f.ll', FUSABLE, 'inconclusive'],
  ['-mtriple=thumbv7em-none-eabi -mcpu=cortex-m4 -float-abi=hard', 'f.ll', SECOND, 'clean'],
  ['-mtriple=aarch64 -enable-ipra', 'f.ll', LEAF, 'clean'],
  ['-mtriple=aarch64 -run-pass=peephole-opt', 'f.mir', NO_WRAP, 'inconclusive'],
])('llc %s', async (options, file, text, verdict) => {
  const at = scratchFolder();
  writeFileSync(at(file), text);
  const llc = ['llc-22', ...options.split(' '), at(file), '-o', at('out')];
  expect(spillway(['capture', '--record', at('s'), '--', ...llc]).status).toBe(0);
  const { result } = await bisectSession({ session: at('s'), function: 'f' });
  expect(result.verdict, result.evidence.summary).toBe(verdict);
});
