/** Captures a session's command again, with another tool or more arguments. Its outputs are not touched. */
import { basename, resolve } from 'node:path';
import type { Command, Compilation } from '../../src-core/session/contents.ts';
import { InputError } from '../../src-core/support/errors.ts';
import { refuseRedacted } from '../store/redaction.ts';
import { withSession, type Session } from '../store/session.ts';
import type { RecordingChoices } from '../store/session-writer.ts';
import { refuseOverwrite } from '../system/same-file.ts';
import { capture } from './capture/index.ts';
import { withHome } from './capture/tool.ts';
import { jobContext, type JobContext } from './job.ts';
import { figuresOf } from './survey/figures.ts';
import { recordSurvey, surveyCommands } from './survey/index.ts';
import { compileBitcode } from './survey/rustc.ts';
import { compilationOf } from './survey/timelines.ts';
import { isOfDumpsAlone } from './timelines.ts';

export interface Variation {
  /** The program to run in place of the stored one. */
  readonly tool?: string;
  /** They go after the stored arguments, so that they win. */
  readonly arguments?: readonly string[];
}

export interface RerunRequest extends Variation, RecordingChoices {
  readonly session: string;
  readonly record: string;
}

export interface RerunReport {
  readonly notices: readonly string[];
  /** How the command ended, if not with status 0. */
  readonly failure?: string;
}

interface FileCommand extends Compilation {
  readonly bitcode: Uint8Array | undefined;
  readonly name: string;
}

/** What `rerun` would run, for the user to agree to. */
export function commandsOfRerun(session: Session, variation: Variation): Command[] {
  const { kind, command } = session.info.origin;
  if (kind === 'surveyed') return filesOf(session, variation, false).map((file) => file.command);
  if (kind !== 'captured' || !command) {
    const remedy =
      kind === 'compiled' ? 'compile it again with other options' : 'capture the command';
    throw new InputError(`${session.path} is not a capture of LLVM; ${remedy}, and use diff --by`);
  }
  refuseRedacted(command, session.path);
  return [varied(command, variation)];
}

/** Runs what the session names, so the caller must have the user's consent. */
export function rerun(
  request: RerunRequest,
  context: JobContext = jobContext(),
): Promise<RerunReport> {
  return withSession(request.session, async (session) => {
    refuseOverwrite([session.path, ...session.inputPaths()], [request.record]);
    if (session.info.origin.kind === 'surveyed') return surveyAgain(session, request, context);
    const [command] = commandsOfRerun(session, request);
    const { record, force, embedSources } = request;
    const only = onlyFunctionOf(session);
    return capture(
      {
        ...command,
        record,
        force,
        embedSources,
        function: only,
        rehearsal: true,
        probe: isOfDumpsAlone(session) ? false : undefined,
      },
      context,
    );
  });
}

/** A capture that was narrowed to one function is narrowed again. */
function onlyFunctionOf(session: Session): string | undefined {
  const [first, ...others] = session.functions();
  const source = others.length === 0 && first ? session.moduleSource(first.module) : undefined;
  const defined = source?.text.match(/^\s*define /gm)?.length ?? 0;
  return defined > 1 ? first.name : undefined;
}

function surveyAgain(
  session: Session,
  request: RerunRequest,
  context: JobContext,
): Promise<RerunReport> {
  const files = filesOf(session, request, true);
  return recordSurvey(request, { kind: 'surveyed' }, context, async (inventory, around) => {
    for (const [at, { bitcode, name, ...compilation }] of files.entries()) {
      if (!bitcode) continue;
      const { object, remarks, failure } = await compileBitcode(compilation, bitcode, around);
      const functions = figuresOf(
        object,
        remarks,
        compilation.command.argv.findLast((word) => /^-O/.test(word)) !== '-O0',
      );
      if (failure) inventory.leaveOut(name, 'they did not compile');
      else inventory.add({ path: resolve(name), output: `${at}`, compilation, bitcode, functions });
    }
    const commands = files
      .filter(({ bitcode }) => !bitcode)
      .map(({ command, input }) => ({ command, input, file: resolve(command.directory, input) }));
    return surveyCommands(commands, inventory, around);
  });
}

function filesOf(session: Session, variation: Variation, withBitcode: boolean): FileCommand[] {
  const files = session.modules().flatMap(({ id, name, compilation }) => {
    if (!compilation) return [];
    const command = varied(compilationOf(session, id).command, variation);
    return {
      ...compilation,
      command,
      name,
      bitcode: withBitcode ? session.bitcode(id) : undefined,
    };
  });
  // A module may have been copied when its functions were recorded.
  const keyOf = ({ command, input, checksum }: FileCommand): string =>
    JSON.stringify([command, input, checksum]);
  return [...new Map(files.map((file) => [keyOf(file), file])).values()];
}

function varied({ argv, directory }: Command, { tool, arguments: more = [] }: Variation): Command {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const program = tool === undefined ? [argv[0]] : inPlaceOf(argv[0], tool);
  return { argv: [...program, ...argv.slice(1, end), ...more, ...argv.slice(end)], directory };
}

/** A relative path is from the user's folder, not the command's. clang++ stays a compiler of C++. */
function inPlaceOf(stored: string, tool: string): string[] {
  const typed = withHome(tool);
  const program = typed.includes('/') ? resolve(typed) : typed;
  const losesLanguage = basename(stored).includes('++') && !basename(program).includes('++');
  return losesLanguage ? [program, '--driver-mode=g++'] : [program];
}
