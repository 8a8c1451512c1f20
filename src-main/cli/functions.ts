/** `spillway functions`: lists a session's functions, with their sizes and spills. */
import { Option, type Command } from 'commander';
import { counted } from '../../src-core/session/reports/words.ts';
import { demangle } from '../services/demangle.ts';
import {
  listFunctions,
  MEASURES,
  type FunctionFigures,
  type Measure,
} from '../services/functions.ts';
import type { Session } from '../store/session.ts';
import { readSession } from './sessions.ts';
import { examples, inform, print } from './terminal.ts';

interface FunctionsOptions {
  readonly by?: Measure;
  readonly all?: boolean;
  readonly json?: boolean;
}

const COLUMNS = ['size', 'spills', 'reloads', 'steps'] as const;

export function define(command: Command): void {
  command
    .description("list a session's functions, with their sizes in bytes, spills and reloads")
    .argument('<session>', 'a .spillway file')
    .addOption(new Option('--by <measure>', 'put the largest first').choices(MEASURES))
    .option('--all', 'also list the functions that were inlined away')
    .option('--json', 'print one JSON object a line')
    .addHelpText('after', examples('spillway functions f.spillway --by spills'))
    .action((path: string, options: FunctionsOptions) =>
      readSession(path, (session) => list(session, options)),
    );
}

async function list(session: Session, { by, all, json }: FunctionsOptions): Promise<void> {
  const rows = listFunctions(session, by);
  const shown = rows.filter(({ inlinedAway }) => all || !inlinedAway);
  const lines = json ? shown.map((row) => JSON.stringify(row)) : asTable(shown);
  await print(lines.map((line) => `${line}\n`).join(''));
  const hidden = rows.length - shown.length;
  if (hidden > 0 && !json) inform(`--all also lists ${counted(hidden, 'function')} inlined away`);
}

function asTable(rows: readonly FunctionFigures[]): string[] {
  const namesModules = new Set(rows.map(({ module }) => module)).size > 1;
  const line = (cells: readonly string[], name: string): string =>
    `${cells.map((cell) => cell.padStart(8)).join('')}  ${name}`;
  const title = (row: FunctionFigures): string => {
    const remarks = [
      namesModules && row.module,
      row.status !== 'ok' && row.status,
      row.inlinedAway && 'inlined away',
    ].filter(Boolean);
    return demangle(row.function) + (remarks.length > 0 ? `  (${remarks.join(', ')})` : '');
  };
  const cells = (row: FunctionFigures): string[] => COLUMNS.map((name) => `${row[name] ?? '-'}`);
  return [line(COLUMNS, 'function'), ...rows.map((row) => line(cells(row), title(row)))];
}
