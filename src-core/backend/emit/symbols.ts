/** The spelling of symbols and labels. Labels come from their function, never from a counter. */
import { hasLocalLinkage, type GlobalValue, type Module } from '../../ir/module.ts';
import type { Block } from '../../model/block.ts';

const PLAIN_SYMBOL = /^[A-Za-z_.$][\w.$]*$/;

/** Names that an assembler would take for a register or an operator. */
const RESERVED_WORD = /^([rxwvqdshb]\d+|sp|lr|pc|fp|ip|sb|sl|[wx]zr|wsp)$/i;

export function quoted(name: string): string {
  if (PLAIN_SYMBOL.test(name) && !RESERVED_WORD.test(name)) return name;
  return `"${name.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}

export function symbolName(module: Module, name: string): string {
  // A leading \01 asks for the name exactly as it is.
  if (name.startsWith('\x01')) return quoted(name.slice(1));
  const global = module.globals.get(name);
  const own = /^\d+$/.test(name) ? `__unnamed_${name}` : name;
  return quoted(global?.linkage === 'private' ? `.L${own}` : own);
}

export function withOffset(symbol: string, offset: number | bigint): string {
  if (Number(offset) === 0) return symbol;
  return offset < 0 ? `${symbol}${offset}` : `${symbol}+${offset}`;
}

/** What makes a function's labels its own: its place among the module's functions. */
export function functionTag(module: Module, name: string): string {
  return String(module.functionNumbers.get(name) ?? hexadecimal(name));
}

export function blockAddressLabel(module: Module, fn: string, block: string): string {
  return `.Laddress${functionTag(module, fn)}_${/^\w+$/.test(block) ? block : `.${hexadecimal(block)}`}`;
}

/** The label that `blockaddress` constants know this block by. */
export function blockAddressName({ detail }: Block): string | undefined {
  return detail.name ?? detail.inputNumber?.toString();
}

function hexadecimal(text: string): string {
  return [...text].map((character) => character.codePointAt(0)?.toString(16)).join('.');
}

const WEAK_LINKAGES = ['weak', 'weak_odr', 'linkonce', 'linkonce_odr', 'extern_weak'];

/** The directives that give a symbol its binding and visibility. */
export function linkageDirectives(module: Module, global: GlobalValue): string[] {
  const symbol = symbolName(module, global.name);
  const lines = global.visibility ? [`\t.${global.visibility}\t${symbol}`] : [];
  if (WEAK_LINKAGES.includes(global.linkage)) return [...lines, `\t.weak\t${symbol}`];
  return hasLocalLinkage(global) ? lines : [...lines, `\t.globl\t${symbol}`];
}

/** A string literal of bytes, one to a character. */
export function bytesLiteral(bytes: string): string {
  const escape = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return `"${bytes.replace(/[^ !#-[\]-~]/g, escape)}"`;
}

export function alignDirective(bytes: number): string[] {
  return bytes > 1 ? [`\t.p2align\t${Math.log2(bytes)}`] : [];
}
