/**
 * Rewrites a function so that instruction selection sees one instruction at a time.
 *
 * Selection works on a block, and without optional passes nothing merges blocks or looks from one into
 * another. So each instruction gets a block of its own, and so does each integer that an intrinsic is given:
 *
 *     %p = call @llvm.aarch64.sve.whilele(i32 3, i32 7)     %"apart.0" = bitcast i32 3 to i32
 *                                                           br label %"apart.1"
 *                                                         "apart.1":
 *                                                           %p = call @llvm.aarch64.sve.whilele(i32 %"apart.0", …)
 *
 * No instructions are then combined or folded. That build can stand in for a step 0 which we cannot
 * interpret, even when the fault is the selector's.
 */
import { functionHeader, type Module } from '../../ir/module.ts';
import { SUBJECT } from './isolate.ts';

const BODY = new RegExp(
  String.raw`(^define [^\n]*@${SUBJECT}\([^]*?\{[ \t]*\n)([^]*?)(^\s*\}\s*$)`,
  'm',
);
const NAME = String.raw`(?:"[^"]*"|[-\w.$]+)`;
const LABEL = new RegExp(String.raw`^\s*(${NAME}):`);
const INCOMING = new RegExp(String.raw`, *%(${NAME}) *\]`, 'g');
const OPCODE = new RegExp(String.raw`^\s*(%${NAME} = )?(?:(?:no)?tail )?(\w+)`);
const BRANCHES = ['br', 'switch', 'indirectbr', 'invoke', 'callbr'];
/** They must stay where they are in their blocks. */
const ANCHORED = ['phi', 'alloca', 'landingpad', 'musttail'];

function endOf(label: string): string {
  return `"${label.replaceAll('"', '')}.end"`;
}

/** Nothing is known of RISC-V's vector settings after it, so each instruction then gets its own. */
const BARRIER = '  call void asm sideeffect "", ""()';

/** `text` is what `isolate` gave. */
export function separate(module: Module, text: string, hasBarriers: boolean): string {
  let count = 0;
  const fresh = (): string => `"apart.${count++}"`;
  const split = (label: string): string[] => [`  br label %${label}`, `${label}:`];
  return text.replace(BODY, (_, head: string, body: string, tail: string) => {
    // An entry block without a label has the number after those of the unnamed parameters.
    let label = `${(head.match(/%\d+(?=[,)])/g) ?? []).length}`;
    const lines = body.split('\n').flatMap((line) => {
      const named = LABEL.exec(line)?.[1];
      if (named) label = named;
      const [, result, opcode = ''] = (!named && OPCODE.exec(line)) || [];
      if (opcode === 'phi')
        return line.replace(INCOMING, (_, from: string) => `, %${endOf(from)} ]`);
      if (BRANCHES.includes(opcode)) return [...split(endOf(label)), line];
      if (ANCHORED.includes(opcode) || !(result || opcode === 'store' || opcode === 'call'))
        return line;
      const [definitions, rewritten] = hideIntegers(module, line, fresh);
      return [...definitions, ...split(fresh()), ...(hasBarriers ? [BARRIER] : []), rewritten];
    });
    return `${head}${lines.join('\n')}${tail}`;
  });
}

function hideIntegers(module: Module, line: string, fresh: () => string): [string[], string] {
  const definitions: string[] = [];
  const rewritten = line.replace(
    /@(llvm\.[\w.]+)\(([^()]*)\)/,
    (whole, name: string, list: string) => {
      const attributes = functionHeader(module, name)?.signature.parameterAttributes;
      const given = list.split(', ');
      // A constant with commas in it makes too many.
      if (attributes?.length !== given.length) return whole;
      const hidden = given.map((argument, at) => {
        const type = /^(i\d+) -?\d+$/.exec(argument)?.[1];
        if (!type || attributes[at].some((one) => one.name === 'immarg')) return argument;
        const value = `%${fresh()}`;
        definitions.push(`  ${value} = bitcast ${argument} to ${type}`);
        return `${type} ${value}`;
      });
      return `@${name}(${hidden.join(', ')})`;
    },
  );
  return [definitions, rewritten];
}
