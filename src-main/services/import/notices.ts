/** Words what the user should know about a log, and what went wrong with each of its functions. */
import type { Problem } from '../../../src-core/session/contents.ts';
import { firstFew } from '../../../src-core/session/reports/words.ts';
import type { FunctionHistory } from '../../../src-core/sources/dumps/history.ts';
import type { LogImporter } from '../../../src-core/sources/dumps/importer.ts';
import type { Reports } from '../../../src-core/sources/dumps/reports.ts';

export const NO_DUMPS =
  'LLVM writes dumps to standard error when it is given -print-after-all or -print-changed ' +
  '(clang: -mllvm -print-after-all; rustc: -C llvm-args=-print-after-all). ' +
  "LLVM 14's llc ignores -print-changed";
const NO_MACHINE_CODE =
  'The log has no machine code. opt, -emit-llvm and -flto stop before code generation; ' +
  'with -flto it runs in the linker, so pass -Wl,-mllvm,-print-after-all when linking.';
const NO_MODULE =
  'The log does not have its module, so bisect cannot execute its states. ' +
  'Import it with --module and the IR or MIR that LLVM was given.';
const INTERLEAVED =
  'Two runs of LLVM wrote into this log at the same time, so its later dumps are mixed and bisect ' +
  'will not judge them. Run one job at a time, use make --output-sync, or use spillway capture.';
const NAMES_SHOWN = 3;

/** LLVM's own errors, warnings and crash, as it printed them. */
export function llvmMessages({ crash, diagnostics, omitted }: Reports): string[] {
  return [
    ...new Set(diagnostics.map(({ text }) => `LLVM reported: ${text}`)),
    ...(omitted > 0 ? [`LLVM reported ${omitted} more warnings and remarks.`] : []),
    ...(crash ? [`The log ends in a crash:\n${crash.text}`] : []),
  ];
}

export function noticesOn(importer: LogImporter): string[] {
  const { modules, reports, isCut, isInterleaved } = importer;
  const histories = modules.flatMap(({ functions }) => [...functions.values()]);
  if (histories.length === 0) return isCut ? ['The log is cut short'] : [];
  const endsEarly = isCut || reports.crash !== undefined || importer.unfinished.length > 0;
  return [
    ...(isInterleaved ? [INTERLEAVED] : reports.crash ? [] : earlyEnd(importer)),
    ...(endsEarly || histories.some(({ isMachine }) => isMachine) ? [] : [NO_MACHINE_CODE]),
    ...(modules.some(({ source }) => !source) ? [NO_MODULE] : []),
  ];
}

function earlyEnd({ isCut, unfinished }: LogImporter): string[] {
  if (unfinished.length === 0) return isCut ? ['The log is cut short.'] : [];
  const names = unfinished.map(({ name }) => name);
  const start = isCut ? 'The log is cut short. It ends' : 'The log ends';
  const consequence = `so bisect cannot call ${unfinished.length > 1 ? 'them' : 'it'} clean`;
  return [
    `${start} before LLVM had finished with ${firstFew(names, NAMES_SHOWN)}, ${consequence}.`,
  ];
}

export function errorOf(history: FunctionHistory, { crash }: Reports): Problem | undefined {
  if (crash?.history === history) {
    const { summary, text, step, pass = history.running?.pass } = crash;
    return { kind: 'crashed', message: summary, stack: text, pass, step };
  }
  const error = history.diagnostics.find(({ severity }) => severity === 'error');
  if (error) return { message: `LLVM reported an error: ${error.message}` };
  const { unreadable } = history.steps;
  return unreadable === undefined
    ? undefined
    : { message: `no dump of it can be read: ${unreadable}` };
}

export function warningsOf({ diagnostics }: FunctionHistory): Problem[] {
  const warnings = diagnostics.filter(({ severity }) => severity === 'warning');
  return warnings.map(({ message }) => ({ message }));
}
