/**
 * Prints whole `.ll` files. Passes change only function bodies, so all else is copied from the
 * input, without its comments: nothing that we do not model can be lost.
 */
import type { Constant } from '../../model/constant.ts';
import type { Func } from '../../model/func.ts';
import { respellBlockAddresses } from '../block-addresses.ts';
import type { GlobalValue, Module } from '../module.ts';
import { printDeclaration } from './declarations.ts';
import { printFunction, type PrintedFunction } from './function.ts';

export { printFunction, type PrintedFunction } from './function.ts';

/** The input, with these states in place of its functions. Other functions stay as they were. */
export function printModule(module: Module, functions: readonly Func[]): string {
  const printed = functions.map((fn) => printFunction(module, fn));
  return assemble(module, printed, () => false);
}

/** A file that defines this one function, and declares the others. */
export function printFunctionFile(module: Module, fn: Func): string {
  return joinModuleOf(module, [printFunction(module, fn)]);
}

/** A file that defines these functions, which may have been printed elsewhere, and declares the others. */
export function joinModuleOf(module: Module, functions: readonly PrintedFunction[]): string {
  const kept = new Set(functions.map(({ name }) => name));
  return assemble(module, functions, (global) => needsOtherBodies(module, global, kept));
}

function assemble(
  module: Module,
  functions: readonly PrintedFunction[],
  isLeftOut: (global: GlobalValue) => boolean,
): string {
  const { text } = module.source;
  const printed = new Map(functions.map((one) => [one.name, one]));
  const parts: string[] = [];
  let copied = 0;
  for (const global of module.globals.values()) {
    const replacement =
      printed.get(global.name)?.text ?? (isLeftOut(global) && printDeclaration(global));
    if (!replacement) continue;
    parts.push(tidy(text.slice(copied, global.span.start)), replacement.replaceAll('\r\n', '\n'));
    copied = global.span.end;
  }
  parts.push(tidy(text.slice(copied)));
  const declarations = new Map(functions.flatMap((one) => one.declarations));
  const added = declarations.size > 0 ? `\n${[...declarations.values()].join('\n')}\n` : '';
  return `${followLabels(parts.join('').trim(), functions)}\n${added}`;
}

/** Matches a string, which must stay, or else a run of what may go between tokens. */
const STRING_OR_FILLER =
  /("[^"]*")|(?:\s|;[^\n]*|\/\*[^]*?\*\/|(?<=\n)uselistorder[^\n]*){2,}|;[^\n]*/g;

/** Drops comments, and use-list orders, which our changes would make wrong. */
function tidy(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(STRING_OR_FILLER, (filler, string?: string) => string ?? condense(filler));
}

function condense(filler: string): string {
  if (!filler.includes('\n')) return ' ';
  const indent = /\n([ \t]+)$/.exec(filler) ? '  ' : '';
  return (/\n[ \t]*\n/.test(filler) ? '\n\n' : '\n') + indent;
}

function followLabels(text: string, functions: readonly PrintedFunction[]): string {
  const labels = new Map(functions.map(({ name, relabelled }) => [name, new Map(relabelled)]));
  return respellBlockAddresses(text, (fn, label) => labels.get(fn)?.get(label));
}

/** Whether a definition can stand only while the bodies of functions outside `kept` are there. */
export function needsOtherBodies(
  module: Module,
  global: GlobalValue,
  kept: ReadonlySet<string>,
): boolean {
  if (global.kind === 'function') return global.defined && !kept.has(global.name);
  if (global.kind === 'variable') {
    const text = module.source.text.slice(global.span.start, global.span.end);
    return text.includes('blockaddress') && takesOtherLabels(global.initializer(), kept);
  }
  let root = global.aliasee;
  while (root.kind === 'expression') root = root.operands[0];
  const target = root.kind === 'global' ? module.globals.get(root.name) : undefined;
  if (target?.kind !== 'function' && target?.kind !== 'variable') return true;
  return needsOtherBodies(module, target, kept);
}

function takesOtherLabels(constant: Constant | undefined, kept: ReadonlySet<string>): boolean {
  switch (constant?.kind) {
    case 'block-address':
      return !kept.has(constant.function);
    case 'aggregate':
      return constant.elements.some((element) => takesOtherLabels(element, kept));
    case 'expression':
      return constant.operands.some((operand) => takesOtherLabels(operand, kept));
    default:
      return false;
  }
}
