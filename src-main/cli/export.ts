/** `spillway export`: writes some of a session's functions as a web page, Markdown or a session. */
import type { Command } from 'commander';
import { extname } from 'node:path';
import type { FunctionEntry } from '../../src-core/session/contents.ts';
import type { ExportFormat } from '../../src-core/session/host/requests.ts';
import { readSavedView } from '../../src-core/session/saved-view.ts';
import { InputError } from '../../src-core/support/errors.ts';
import { exportFunctions } from '../services/export/index.ts';
import { findFunction } from '../services/find-function.ts';
import { checkedStep, openTimeline } from '../services/timelines.ts';
import type { Session } from '../store/session.ts';
import { forceOption, noSourcesOption } from './recording.ts';
import { readSession } from './sessions.ts';
import { recordWanted } from './survey.ts';
import { examples, inform, print, repeated, wholeNumber } from './terminal.ts';
import { trustOption } from './trust.ts';

interface Flags {
  readonly function?: string[];
  readonly output: string;
  readonly step?: number;
  readonly sources: boolean;
  readonly force?: boolean;
  readonly trust?: boolean;
  readonly json?: boolean;
}

const FORMATS: Readonly<Record<string, ExportFormat | undefined>> = {
  '.html': 'html',
  '.htm': 'html',
  '.md': 'md',
  '.spillway': 'spillway',
};

export function define(command: Command): void {
  command
    .description('write chosen functions as a web page, a Markdown report or a smaller session')
    .argument('<session>', 'a .spillway file')
    .requiredOption('-o, --output <file>', 'a .html, .md or .spillway file')
    .option(
      '-f, --function <name>',
      'a name, or a unique part of one; may be repeated; the default is all',
      repeated,
    )
    .option('--step <number>', 'the step to show; the default is where it was left', wholeNumber)
    .addOption(noSourcesOption())
    .addOption(forceOption())
    .addOption(trustOption())
    .option('--json', 'print one JSON object, with what the file discloses')
    .addHelpText('after', examples('spillway export f.spillway --function main -o main.html'))
    .action(async (path: string, flags: Flags) => {
      const format = FORMATS[extname(flags.output).toLowerCase()];
      if (!format) throw new InputError(`${flags.output} must end in .html, .md or .spillway`);
      for (const name of flags.function ?? [])
        await recordWanted(path, { ...flags, function: name });
      await readSession(path, (session) => run(session, format, flags));
    });
}

async function run(session: Session, format: ExportFormat, flags: Flags): Promise<void> {
  const { output: path, step, force } = flags;
  const entries = chosenFunctions(session, format, flags);
  if (step !== undefined) checkedStep(openTimeline(session, entries[0]), step);
  const functions = entries.map(({ id }) => id);
  const withoutSources = !flags.sources || !readSavedView(session.view()).layout.embedsSources;
  const request = { functions, format, path, step, force, withoutSources };
  const discloses = await exportFunctions(session, request);
  if (flags.json) return print(`${JSON.stringify({ file: path, discloses })}\n`);
  inform(`Whoever opens ${path} can read:`);
  for (const line of discloses) inform(`  ${line}`);
}

/** A step is of one function, and Markdown is about those that the user has worked on. */
function chosenFunctions(session: Session, format: ExportFormat, flags: Flags): FunctionEntry[] {
  const all = session.functions();
  const named = [...new Set(flags.function?.map((name) => findFunction(all, name)))];
  if (named.length > 0) return named;
  const recorded = all.filter(
    ({ hasTimeline, error }) => hasTimeline || (error && format !== 'md'),
  );
  if (recorded.length === 0) return [findFunction(all, '')];
  if (flags.step !== undefined) return [findFunction(recorded, '')];
  if (format !== 'md') return recorded;
  const noted = new Set(session.bookmarks().map((mark) => mark.function));
  const telling = recorded.filter(({ id, status }) => status !== 'ok' || noted.has(id));
  const left = recorded.find(({ id }) => id === readSavedView(session.view()).place?.function);
  return telling.length > 0 ? telling : [left ?? findFunction(recorded, '')];
}
