/** What makes the capture of a large module quick must change nothing that is recorded. */
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { functionSizes } from '../../../src-core/sources/output/object-sizes.ts';
import { ProbedFunction } from '../../../src-core/sources/probe/function.ts';
import { jobContext } from '../../../src-main/services/job.ts';
import { EventFile } from '../../../src-main/services/probe/event-file.ts';
import { Recording } from '../../../src-main/services/probe/recording.ts';
import { asSpace } from '../../../src-main/services/probe/sizes.ts';
import { packagePath } from '../../../src-main/system/installation.ts';
import { tool } from '../../support/process.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { irFor, runProbe } from './support.ts';

const SMALL = packagePath('test', 'oracle', 'probe', 'small.c');

test('functions that are begun before LLVM has finished them are recorded the same', async () => {
  const at = scratchFolder();
  await runProbe(irFor(SMALL, ['--target=aarch64-linux-gnu']), at);
  const whole = new Recording({ generator: at('events') });
  whole.end();
  await whole.recordAll(jobContext(), () => undefined);
  whole.close();

  const bytes = readFileSync(at('events'));
  const cut = bytes.indexOf('finished');
  writeFileSync(at('growing'), bytes.subarray(0, cut));
  const readSome = vi.spyOn(ProbedFunction.prototype, 'readSome');
  const growing = new Recording({ generator: at('growing') });
  const recorded = growing.recordAll(jobContext(), () => undefined);
  await pause(20);
  expect(readSome).not.toHaveBeenCalled();
  growing.spareCore();
  await vi.waitFor(() => expect(readSome).toHaveBeenCalled());
  expect(growing.functions).toEqual([]);
  readSome.mockRestore();
  appendFileSync(at('growing'), bytes.subarray(cut));
  growing.end();
  await recorded;
  growing.close();
  expect(whole.functions.length).toBeGreaterThan(1);
  expect(growing.functions).toEqual(whole.functions);
});

test("a function's text numbers a type with no name as its module does", async () => {
  const at = scratchFolder();
  writeFileSync(
    at('a.ll'),
    `%0 = type { i8 }\n%1 = type { i64, i32 }\n@g = global %0 zeroinitializer
    define ptr @f(ptr %p) { %q = getelementptr %1, ptr %p, i64 1, i32 1 \n ret ptr %q }`,
  );
  await runProbe(at('a.ll'), at);
  const file = new EventFile(at('events'));
  file.catchUp();
  const first = [...file.eventsOf(file.module.idOf('f')!)].flat().find(([name]) => name === 'ir');
  file.close();
  expect(first![1]).toContain('getelementptr %1, ptr %p');
});

test.for(['aarch64-linux-gnu', 'arm64-apple-macos'])(
  'on %s, the room that instructions take gives the sizes that they do',
  (triple) => {
    const at = scratchFolder();
    const inline = `define void @padded() { call void asm "nop; 1: .byte 1, 2, 3, 4; .p2align 5; ldr x0, =0x123456789; b 1b", "~{x0}"() \n ret void }\n`;
    writeFileSync(at('a.ll'), readFileSync(irFor(SMALL, [`--target=${triple}`]), 'utf8') + inline);
    const assembly = tool(['llc-22', '-O2', '-align-loops=32', at('a.ll'), '-o', '-']);
    const [sizes, expected] = [asSpace(assembly), assembly].map((text) => {
      writeFileSync(at('a.s'), text);
      tool(['llvm-mc-22', `-triple=${triple}`, '-filetype=obj', at('a.s'), '-o', at('a.o')]);
      return functionSizes(readFileSync(at('a.o')));
    });
    expect(asSpace(assembly)).not.toMatch(/^\tret/m);
    expect(expected.size).toBeGreaterThan(2);
    expect(sizes).toEqual(expected);
  },
);
