/** Runs llvm-reduce, with this process as its test. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { startProgram } from '../../system/programs.ts';
import type { Scratch } from '../capture/run.ts';

/** It inherits a channel to us, so that a test does not have to start another Spillway. */
const TEST = '#!/bin/sh\necho "$1" >&3\nread -r status <&3\nexit "${status:-1}"\n';

/** `holds` is asked about each candidate, and ends the run by answering undefined. */
export async function runLlvmReduce(
  program: string,
  text: string,
  holds: (candidate: string) => Promise<boolean | undefined>,
  { scratch, signal }: Scratch,
): Promise<void> {
  const [test, input] = [join(scratch, 'test.sh'), join(scratch, 'start.ll')];
  writeFileSync(test, TEST, { mode: 0o700 });
  writeFileSync(input, text);
  const running = startProgram([program, `--test=${test}`, input, '-o', join(scratch, 'end.ll')], {
    directory: scratch,
    env: { ...process.env, TMPDIR: scratch },
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    signal,
  });
  const channel = running.child.stdio[3] as Duplex;
  // It may be stopped while its test waits for an answer.
  channel.on('error', () => undefined);
  try {
    for await (const path of createInterface({ input: channel })) {
      const answer = await holds(readFileSync(resolve(scratch, path), 'utf8'));
      if (answer === undefined) break;
      channel.write(answer ? '0\n' : '1\n');
    }
  } finally {
    running.stop();
    await running.ended;
    channel.destroy();
  }
}
