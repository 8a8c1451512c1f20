/** The speed of compiling: SQLite beside llc, and a small file beside Node itself. */
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { irOf } from '../oracle/support/programs.ts';
import { straightLine } from '../support/generated-ir.ts';
import { cost, medianCosts, ratio, spillwayCommand, type Benchmark } from './measure.ts';

const ROUNDS = 3;

export const sqlite: Benchmark = (folder) => {
  const ir = irOf('sqlite', { target: 'aarch64', level: 'O2', scalar: true });
  const [assembly, session] = [join(folder, 'sqlite.s'), join(folder, 'sqlite.spillway')];
  const compile = spillwayCommand('compile', ir, '-o', assembly);
  const [llc, plain, recorded] = medianCosts(ROUNDS, [
    () => cost(folder, ['llc-22', '-O2', ir, '-o', assembly]),
    () => cost(folder, compile),
    () => cost(folder, [...compile, '--record', session]),
  ]);
  return [
    ratio('`compile --record` of SQLite against llc, wall time', recorded.wall, llc.wall, 1),
    ratio('The same, CPU time', recorded.cpu, llc.cpu),
    ratio('With against without `--record`, wall time', recorded.wall, plain.wall, 1.5),
    { measure: "SQLite's session", value: statSync(session).size / 1e6, unit: ' MB', limit: 80 },
    {
      measure: 'Peak memory while recording it',
      value: recorded.peakMegabytes,
      unit: ' MB',
      limit: 1500,
    },
  ];
};

export const startup: Benchmark = (folder) => {
  const input = join(folder, 'small.ll');
  writeFileSync(input, straightLine(30));
  // With extra certificates Node starts far slower, which three times over would flatter the ratio.
  delete process.env.NODE_EXTRA_CA_CERTS;
  const [node, ours] = medianCosts(21, [
    () => cost(folder, [process.execPath, '-e', '0']),
    () => cost(folder, spillwayCommand('compile', input)),
  ]);
  return [
    ratio('A small file against 3 × `node -e 0` + 150 ms', ours.wall, 3 * node.wall + 0.15, 1),
  ];
};
