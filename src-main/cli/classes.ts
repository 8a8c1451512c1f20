/** `spillway classes`: prints a target's register classes, and why each exists. */
import type { Command } from 'commander';
import { findTarget } from '../../src-core/backend/registry.ts';
import { RegisterFile } from '../../src-core/machine/registers/register-file.ts';
import {
  reportClasses,
  type ClassChanges,
  type ClassEntry,
} from '../../src-core/machine/registers/report.ts';
import { subtargetRequest } from '../../src-core/machine/subtarget.ts';
import { counted } from '../../src-core/session/reports/words.ts';
import { InputError } from '../../src-core/support/errors.ts';
import { examples, print, repeated } from './terminal.ts';

interface ClassesOptions {
  readonly target: string;
  readonly add?: readonly string[];
  readonly json?: boolean;
}

export function define(command: Command): void {
  command
    .description("print a target's register classes, declared and synthesised")
    .requiredOption('--target <triple>', 'such as thumbv7m or aarch64')
    .option('--add <name=expression>', 'show what declaring another class would change', repeated)
    .option('--json', 'print one JSON object')
    .addHelpText(
      'after',
      examples(
        'spillway classes --target thumbv7m',
        `spillway classes --target thumbv7m --add 'newGPR=(sequence "R%u", 0, 12)'`,
      ),
    )
    .action(classes);
}

async function classes({ target, add, json }: ClassesOptions): Promise<void> {
  const registers = findTarget(subtargetRequest(target))?.registers;
  if (!(registers instanceof RegisterFile)) {
    throw new InputError(
      `Spillway does not describe the registers of ${target}; try thumbv7m or aarch64`,
    );
  }
  const report = reportClasses(registers.description, add);
  if (json) return print(`${JSON.stringify(report)}\n`);
  const changes = report.changes ? [describeChanges(report.changes)] : [];
  return print(`${[...report.classes.map(describeClass), ...changes].join('\n\n')}\n`);
}

function describeClass({
  name,
  mirName,
  bits,
  allocatable,
  members,
  parents,
  reason,
}: ClassEntry): string {
  const size = `${counted(members.length, 'register')} of ${bits} bits`;
  return [
    `${name}: ${size}${allocatable ? '' : ', not allocatable'}`,
    `  members  ${inRanges(members).join(' ')}`,
    `  why      ${reason}`,
    ...(parents.length > 0 ? [`  within   ${parents.join(', ')}`] : []),
    ...(mirName === name.toLowerCase() ? [] : [`  in MIR   ${mirName}`]),
  ].join('\n');
}

/** `R0-R7` for three or more in a row. */
function inRanges(names: readonly string[]): string[] {
  const successor = (name = ''): string => name.replace(/(?<=^\D+)\d+$/, (n) => `${Number(n) + 1}`);
  const runs: string[][] = [];
  for (const name of names) {
    const run = runs.at(-1);
    if (run && successor(run.at(-1)) === name) run.push(name);
    else runs.push([name]);
  }
  return runs.flatMap((run) => (run.length < 3 ? run : `${run[0]}-${run.at(-1)}`));
}

function describeChanges({ added, renamed }: ClassChanges): string {
  return [
    'Changes:',
    ...added.map((name) => `  new      ${name}`),
    ...renamed.map(({ from, to }) => `  renamed  ${from} -> ${to}`),
  ].join('\n');
}
