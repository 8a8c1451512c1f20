/** `spillway report`: writes a bug report that needs no Spillway. */
import type { Command } from 'commander';
import { reductionText } from '../../src-core/session/reports/reduction.ts';
import { report } from '../services/report/index.ts';
import { keepingTheBest, prepare, withReduceOptions, type ReduceFlags } from './reduce.ts';
import { examples, Exit, indented, print, warn } from './terminal.ts';

const LINES_SHOWN = 12;

export function define(command: Command): void {
  command
    .description('write a reduced input, a script that shows the fault, and the text of an issue')
    .requiredOption('-o, --output <folder>', 'the folder to write them in');
  withReduceOptions(command)
    .option('--force', 'replace an earlier report in that folder')
    .addHelpText('after', examples('spillway report f.spillway -o bug'))
    .action(run);
}

async function run(path: string, flags: ReduceFlags): Promise<void> {
  await prepare(path, flags);
  const made = await keepingTheBest(flags, (context) =>
    report({ ...flags, session: path }, context),
  );
  if (made.demonstration === 'code') {
    const cause = made.obstacle ? `, since ${made.obstacle}` : '';
    warn(`run.sh only notices when the code changes. No run of the code shows the fault${cause}`);
    process.exitCode = Exit.Inconclusive;
  }
  const lines = [
    reductionText(made),
    'run.sh fails, as it should:',
    ...indented(made.output.split('\n').slice(0, LINES_SHOWN)),
    `Wrote ${made.files.join(', ')} in ${flags.output}.`,
  ];
  await print(`${flags.json ? JSON.stringify(made) : lines.join('\n')}\n`);
}
