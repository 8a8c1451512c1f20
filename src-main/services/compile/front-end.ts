/** Gets the IR or MIR of a compile's input, choosing a target for source code that has none. */
import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { targetRefusal } from '../../../src-core/backend/registry.ts';
import { subtargetRequest } from '../../../src-core/machine/subtarget.ts';
import { InputError } from '../../../src-core/support/errors.ts';
import { statIfThere } from '../../system/atomic-file.ts';
import { quoteCommand } from '../../../src-core/support/quoting.ts';
import { refuseOverwrite } from '../../system/same-file.ts';
import {
  filesReadBy,
  findClang,
  isSourceCode,
  tripleOfClang,
  type ClangOptions,
} from '../clang.ts';
import { loadInput, type LoadedInput } from '../input.ts';
import type { CompileRequest } from './index.ts';

export interface FrontEndOutput extends LoadedInput {
  /** The sources and headers that clang read, if we ran it and anything depends on the list. */
  readonly filesRead: readonly string[];
  readonly warning?: string;
}

/** Of our targets, this one has the same sizes of types as most hosts. */
const STAND_IN_TARGET = 'aarch64-linux-gnu';

export async function runFrontEnd(
  request: CompileRequest,
  signal: AbortSignal,
): Promise<FrontEndOutput> {
  const { input, record, output, options } = request;
  if (typeof input !== 'string' || !isSourceCode(input) || !statIfThere(input)) {
    const loaded = await loadInput(input, { ...options, clang: request.clang }, signal);
    return { ...loaded, filesRead: [] };
  }
  const clang = { ...request.clang, path: await findClang({ file: input, clang: request.clang }) };
  const host = await hostWithoutBackEnd(input, { ...request, clang }, signal);
  const target = host ? STAND_IN_TARGET : options?.target;
  const settings = { ...options, clang, target, debugInfo: record !== undefined };
  const capture = ['spillway', 'capture', '--record', 'f.spillway', '--', clang.path, '-O2', '-g'];
  const warning =
    host &&
    `Spillway has no back end for ${host}, so ${input} is compiled for ${STAND_IN_TARGET}. ` +
      `Choose another with --target, or record what your own LLVM does for ${host} with: ` +
      quoteCommand([...capture, '-c', input]);
  const loaded = await loadInput(input, settings, signal).catch((error: unknown) => {
    if (!warning || !(error instanceof InputError)) throw error;
    throw new InputError(`${error.message}\n${warning}`);
  });
  refuseOverwrite(filesNamedIn(clang), [record, output]);
  const { command } = loaded.origin;
  const needsList = record !== undefined || (output !== undefined && output !== '-');
  const headers = command && needsList ? await filesReadBy(command, signal) : [];
  return { ...loaded, filesRead: [realpathSync.native(input), ...headers], warning };
}

/** Clang's own triple, if the user has named no target and we cannot compile for that one. */
async function hostWithoutBackEnd(
  file: string,
  { options = {}, clang }: CompileRequest,
  signal: AbortSignal,
): Promise<string | undefined> {
  const namesTarget = clang?.arguments?.some((one) => /^(?:--?target|-arch)\b/.test(one));
  // A list of passes may be all IR passes, which need no back end.
  if (options.target || options.passes || namesTarget) return undefined;
  const triple = await tripleOfClang({ file, clang }, signal);
  return triple && targetRefusal(subtargetRequest(triple)) ? triple : undefined;
}

/** Clang itself, its response files, and what its options name, such as a profile. */
function filesNamedIn({ path = '', arguments: own = [], directory = '' }: ClangOptions): string[] {
  const names = [path, ...own].map((argument) => argument.replace(/^@|^-[^=]*=/, ''));
  return names.map((name) => resolve(directory, name)).filter((file) => existsSync(file));
}
