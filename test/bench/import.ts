/** Importing a `-print-after-all` log of over 200 MB. llc takes minutes to write it, once. */
import { closeSync, openSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from '../oracle/support/cache.ts';
import { irOf } from '../oracle/support/programs.ts';
import { tool } from '../support/process.ts';
import { cost, spillwayCommand, type Benchmark } from './measure.ts';

export function largeLog(): string {
  const ir = irOf('stb', { target: 'aarch64', level: 'O2', scalar: true });
  return cached('stb-after-all.log', ir, (path) => {
    const log = openSync(path, 'w');
    tool(['llc-22', '-O2', '-print-after-all', ir, '-o', '/dev/null'], {
      stdio: ['ignore', 'pipe', log],
    });
    closeSync(log);
  });
}

export const importing: Benchmark = (folder) => {
  const [log, session] = [largeLog(), join(folder, 'imported.spillway')];
  const { wall, peakMegabytes } = cost(folder, spillwayCommand('import', log, '--record', session));
  const megabytes = statSync(log).size / 1e6;
  const sessionMegabytes = statSync(session).size / 1e6;
  return [
    {
      measure: `Importing a log of ${Math.round(megabytes)} MB`,
      value: megabytes / wall,
      unit: ' MB/s',
      limit: 20,
      atLeast: true,
    },
    { measure: 'Peak memory while importing it', value: peakMegabytes, unit: ' MB', limit: 500 },
    {
      measure: 'Its session against the log',
      value: sessionMegabytes / megabytes,
      unit: '×',
      limit: 0.05,
      detail: `${sessionMegabytes.toFixed(1)} MB`,
    },
  ];
};
