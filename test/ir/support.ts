/** Reads and prints IR for tests. */
import { readFileSync } from 'node:fs';
import { definedFunctions } from '../../src-core/ir/module.ts';
import { checkModule, parseModule, readFunction } from '../../src-core/ir/parser/index.ts';
import { printModule } from '../../src-core/ir/printer/index.ts';
import { packagePath } from '../../src-main/system/installation.ts';

export const EVERY_CONSTRUCT = readFileSync(
  packagePath('test', 'ir', 'every-construct.ll'),
  'utf8',
);

/** `fn` is the last function; `block` and `instr` find its parts by name. */
export function readIr(text: string) {
  const module = parseModule({ path: 'input.ll', text });
  checkModule(module);
  const functions = definedFunctions(module).map(({ name }) => readFunction(module, name));
  const fn = functions.at(-1);
  const block = (name) => fn.blocks().find(({ detail }) => detail.name === name);
  const instr = (name) =>
    fn.instrs().find(({ result }) => result !== undefined && fn.register(result).name === name);
  return { module, functions, fn, block, instr };
}

export function reprint(text: string): string {
  const { module, functions } = readIr(text);
  return printModule(module, functions);
}

export function withoutComments(text: string): string {
  return text.replace(/("[^"\n]*")| *;.*/g, '$1');
}
