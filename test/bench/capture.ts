/** A capture with the probe, against the same command alone. The probe is built beforehand. */
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { irFor } from '../oracle/probe/support.ts';
import {
  cost,
  medianCosts,
  ratio,
  spillwayCommand,
  type Benchmark,
  type Figure,
} from './measure.ts';

const STB_IMAGE = '#define STB_IMAGE_IMPLEMENTATION\n#include <stb/stb_image.h>\n';
const X86 = ['--target=x86_64-linux-gnu'];
const LARGE_TARGETS = { 'x86-64': X86, AArch64: ['--target=aarch64-linux-gnu'] };

export const capture: Benchmark = (folder) => {
  const [session, source, empty] = ['s', 'stb_image.c', 'empty.c'].map((name) =>
    join(folder, name),
  );
  const capturing = (argv: readonly string[]) =>
    cost(
      folder,
      spillwayCommand('capture', '--probe', '--force', '--record', session, '--', ...argv),
    );
  const compare = (measure: string, rounds: number, limit: number, ...words: string[]) => {
    const argv = [...words, '-o', join(folder, 'output')];
    const [ours, alone] = medianCosts(rounds, [() => capturing(argv), () => cost(folder, argv)]);
    const { detail, ...figure } = ratio(measure, ours.wall, alone.wall, limit);
    const processor = `${(ours.cpu / alone.cpu).toFixed(1)}× in CPU time`;
    return { ours, figure: { ...figure, detail: `${detail}; ${processor}` } satisfies Figure };
  };
  writeFileSync(source, STB_IMAGE);
  writeFileSync(empty, 'void f(void) {}\n');
  capturing(['clang-22', '-c', empty, '-o', join(folder, 'output')]);
  const small = [
    compare('Capturing llc on stb_image', 3, 5, 'llc-22', '-O2', irFor(source, X86)),
    compare('Capturing clang on stb_image', 3, 8, 'clang-22', ...X86, '-O2', '-c', source),
  ];
  const large = Object.entries(LARGE_TARGETS).flatMap(([name, flags]) => {
    const input = irFor('sqlite', flags);
    const { ours, figure } = compare(
      `Capturing llc on SQLite, ${name}`,
      1,
      3,
      'llc-22',
      '-O2',
      input,
    );
    return [
      figure,
      { measure: 'Its session', value: statSync(session).size / 1e6, unit: ' MB', limit: 80 },
      {
        measure: 'Peak memory of its largest process',
        value: ours.peakMegabytes,
        unit: ' MB',
        limit: 1500,
      },
    ];
  });
  return [...small.map(({ figure }) => figure), ...large];
};
