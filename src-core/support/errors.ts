/** The errors that are the user's to act on. Anything else that is thrown is a bug of ours. */

export interface SourceText {
  readonly path: string;
  readonly text: string;
}

export interface SourcePlace {
  readonly path: string;
  /** Counted from 1, as is the column. */
  readonly line: number;
  readonly column: number;
  readonly lineText: string;
}

/** Input or usage that cannot be understood. */
export class InputError extends Error {
  override readonly name: string = 'InputError';

  constructor(
    message: string,
    readonly place?: SourcePlace,
  ) {
    super(message);
  }
}

/** A valid function that cannot be compiled. The other functions of its module go on. */
export class CompileError extends Error {
  override readonly name: string = 'CompileError';

  /** `line` is the line of the input file, or 0 when the cause has none. */
  constructor(
    message: string,
    readonly line: number = 0,
  ) {
    super(message);
  }
}

export function unsupported(construct: string, wayRound: string, line: number): CompileError {
  return new CompileError(`${construct} is not supported; ${wayRound}`, line);
}

/** Narrows a value that an invariant says is there. */
export function required<T>(value: T | undefined | null, what: string): T {
  return value ?? missing(what);
}

/** `value ?? missing(…)` is `required` for hot code, since it builds its words only on failure. */
export function missing(what: string): never {
  throw new Error(`missing ${what}`);
}

export function placeAt({ path, text }: SourceText, offset: number): SourcePlace {
  let line = 1;
  let start = 0;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) {
    line++;
    start = at + 1;
  }
  const end = text.indexOf('\n', start);
  const lineText = text.slice(start, end < 0 ? text.length : end).trimEnd();
  return { path, line, column: offset - start + 1, lineText };
}

/** The place of the first thing on a line. */
export function placeOfLine(source: SourceText, line: number): SourcePlace {
  let start = 0;
  for (let passed = 1; passed < line; passed++) start = source.text.indexOf('\n', start) + 1;
  const place = placeAt(source, start);
  return { ...place, column: Math.max(place.lineText.search(/\S/), 0) + 1 };
}

const EXCERPT_RADIUS = 100;

/** `FILE:LINE:COLUMN: error: cause`, the line and a caret. */
export function formatDiagnostic(message: string, place?: SourcePlace, severity = 'error'): string {
  if (!place) return `${severity}: ${message}`;
  const start = Math.max(0, place.column - 1 - EXCERPT_RADIUS);
  const excerpt = place.lineText.slice(start, place.column + EXCERPT_RADIUS);
  const indent = excerpt.slice(0, place.column - 1 - start).replace(/[^\t]/gu, ' ');
  const heading = `${place.path}:${place.line}:${place.column}: ${severity}: ${message}`;
  return `${heading}\n${excerpt}\n${indent}^`;
}
