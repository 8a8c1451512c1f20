/** Prints states of functions as the files that LLVM reads: IR before selection, MIR after it. */
import { printBody } from '../ir/printer/function.ts';
import { joinModule, printFunctionFile, printModule } from '../ir/printer/index.ts';
import { irNaming } from '../ir/printer/naming.ts';
import {
  printFunctionDocument,
  printIrDocument,
  printMachineFunction,
  type IrNames,
} from '../mir/printer/index.ts';
import type { Func } from '../model/func.ts';
import type { Target } from '../targets/interface/target.ts';
import { environmentFor } from './environment.ts';
import type { CompileOptions } from './options.ts';
import type { Unit } from './unit.ts';

/** A whole file that holds this one function. */
export function printState(unit: Unit, fn: Func, options: CompileOptions): string {
  return fn.has('machine')
    ? printMachineFile(unit, [fn], options)
    : printFunctionFile(unit.module, fn);
}

/** The whole file, with these states in place of its functions. */
export function printUnit(unit: Unit, functions: readonly Func[], options: CompileOptions): string {
  const machine = functions.filter((fn) => fn.has('machine'));
  if (machine.length === 0 && unit.format === 'ir') return printModule(unit.module, functions);
  return printMachineFile(unit, machine, options);
}

/** The blocks alone. */
export function listFunction(fn: Func, target: Target | undefined): string {
  return fn.has('machine') ? printMachineFunction(fn, target) : printBody(fn, irNaming(fn));
}

const NO_IR_NAMES: IrNames = {
  block: () => undefined,
  value: () => undefined,
  hasAlloca: () => false,
};

function printMachineFile(unit: Unit, functions: readonly Func[], options: CompileOptions): string {
  const documents = functions.map((fn) =>
    printFunctionDocument(fn, environmentFor(unit.module, options, fn.name).target, NO_IR_NAMES),
  );
  return printIrDocument(joinModule(unit.module, [])) + documents.join('');
}
