/** Divides a line of assembly into tokens to colour. */
import type { TokenKind } from '../../../src-core/model/token.ts';
import type { Token } from '../../replay/speller.ts';

/** Arm's, RISC-V's, and x86's, which AT&T's syntax marks with a `%`. */
const REGISTER = /^(?:(?:[rxwbhsdqvat]|f[ast])\d+|[wx]zr|w?sp|lr|pc|ra|zero)(?:\.\w+)?$|^%\w+$/;
/** On Arm, a `#` that no space follows begins a number. */
const COMMENT = /(?<=^|\s)(?:#(?=\s|[A-Z]|$)|[@;]\s|\/\/).*/;
const MODIFIER = /^(?:ls[lr]|asr|ror|[su]xt[bhwx]|eq|ne|h[si]|l[oste]|g[te]|mi|pl|v[sc])$/;
const PIECE = /[#=%]?-?[\w.$]+|[^\w.$#=%-]+|./g;

/** For the debugger or the linker, as against code, labels and data. */
export function isDirective(line: string): boolean {
  if (/^\s*(?:[#@;]|\/\/)DEBUG_|^\.?Ltmp\d+:/.test(line)) return true;
  return /^\s+\.(?!(?:byte|[hx]?word|short|long|quad|zero|inst)\b)/.test(line);
}

/** For a narrow pane: the operands line up, and a comment follows its code closely. */
export function compacted(line: string): string {
  const code = line.replace(COMMENT, '');
  const aligned = code.replace(/^\s+(\S+)\s+/, (_, opcode: string) => `  ${opcode.padEnd(7)} `);
  const comment = line.slice(code.length);
  return aligned.replace(/^\t/, '  ').trimEnd() + (comment && code ? '  ' : '') + comment;
}

export function assemblyTokens(line: string): Token[] {
  if (isDirective(line)) return [{ text: line, kind: 'metadata' }];
  const code = line.replace(COMMENT, '');
  const [, indent = '', head = '', rest = ''] = /^(\s*)(\S*)(.*)$/.exec(code) ?? [];
  return [
    { text: indent, kind: 'punctuation' },
    { text: head, kind: indent ? 'opcode' : 'symbol' },
    ...(rest.match(PIECE) ?? []).map((text) => ({ text, kind: kindOf(text) })),
    { text: line.slice(code.length), kind: 'metadata' },
  ];
}

function kindOf(text: string): TokenKind {
  if (REGISTER.test(text)) return 'physical';
  if (/^[#$]?-?\d/.test(text)) return 'number';
  return /\w/.test(text) && !MODIFIER.test(text) ? 'symbol' : 'punctuation';
}
