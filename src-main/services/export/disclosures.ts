/** What whoever gets an export can read in it, as a list for the user to approve. */
import type { GlobalValue, Module } from '../../../src-core/ir/module.ts';
import type { Command, FunctionEntry, SessionInfo } from '../../../src-core/session/contents.ts';
import { counted, firstFew } from '../../../src-core/session/reports/words.ts';
import { shortTitle } from '../../../src-core/support/short-name.ts';
import type { Session } from '../../store/session.ts';
import { quoteCommand } from '../../../src-core/support/quoting.ts';
import { demangle } from '../demangle.ts';
import type { Extract } from './extract.ts';

const MOST_NAMED = 6;

export function disclosuresOf(session: Session, { info, modules, files }: Extract): string[] {
  const entries = modules.flatMap(({ functions }) => functions);
  const inputs = modules.flatMap(({ module }) => module ?? []);
  return [
    `Every step of ${named(entries.map(({ name }) => name))}, with its reasons and its final code`,
    ...moduleDisclosures(inputs, entries),
    ...files.map(
      ({ path, linesKept }) => `${counted(linesKept, 'line')} of the source file ${path}`,
    ),
    ...workDisclosures(session, entries),
    ...originDisclosures(info),
    ...modules.flatMap(({ entry }) =>
      entry.compilation ? commandLine(entry.name, entry.compilation.command) : [],
    ),
  ];
}

export function markdownDisclosures(
  session: Session,
  info: SessionInfo,
  entries: readonly FunctionEntry[],
): string[] {
  return [
    `One step of ${named(entries.map(({ name }) => name))}, with its reason and the lines around its change`,
    ...workDisclosures(session, entries),
    ...originDisclosures({ ...info, notices: [] }),
  ];
}

function moduleDisclosures(
  modules: readonly Module[],
  entries: readonly FunctionEntry[],
): string[] {
  const own = new Set(entries.map(({ name }) => name));
  const others = modules
    .flatMap(({ globals }) => [...globals.values()])
    .filter(({ name }) => !own.has(name));
  const isData = (global: GlobalValue): boolean => global.kind === 'variable' && global.defined;
  const data = others.filter(isData);
  const declared = others.filter(
    (global) => !isData(global) && !/^(llvm\.|\d+$)/.test(global.name),
  );
  const hasDebugInformation = modules.some(({ namedMetadata }) => namedMetadata.has('llvm.dbg.cu'));
  return [
    declared.length > 0 &&
      `The names and types of what it refers to: ${named(declared.map(({ name }) => name))}`,
    data.length > 0 &&
      `The contents of the variables and strings that it refers to: ${named(data.map(({ name }) => name))}`,
    hasDebugInformation &&
      'Its debug information: the names of its variables, types and files, and their folders',
  ].filter((line) => line !== false);
}

function workDisclosures(session: Session, entries: readonly FunctionEntry[]): string[] {
  const ids = new Set(entries.map(({ id }) => id));
  const [notes, findings] = [session.bookmarks(), session.findings()].map(
    (rows) => rows.filter((row) => ids.has(row.function)).length,
  );
  const failures = entries.filter(({ error }) => error).length;
  return [
    notes > 0 && `Bookmarks and notes: ${notes}`,
    findings > 0 && `Answers of bisect, with their questions and evidence: ${findings}`,
    failures > 0 && `Messages of failures, with any backtrace: ${failures}`,
  ].filter((line) => line !== false);
}

function originDisclosures({ origin: { path, command }, options, notices }: SessionInfo): string[] {
  return [
    ...(path ? [`The path of the input: ${path}`] : []),
    ...(command ? [commandLine('the input', command)] : []),
    ...(options.plugins ?? []).map((plugin) => `The path of a plugin: ${plugin}`),
    ...(notices.length > 0 ? [`Notices about the whole session: ${notices.length}`] : []),
  ];
}

function commandLine(what: string, { directory, argv }: Command): string {
  return `The command that made ${what}, in ${directory}: ${quoteCommand(argv)}`;
}

function named(names: readonly string[]): string {
  return firstFew(names, MOST_NAMED, (name) => shortTitle(demangle(name)));
}
