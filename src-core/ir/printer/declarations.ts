/** Declares what a printed file uses and does not define. */
import type { Constant } from '../../model/constant.ts';
import type { Signature } from '../../model/detail.ts';
import type { Func } from '../../model/func.ts';
import { calleeName } from '../instructions.ts';
import type { GlobalValue, Module } from '../module.ts';
import { IR } from '../opcodes.ts';
import { attributeTexts, bareSignature, isPiece, pieceFunction } from './calls.ts';
import { printGlobalName } from './constants.ts';

function joinWords(words: readonly (string | false | undefined)[]): string {
  return words.filter(Boolean).join(' ');
}

/** From `(` to `)`. */
export function printParameters(signature: Signature, names: readonly string[] = []): string {
  const { parameters, variadic } = signature.type;
  const items = parameters.map((type, at) =>
    joinWords([type.text, ...attributeTexts(signature.parameterAttributes.at(at)), names.at(at)]),
  );
  return `(${[...items, ...(variadic ? ['...'] : [])].join(', ')})`;
}

function printPrototype(name: string, signature: Signature): string {
  return joinWords([
    signature.convention,
    ...attributeTexts(signature.resultAttributes),
    signature.type.result.text,
    printGlobalName(name) + printParameters(signature),
  ]);
}

/** The declaration that stands for a definition which is left out. */
export function printDeclaration(global: GlobalValue): string {
  const qualifiers = [global.dsoLocal && 'dso_local', global.visibility];
  const space = global.addressSpace > 0 && `addrspace(${global.addressSpace})`;
  if (global.kind === 'function') {
    const { name, signature, unnamedAddress } = global;
    const trailing = [unnamedAddress, space, ...attributeTexts(signature.functionAttributes)];
    return joinWords(['declare', ...qualifiers, printPrototype(name, signature), ...trailing]);
  }
  const { name, valueType } = global;
  if (valueType.kind === 'function') {
    return joinWords([
      'declare',
      ...qualifiers,
      printPrototype(name, bareSignature(valueType)),
      space,
    ]);
  }
  const head = [printGlobalName(name), '= external', ...qualifiers];
  return joinWords([
    ...head,
    global.threadLocal && 'thread_local',
    space,
    'global',
    valueType.text,
  ]);
}

/** By name: the intrinsics, runtime helpers and pieces that passes brought into a function. */
export function missingDeclarations(module: Module, fn: Func): Map<string, string> {
  const declarations = new Map<string, string>();
  const declare = (name: string, text: () => string): void => {
    if (!module.globals.has(name) && !declarations.has(name)) declarations.set(name, text());
  };
  const declareFunction = (name: string, { type, convention }: Signature): void =>
    declare(name, () => `declare ${printPrototype(name, { ...bareSignature(type), convention })}`);
  const declareData = (constant: Constant | undefined): void => {
    if (constant?.kind === 'expression') constant.operands.forEach(declareData);
    if (constant?.kind !== 'global') return;
    declare(constant.name, () => `${printGlobalName(constant.name)} = external global i8`);
  };
  for (const instr of fn.instrs()) {
    const { signature, operation } = instr.detail;
    if (isPiece(instr)) {
      const piece = pieceFunction(fn, instr);
      declareFunction(piece.name, piece.signature);
    } else if (signature) {
      const name = instr.opcode === IR.dbg ? `llvm.dbg.${operation}` : calleeName(instr);
      if (name !== undefined) declareFunction(name, signature);
    }
    for (const { constant } of instr.operands) declareData(constant);
  }
  return declarations;
}
