/** Reads an input file as IR or as MIR, whichever it holds. */
import { definedFunctions } from '../ir/module.ts';
import { parseModule, readFunction } from '../ir/parser/index.ts';
import type { SourceText } from '../support/errors.ts';
import type { Unit } from './unit.ts';

/** Throws an `InputError`. Function bodies are only skimmed. */
export function readUnit(source: SourceText): Unit {
  return readIrUnit(source);
}

function readIrUnit(source: SourceText): Unit {
  const module = parseModule(source);
  return {
    format: 'ir',
    module,
    functions: definedFunctions(module).map(({ name, span }) => ({
      name,
      weight: span.end - span.start,
    })),
    readFunction: (name) => readFunction(module, name),
  };
}
