/** `spillway spills`: ranks the spill slots of a session. */
import type { Command } from 'commander';
import { showFrequency } from '../../src-core/explain/allocation/greedy/evidence.ts';
import type { FunctionEntry } from '../../src-core/session/contents.ts';
import { counted } from '../../src-core/session/reports/words.ts';
import { demangle } from '../services/demangle.ts';
import { findFunction } from '../services/find-function.ts';
import { listSpills, type SpillEntry } from '../services/spills.ts';
import type { Session } from '../store/session.ts';
import { readSession } from './sessions.ts';
import { recordWanted } from './survey.ts';
import { examples, inform, print, warn } from './terminal.ts';
import { trustOption } from './trust.ts';

interface SpillsOptions {
  readonly function?: string;
  readonly trust?: boolean;
  readonly json?: boolean;
}

export function define(command: Command): void {
  command
    .description('rank the spill slots by cost, each with its variables and the reason')
    .argument('<session>', 'a .spillway file')
    .option('-f, --function <name>', 'only this function: a name, or a unique part of one')
    .option('--json', 'print one JSON object a line')
    .addOption(trustOption())
    .addHelpText('after', examples('spillway spills f.spillway --function decode'))
    .action(async (path: string, options: SpillsOptions) => {
      await recordWanted(path, options, ({ spills = 0 }) => spills > 0);
      await readSession(path, (session) => spills(session, options));
    });
}

async function spills(session: Session, options: SpillsOptions): Promise<void> {
  const all = session.functions();
  const chosen = options.function === undefined ? all : [findFunction(all, options.function)];
  for (const notice of session.info.notices) warn(notice);
  let listed = 0;
  for (const fn of chosen) {
    const entries = fn.hasTimeline ? listSpills(session, fn) : [];
    listed += entries.length;
    const json = entries.map((entry) => `${JSON.stringify(entry)}\n`);
    await print(options.json ? json.join('') : asText(fn, entries));
    if (fn.error) warn(`${demangle(fn.name)} failed: ${fn.error.message}`);
    else if (!fn.hasTimeline && options.function !== undefined)
      warn(`${demangle(fn.name)} was not recorded`);
  }
  if (listed === 0) inform('The recorded code has no spill slots.');
}

function asText(fn: FunctionEntry, entries: readonly SpillEntry[]): string {
  return entries.length === 0 ? '' : `${demangle(fn.name)}:\n${entries.map(describe).join('')}`;
}

function describe(entry: SpillEntry): string {
  const { slot, variables, temporaries, stores, reloads, cost, loop, step, chain, summary } = entry;
  const held = [...variables, ...temporaries].join('; ');
  const place =
    loop &&
    `, in the loop at ${loop.line ? `line ${loop.line}` : loop.header} (depth ${loop.depth})`;
  const after = chain.length > 1 ? `, after ${chain.slice(0, -1).join(', ')}` : '';
  return (
    `  %stack.${slot}${held && `  ${held}`}\n` +
    `    cost ${showFrequency(cost)}: ${counted(stores, 'store')} and ${counted(reloads, 'reload')}${place ?? ''}\n` +
    `    step ${step}${after}: ${summary}\n`
  );
}
