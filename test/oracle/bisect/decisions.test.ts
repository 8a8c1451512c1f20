/** A fault in one of LLVM's own decisions is blamed on that step. One that does no harm counts as a miss. */
import { expect, test } from 'vitest';
import { bisect } from '../../../src-core/check/bisect/bisect.ts';
import { Investigation } from '../../../src-core/check/bisect/investigation.ts';
import { stackOf } from '../../../src-core/explain/llvm/probe-reasons.ts';
import { opcodeResolver } from '../../../src-core/mir/opcodes.ts';
import { withSession } from '../../../src-main/library.ts';
import { Suspects } from '../../../src-main/services/bisect/suspects.ts';
import { packagePath } from '../../../src-main/system/installation.ts';
import { CLI, FULL, tool } from '../../support/process.ts';
import { Random } from '../../support/random.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { FaultyTimeline, pickFault } from './planted.ts';

const FAULTS = FULL ? 100 : 12;
const SOURCE = packagePath('test', 'oracle', 'import', 'varied.c');

test.each(['x86_64-linux-gnu', 'riscv64-linux-gnu'])('%s', async (triple) => {
  const path = scratchFolder();
  tool(['clang-22', `--target=${triple}`, '-O2', '-S', '-emit-llvm', SOURCE, '-o', path('f.ll')]);
  const command = ['llc-22', '-O2', path('f.ll'), '-o', path('f.s')];
  tool([process.execPath, CLI, 'capture', '--record', path('f.spillway'), '--', ...command]);
  const misses: string[] = [];
  await withSession(path('f.spillway'), async (session) => {
    const ofSession = new Suspects(session);
    const suspects = session.functions().map((entry) => ofSession.of(entry));
    const planted = new Set<string>();
    for (let seed = 0; planted.size < FAULTS; seed++) {
      const random = new Random(seed);
      const suspect = random.pick(suspects);
      const [sound, resolve] = [suspect.open(), opcodeResolver(suspect.machine)];
      const fault = pickFault(sound, resolve, random);
      const key = `${sound.fn.name}: ${fault?.kind} at ${fault?.step}`;
      if (!fault || planted.has(key)) continue;
      planted.add(key);
      const open = () => new FaultyTimeline(sound.recording, resolve, fault);
      const { verdict, firstStep, step, evidence } = await bisect(
        new Investigation({ ...suspect, open }),
      );
      const { pass, reason } = sound.step(fault.step);
      if (step === fault.step && (firstStep === step || !sound.isSettled(step - 1)))
        expect(evidence.madeBy ?? []).toEqual(stackOf(reason));
      else misses.push(`${key} of ${pass}: ${verdict} at ${step}`);
    }
  });
  if (FULL) console.log(`${triple}: ${FAULTS - misses.length} of ${FAULTS}`, misses);
  // A dozen faults say little, so the quick run only notices a collapse.
  expect(misses.length, misses.join('\n')).toBeLessThanOrEqual(FAULTS * (FULL ? 0.1 : 0.25));
});
