/** The bytes of our code against llc's, over the real programs. */
import { csmithPrograms, type Build } from '../oracle/support/programs.ts';
import { compareSizes, geometricMean } from '../oracle/support/size.ts';
import type { Benchmark, Figure } from './measure.ts';

const BUILDS: readonly Build[] = [
  { target: 'thumbv6m', level: 'Oz' },
  { target: 'thumbv7m', level: 'Oz' },
  { target: 'aarch64', level: 'O2' },
];
const PROGRAMS = ['stb', 'xxhash', 'sqlite'];
const SEEDS = csmithPrograms(1, 10);

export const size: Benchmark = (folder) => BUILDS.map((build) => measure(build, folder));

/** The csmith seeds count as one program, by their total bytes. */
function measure(build: Build, folder: string): Figure {
  const ratioOver = (programs: readonly string[]): number => {
    const sizes = programs.map((program) => compareSizes(program, build, { folder }));
    const total = (side: 'ours' | 'llc'): number => sizes.reduce((sum, one) => sum + one[side], 0);
    return total('ours') / total('llc');
  };
  const ratios = [...PROGRAMS.map((program) => ratioOver([program])), ratioOver(SEEDS)];
  const names = [...PROGRAMS, `${SEEDS.length} csmith seeds`];
  return {
    measure: `Code bytes against llc, ${build.target} at -${build.level}`,
    value: geometricMean(ratios),
    unit: '×',
    limit: 1.15,
    detail: names.map((name, index) => `${name} ${ratios[index].toFixed(2)}`).join(', '),
  };
}
