/** Bisecting one function of about 500 instructions, beside the eight runs of llc that LLVM needs. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readUnit } from '../../src-core/compile/unit.ts';
import { irOf } from '../oracle/support/programs.ts';
import { tool } from '../support/process.ts';
import { cost, medianWall, ratio, spillwayCommand, type Benchmark } from './measure.ts';

const INSTRUCTIONS = 500;
const LLC_RUNS = 8;

export const bisect: Benchmark = (folder) => {
  const module = irOf('stb', { target: 'aarch64', level: 'O2', scalar: true });
  const { name, instructions } = nearestFunction(module);
  const [alone, session] = [join(folder, 'alone.ll'), join(folder, 'alone.spillway')];
  tool(['llvm-extract-22', '-S', `--func=${name}`, module, '-o', alone]);
  tool(spillwayCommand('compile', alone, '--record', session));
  const llc = medianWall(5, () => cost(folder, ['llc-22', '-O2', alone, '-o', '/dev/null']));
  const ours = medianWall(3, () => cost(folder, spillwayCommand('bisect', session), [0, 3]));
  const measure = `Bisecting \`${name}\` (${instructions} instructions) against ${LLC_RUNS} runs of llc`;
  return [ratio(measure, ours, LLC_RUNS * llc, 1)];
};

function nearestFunction(path: string): { name: string; instructions: number } {
  const unit = readUnit({ path, text: readFileSync(path, 'utf8') });
  const distance = ({ instructions }: { instructions: number }): number =>
    Math.abs(instructions - INSTRUCTIONS);
  return unit.functions
    .map(({ name }) => ({ name, instructions: unit.readFunction(name, undefined).instrCount }))
    .sort((one, other) => distance(one) - distance(other))[0];
}
