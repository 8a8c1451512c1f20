/** `spillway diff`: finds where two sessions part, and compares their final code. */
import { Option, type Command } from 'commander';
import { structuredPatch } from 'diff';
import { COMPARED_MEASURES } from '../../src-core/analysis/comparison/parting.ts';
import type {
  DiffResult,
  DiffSide,
  FunctionDiff,
  ModuleDifference,
} from '../../src-core/session/reports/bisect.ts';
import { counted, excerptsOf } from '../../src-core/session/reports/words.ts';
import { diffSessions } from '../services/diff.ts';
import { InputError } from '../../src-core/support/errors.ts';
import { printRanking, rankSessions, type RankingFlags } from './ranking.ts';
import { readSession } from './sessions.ts';
import { recordWanted } from './survey.ts';
import { examples, Exit, indented, print, wholeNumber, withProgress } from './terminal.ts';
import { trustOption } from './trust.ts';

type Flags = Partial<RankingFlags>;

/** Beyond this many changed lines, a diff takes long to find and is no use to read. */
const MOST_CHANGES = 2000;

export function define(command: Command): void {
  command
    .description('find where two sessions part, or rank the functions whose size or spills differ')
    .argument('<left>', 'a .spillway file')
    .argument('<right>', 'another')
    .option('-f, --function <name>', 'a name, or a unique part of one; the default is all')
    .addOption(
      new Option('--by <measure>', 'rank the changes, and name the pass of each').choices(
        COMPARED_MEASURES,
      ),
    )
    .option('--top <count>', 'with --by, only this many of the largest changes', wholeNumber)
    .addOption(trustOption())
    .option('--json', 'print one JSON object; with --by, one for each function')
    .addHelpText(
      'after',
      examples(
        'spillway diff before.spillway after.spillway --by size',
        'spillway diff before.spillway after.spillway --function main',
      ),
    )
    .action(diff);
}

async function diff(leftPath: string, rightPath: string, flags: Flags): Promise<void> {
  if (flags.by) {
    const rankingFlags = { ...flags, by: flags.by };
    const ranking = await rankSessions(leftPath, rightPath, rankingFlags);
    if (ranking.changes.length > 0) process.exitCode = Exit.Finding;
    return printRanking(ranking, leftPath, rightPath, rankingFlags);
  }
  if (flags.top !== undefined) throw new InputError('--top needs --by size or --by spills');
  for (const path of [leftPath, rightPath]) await recordWanted(path, flags);
  const result = await readSession(leftPath, (left) =>
    readSession(rightPath, (right) =>
      withProgress((context) =>
        diffSessions({ left: left.path, right: right.path, function: flags.function }, context),
      ),
    ),
  );
  if (!result.same) process.exitCode = Exit.Finding;
  if (flags.json) return print(`${JSON.stringify(result)}\n`);
  for (const one of result.functions)
    await print(`${linesOf(one, leftPath, rightPath).join('\n')}\n\n`);
  for (const one of result.outside) await print(`${outsideLines(one).join('\n')}\n\n`);
  await print(`${counted(result.compared, 'function')} compared: ${conclusion(result)}\n`);
}

function conclusion({ same, functions, outside }: DiffResult): string {
  if (same) return 'the steps and the code are the same';
  const rest = `, with ${counted(outside.length, 'difference')} outside their bodies`;
  return `${functions.length} differ${outside.length > 0 ? rest : ''}`;
}

function outsideLines(difference: ModuleDifference): string[] {
  const [left = '(absent)', right = '(absent)'] = excerptsOf(difference);
  return [`The modules differ in ${difference.subject}`, ...indented([`- ${left}`, `+ ${right}`])];
}

function linesOf(
  { function: name, left, right, sameSteps, sameCode }: FunctionDiff,
  leftPath: string,
  rightPath: string,
): string[] {
  if (!left || !right) return [`${name} is only in ${left ? leftPath : rightPath}`];
  const size = ({ bytes, instructions }: DiffSide): string =>
    bytes === undefined ? counted(instructions, 'instruction') : counted(bytes, 'byte');
  const deed = ({ parting }: DiffSide): string =>
    parting ? `${parting.pass}, ${parting.kind}: ${parting.summary}` : 'it has no more steps';
  return [
    sameSteps
      ? `${name} has the same steps`
      : `${name} parts at step ${(left.parting ?? right.parting)?.step}`,
    ...indented(sameSteps ? [] : [`- ${deed(left)}`, `+ ${deed(right)}`]),
    sameCode
      ? `The final code is the same: ${size(left)}`
      : `The final code differs: ${size(left)}, then ${size(right)}`,
    ...indented(sameCode ? [] : changedLines(left.code ?? '', right.code ?? '')),
  ];
}

function changedLines(left: string, right: string): string[] {
  const patch = structuredPatch('', '', `${left}\n`, `${right}\n`, '', '', {
    context: 2,
    maxEditLength: MOST_CHANGES,
  });
  if (!patch) return ['(too many lines differ to show)'];
  return patch.hunks.flatMap(({ oldStart, lines }) => [`@@ line ${oldStart}`, ...lines]);
}
