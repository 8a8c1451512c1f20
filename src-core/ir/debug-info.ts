/** Follows a `!dbg` node to its place in the source. */
import type { Module } from './module.ts';
import { unescapeText } from './names.ts';

export interface SourceLocation {
  /** With the directory of the compile in front, unless it is absolute. */
  readonly file: string;
  /** 0 when the compiler could not tell. */
  readonly line: number;
  readonly column: number;
}

const DEEPEST_SCOPE = 1000;

/** Takes a `DILocation` or a `DISubprogram`. */
export function sourceLocation(module: Module, node: string): SourceLocation | undefined {
  const fields = module.metadata(node)?.fields;
  const file = fileOf(module, node);
  if (!fields || file === undefined) return undefined;
  return { file, line: Number(fields.get('line') ?? 0), column: Number(fields.get('column') ?? 0) };
}

/** The lines of the calls through which a `DILocation` was inlined, outermost first. */
export function inliningLines(module: Module, node: string): number[] {
  const lines: number[] = [];
  let call = module.metadata(node)?.fields.get('inlinedAt');
  while (call !== undefined && lines.length < DEEPEST_SCOPE) {
    const fields = module.metadata(call)?.fields;
    lines.push(Number(fields?.get('line') ?? 0));
    call = fields?.get('inlinedAt');
  }
  return lines.reverse();
}

function fileOf(module: Module, start: string): string | undefined {
  let node = module.metadata(start);
  for (let depth = 0; node && depth < DEEPEST_SCOPE; depth++) {
    if (node.kind === 'DIFile') {
      const name = unquote(node.fields.get('filename'));
      const directory = unquote(node.fields.get('directory'));
      return directory === '' || /^([A-Za-z]:)?[\\/]/.test(name) ? name : `${directory}/${name}`;
    }
    const outer = node.fields.get('file') ?? node.fields.get('scope');
    node = outer === undefined ? undefined : module.metadata(outer);
  }
  return undefined;
}

/** The text of a metadata field that is a string. */
export function unquote(literal = '""'): string {
  return unescapeText(literal.slice(1, -1));
}
