/** Declares the globals that passes have brought into machine code, such as runtime helpers. */
import type { Module } from '../../ir/module.ts';
import { printGlobalName } from '../../ir/printer/constants.ts';
import type { Func } from '../../model/func.ts';
import { CONSTANT_POOL } from '../tables.ts';

export function undeclaredGlobals(module: Module, functions: readonly Func[]): string[] {
  const missing = [...new Set(functions.flatMap(globalsOf))].filter(
    (name) => !module.globals.has(name),
  );
  return missing.map((name) => `declare void ${printGlobalName(name)}()`);
}

function globalsOf(fn: Func): string[] {
  const operands = fn
    .instrs()
    .flatMap((instr) => instr.operands.filter(({ kind }) => kind === 'global'));
  const pool = fn.table(CONSTANT_POOL).entries();
  return [
    ...operands.map(({ text }) => text),
    ...pool.flatMap(([, { constant }]) => (constant.kind === 'global' ? constant.name : [])),
  ];
}
