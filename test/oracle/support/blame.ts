/** Finds the miscompiled function of a program, by linking some of ours with the rest of llc's. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, tool } from '../../support/process.ts';
import { cached } from './cache.ts';
import { differenceFrom, type Trial } from './judge.ts';
import * as programs from './programs.ts';
import { functionSizes } from './size.ts';
import { assemble, emulate, link } from './toolchain.ts';

/** Undefined when the program runs right with llc's data and all our functions. */
export function blameFunction(
  program: programs.Program,
  build: programs.Build,
  { folder, flags = [] }: Trial,
): string | undefined {
  const { target } = build;
  const { ir, theirs } = replaceable(program, build);
  const stem = join(folder, `${programs.labelOf(program, build)}.mixed`);
  tool([process.execPath, CLI, 'compile', ir, '--function-sections', ...flags, '-o', `${stem}.s`]);
  const ours = assemble(target, `${stem}.s`);
  tool(['llvm-objcopy-22', '--weaken', ours]);
  const expected = programs.expectedOutputOf(program, build) ?? '';

  const failsWith = (chosen: readonly string[]): boolean => {
    // Our symbols are all weak and come first, so they win only where llc's are weakened too.
    const flagsOf = chosen.map((name) => `--weaken-symbol=${name}`);
    writeFileSync(`${stem}.flags`, flagsOf.join('\n'));
    tool(['llvm-objcopy-22', `@${stem}.flags`, theirs, `${stem}.theirs.o`]);
    const objects = [ours, `${stem}.theirs.o`, ...programs.companionsOf(program, build)];
    return differenceFrom(expected, emulate(target, link(target, objects, stem), 10)) !== undefined;
  };
  const names = [...functionSizes(theirs).keys()];
  if (!failsWith(names)) return undefined;
  let [good, bad] = [0, names.length];
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    if (failsWith(names.slice(0, middle))) bad = middle;
    else good = middle;
  }
  return names[good];
}

/** The program with every symbol global and in its own section, so that the linker can choose. */
function replaceable(
  program: programs.Program,
  build: programs.Build,
): { ir: string; theirs: string } {
  const original = programs.irOf(program, build);
  const label = `${programs.labelOf(program, build)}.global`;
  const ir = cached(`${label}.ll`, original, (path) => {
    const text = readFileSync(original, 'latin1').replaceAll(' fastcc ', ' ');
    writeFileSync(
      path,
      text.replace(/^(define|@\S+ =) (?:internal|private) /gm, '$1 hidden '),
      'latin1',
    );
  });
  const argv = [...programs.llcCommand(build), '-function-sections', '-filetype=obj', ir];
  return { ir, theirs: cached(`${label}.o`, argv, (path) => tool([...argv, '-o', path])) };
}
