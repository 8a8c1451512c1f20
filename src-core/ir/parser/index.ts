/** Reads the text form of LLVM IR, as LLVM 14 to 22 write it. Bad input is an `InputError`. */
import type { Constant } from '../../model/constant.ts';
import type { Func } from '../../model/func.ts';
import type { Type } from '../../model/type.ts';
import { InputError, type SourceText } from '../../support/errors.ts';
import { functionHeader, type Module } from '../module.ts';
import { readConstant, readTypedConstant } from './constants.ts';
import { readBody } from './function.ts';
import { ParsedModule } from './module.ts';
import type { Reader } from './scope.ts';

/** Only skims function bodies, aggregate initialisers and metadata nodes. */
export function parseModule(source: SourceText): Module {
  return new ParsedModule(source);
}

/** Part of a module, as LLVM dumps it, with whichever of the module's named types are known. */
export function parseExcerpt(source: SourceText, types: Module['namedTypes']): Module {
  return new ParsedModule(source, types);
}

/** A fresh copy of a defined function, as the input has it. */
export function readFunction(module: Module, name: string): Func {
  const header = functionHeader(module, name);
  if (!header?.defined) throw new InputError(`${module.source.path} does not define @${name}`);
  return readBody(parsed(module), header);
}

/** Reads the initialisers and metadata that `parseModule` skimmed, to find the errors in them. */
export function checkModule(module: Module): void {
  for (const global of module.globals.values()) {
    if (global.kind === 'variable') global.initializer();
  }
  for (const node of parsed(module).scope.metadataOffsets.keys()) module.metadata(node);
}

/** `i32 4`; or `4` alone when its type is given. The place of an error is within `text`. */
export function parseConstant(module: Module, text: string, type?: Type): Constant {
  return readWhole(module, text, (reader) =>
    type ? readConstant(reader, type) : readTypedConstant(reader),
  );
}

function readWhole<T>(module: Module, text: string, read: (reader: Reader) => T): T {
  const reader = parsed(module).readerOf(text);
  const result = read(reader);
  if (!reader.is('end')) throw reader.expected('nothing more');
  return result;
}

function parsed(module: Module): ParsedModule {
  if (module instanceof ParsedModule) return module;
  throw new Error('the module did not come from parseModule');
}
