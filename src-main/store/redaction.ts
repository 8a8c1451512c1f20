/** Takes the values of macros, and any source text, out of what a session without sources keeps. */
import type { Command, Origin } from '../../src-core/session/contents.ts';
import { InputError } from '../../src-core/support/errors.ts';

const OMITTED = '<omitted>';

/**
 * A definition in one argument: `-DA=1`, `--define-macro=A=1`, `-Wp,-DA=1` or clang-cl's `/DA=1`. A build's
 * argument may hold a whole list, as `CFLAGS=-O2 -DA=1` does, and loses all after its first definition.
 */
const DEFINITION = /((?:^|[,=:;\s"'])(?:-D,?|--define-macro[=,])[^=]+=|^\/D[\w()]+[=#]).*/s;
/** A makefile may make a macro of any variable that its command line sets. */
const ASSIGNMENT = /^([A-Z_][A-Z\d_]*[:+?]*=).+/s;
const TAKES_DEFINITION = /^(?:[-/]D|--define-macro)$/;
/** These hand the next argument on, so they may stand between `-D` and its definition. */
const FORWARDS = /^-X(?:clang|preprocessor)$/;

const STRING = String.raw`"[^"]*"`;
/** The fields of debug information that hold a macro's value, a command line or a source file. */
const TELLING_FIELD = new RegExp(
  String.raw`(\b(?:value|flags|configMacros|source):\s*)${STRING}|${STRING}`,
  'g',
);
const TELLING_NODE = new RegExp(
  String.raw`!DI(?:Macro|CompileUnit|Module|File)\((?:[^")]|${STRING})*\)`,
  'g',
);

export function redactOrigin<Holder extends Pick<Origin, 'command'>>(origin: Holder): Holder {
  const { command } = origin;
  return command
    ? { ...origin, command: { ...command, argv: redactArguments(command.argv) } }
    : origin;
}

/** Such a command would build another program than the one that was recorded. */
export function isRedacted({ argv }: Command): boolean {
  return argv.some((argument) => argument.endsWith(OMITTED));
}

/** For a command that is about to be run again. `session` is the path of the file that holds it. */
export function refuseRedacted(command: Command, session: string): void {
  if (!isRedacted(command)) return;
  const cause = `${session} was saved without sources, so its command lacks its macros' values`;
  throw new InputError(`${cause}; record it again without --no-sources`);
}

function redactArguments(argv: readonly string[]): string[] {
  let previous = '';
  return argv.map((argument) => {
    const pattern = TAKES_DEFINITION.test(previous) ? /^([^=]*=).*/s : DEFINITION;
    if (!FORWARDS.test(argument)) previous = argument;
    return argument.replace(pattern.test(argument) ? pattern : ASSIGNMENT, `$1${OMITTED}`);
  });
}

/** Takes IR or MIR, and keeps it valid. */
export function redactModule(text: string): string {
  const redactField = (whole: string, field?: string): string => (field ? `${field}""` : whole);
  const redacted = text
    .replace(TELLING_NODE, (node) => node.replace(TELLING_FIELD, redactField))
    // -fembed-bitcode keeps the command line, and a copy of the whole module, in two variables.
    .replace(/^(\s*@llvm\.(?:cmdline|embedded\.\w+)[^"\n]*)c"[^"]*"/gm, '$1zeroinitializer');
  // -frecord-command-line lists nodes that each hold a command line.
  const listed = new Set(/!llvm\.commandline = !\{(.*)\}/.exec(text)?.[1].match(/!\d+/g));
  if (listed.size === 0) return redacted;
  return redacted.replace(/(!\d+) = !\{!"[^"]*"\}/g, (whole, node: string) =>
    listed.has(node) ? `${node} = !{!"${OMITTED}"}` : whole,
  );
}

/** A crash report quotes its command line, with nothing to show where a value ends. */
export function redactMessage(text: string): string {
  return text.replace(
    /((?:^|[\s",'])(?:-D|--define-macro)(?:[\s"'=,]|-Xclang|-Xpreprocessor)*[\w$(),.]+=).*/gm,
    `$1${OMITTED}`,
  );
}

/** As JSON, with `redactMessage` applied to each string. */
export function redactedJson(value: unknown): string {
  return JSON.stringify(value, (_, item: unknown) =>
    typeof item === 'string' ? redactMessage(item) : item,
  );
}
