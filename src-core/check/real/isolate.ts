/**
 * Cuts one function out of its module, as text that LLVM compiles to the same code.
 *
 * The function is renamed and made external. Whatever it refers to becomes a declaration, so that the
 * linker can give it the address that it has in our interpreters. Constants keep their initialisers,
 * since code generation reads them.
 */
import {
  hasLocalLinkage,
  isReplaceable,
  type FunctionHeader,
  type GlobalValue,
  type GlobalVariable,
  type Module,
  type Span,
} from '../../ir/module.ts';
import { spellName, unescapeText } from '../../ir/names.ts';
import { cannotExecute } from '../exec/stop.ts';

export const SUBJECT = 'spillway_subject';

const STRING_OR_GLOBAL = /"[^"]*"|;.*|@(?:"([^"]*)"|([-\w.$]+))/g;
const SHARED_LINE = /^(?:target |attributes #|![-\w.$]+ = |%.* = type ).*/gm;
const LINKAGE =
  /^(?:(?:private|internal|available_externally|linkonce(?:_odr)?|weak(?:_odr)?|common|external|dso_local) +)*/;
const COMDAT = /,? comdat\b(?: *\([^)]*\))?/;

/** The target, the types, the attribute groups and the metadata. */
export function sharedLines({ source }: Module): string[] {
  return source.text.match(SHARED_LINE) ?? [];
}

export function isolate(module: Module, subject: FunctionHeader): string {
  const wanted = new Set<string>();
  const note = (text: string): string =>
    text.replace(STRING_OR_GLOBAL, (token, quoted?: string, bare?: string) => {
      const name = quoted === undefined ? bare : unescapeText(quoted);
      if (name === undefined) return token;
      wanted.add(name);
      // In quotes, an unnamed global no longer needs those that are numbered before it.
      return `@${spellName(name)}`;
    });
  const parts = [...sharedLines(module), definition(module, subject)].map(note);
  wanted.delete(SUBJECT);
  for (const name of wanted) {
    const global = module.globals.get(name);
    if (global) parts.push(note(declaration(module, global)));
  }
  return `${parts.join('\n')}\n`;
}

function textOf({ source }: Module, { start, end }: Span): string {
  return source.text.slice(start, end);
}

/** What stands between the linkage and the name: the convention, the result and its attributes. */
function beforeName(module: Module, { span, parameterSpan }: FunctionHeader): string {
  return textOf(module, { start: span.start, end: parameterSpan.start })
    .replace(/^\s*(?:define|declare)\s+/, '')
    .replace(LINKAGE, '')
    .replace(/@(?:"[^"]*"|[-\w.$]+)\s*$/, '');
}

function locality(global: GlobalValue): string {
  return global.dsoLocal || hasLocalLinkage(global) ? 'dso_local ' : '';
}

function definition(module: Module, header: FunctionHeader): string {
  const { parameterSpan, body = header.span, name } = header;
  const rest = textOf(module, { start: parameterSpan.start, end: body.start }).replace(COMDAT, '');
  const code = textOf(module, body).replaceAll(
    `blockaddress(@${spellName(name)},`,
    `blockaddress(@${SUBJECT},`,
  );
  return `define ${locality(header)}${beforeName(module, header)}@${SUBJECT}${rest}${code}`;
}

function declaration(module: Module, global: GlobalValue): string {
  const name = `@${spellName(global.name)}`;
  if (global.threadLocal) cannotExecute(`the thread-local ${name}`);
  if (global.kind === 'variable') return variable(module, global);
  if (global.kind !== 'function') return `${name} = external ${locality(global)}global i8`;
  if (!global.defined) return textOf(module, global.span);
  const attributes = global.signature.functionAttributes.map(({ text }) => text).join(' ');
  const parameters = textOf(module, global.parameterSpan);
  return `declare ${locality(global)}${beforeName(module, global)}${name}${parameters} ${attributes}`;
}

function variable(module: Module, global: GlobalVariable): string {
  const { defined, constant, valueType, alignment, span } = global;
  const name = `@${spellName(global.name)}`;
  if (!defined) return textOf(module, span);
  if (!constant || isReplaceable(global)) {
    const aligned = alignment === undefined ? '' : `, align ${alignment}`;
    return `${name} = external ${locality(global)}global ${valueType.text}${aligned}`;
  }
  const rest = textOf(module, span)
    .replace(/^\s*@(?:"[^"]*"|\S+)\s*=\s*/, '')
    .replace(LINKAGE, '')
    .replace(/, comdat\b(?: *\([^)]*\))?(?=[^"]*$)/, '');
  return `${name} = available_externally ${locality(global)}${rest}`;
}
