/** How the time grows when the input is ten times as large. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hugeSwitch, manyBlocks, manyFunctions, straightLine } from '../support/generated-ir.ts';
import { cost, medianWall, ratio, spillwayCommand, type Benchmark } from './measure.ts';

const SHAPES = [
  { what: 'functions', make: manyFunctions, size: 200 },
  { what: 'instructions in one block', make: straightLine, size: 10_000 },
  { what: 'blocks', make: manyBlocks, size: 2000 },
  { what: 'cases of a switch', make: hugeSwitch, size: 1000 },
];

export const scaling: Benchmark = (folder) => {
  const time = (text: string, runs: number): number => {
    const input = join(folder, 'scaling.ll');
    writeFileSync(input, text);
    const outputs = ['-o', `${input}.s`, '--record', `${input}.spillway`];
    return medianWall(runs, () =>
      cost(folder, spillwayCommand('compile', input, '--jobs=1', ...outputs)),
    );
  };
  // Start-up would flatter the ratio, so it is taken off both times.
  const startup = time(straightLine(5), 3);
  return SHAPES.map(({ what, make, size }) => {
    const [small, large] = [size, 10 * size].map((count) => time(make(count), 1) - startup);
    return ratio(`Ten times the ${what} (from ${size.toLocaleString('en-US')})`, large, small, 15);
  });
};
