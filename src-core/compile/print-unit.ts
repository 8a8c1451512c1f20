/** Prints states of a unit's functions as one file: .mir if any is machine code, and else .ll. */
import { printFunctionFile, printModule } from '../ir/printer/index.ts';
import { printFunctionDocument, printIrDocument } from '../mir/printer/index.ts';
import type { Func } from '../model/func.ts';
import { environmentFor } from './environment.ts';
import type { CompileOptions } from './options.ts';
import type { Unit } from './unit.ts';

export function printUnit(unit: Unit, options: CompileOptions, functions: readonly Func[]): string {
  const { module, format } = unit;
  const machine = functions.filter((fn) => fn.has('machine'));
  if (format === 'ir' && machine.length === 0) return printModule(module, functions);
  const documents = machine.map((fn) =>
    printFunctionDocument(fn, environmentFor(module, options, fn.name).target),
  );
  return printIrDocument(printModule(module, [])) + documents.join('');
}

/** A whole file that holds the one function. */
export function printState(unit: Unit, options: CompileOptions, fn: Func): string {
  return fn.has('machine') ? printUnit(unit, options, [fn]) : printFunctionFile(unit.module, fn);
}
