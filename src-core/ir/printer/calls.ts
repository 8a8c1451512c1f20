/** Prints calls, and what is written like one: debug records, and our `part` and `join`. */
import type { Attribute, Signature } from '../../model/detail.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import { functionType, VOID, type Type } from '../../model/type.ts';
import { argumentTypes } from '../instructions.ts';
import { quoteText } from '../names.ts';
import { IR } from '../opcodes.ts';
import { printGlobalName } from './constants.ts';
import type { TokenWriter } from './writer.ts';

export const TAIL_MARKER = /^(must|no)?tail$/;

export function attributeTexts(attributes: readonly Attribute[] | undefined): string[] {
  return attributes?.map(({ text }) => text) ?? [];
}

/** From the convention to the operand bundles. Returns the index of the operand after those. */
export function writeCall(out: TokenWriter): number {
  const { signature, addressSpace, bundles } = out.instr.detail;
  if (!signature) {
    out.mark(' ').typedValues();
    return out.count;
  }
  out.keywords(signature.convention, ...attributeTexts(signature.resultAttributes));
  if (addressSpace) out.keywords(`addrspace(${addressSpace})`);
  out.mark(' ').type(signature.type.variadic ? signature.type : signature.type.result);
  out.mark(' ').value(out.first);
  let next = writeArguments(out, signature, out.first + 1);
  bundles?.forEach(({ tag, count }, index) => {
    out.mark(index === 0 ? ' [ ' : ', ').put('number', quoteText(tag));
    out.mark('(');
    for (let at = 0; at < count; at++, next++) {
      if (at > 0) out.mark(', ');
      if (out.instr.operands.at(next)?.kind === 'text') out.put('type', 'metadata').mark(' ');
      out.typedValue(next);
    }
    out.mark(index === bundles.length - 1 ? ') ]' : ')');
  });
  return next;
}

function writeArguments(out: TokenWriter, signature: Signature, first: number): number {
  const types = argumentTypes(signature);
  let next = first;
  out.mark('(');
  types.forEach((type, index) => {
    if (index > 0) out.mark(', ');
    const isMetadata = type.text === 'metadata';
    out.type(isMetadata ? type : (out.typeOf(next) ?? type));
    out.keywords(...attributeTexts(signature.parameterAttributes.at(index))).mark(' ');
    if (isMetadata) next = writeMetadataArgument(out, next);
    else out.value(next++);
  });
  if (signature.type.variadic && out.instr.hasFlag('musttail')) {
    out.mark(types.length > 0 ? ', ...' : '...');
  }
  out.mark(')').keywords(...attributeTexts(signature.functionAttributes));
  return next;
}

function writeMetadataArgument(out: TokenWriter, index: number): number {
  const listed = index === 0 ? out.instr.detail.indexes?.[0] : undefined;
  if (listed === undefined) {
    out.typedValue(index);
    return index + 1;
  }
  out.put('metadata', '!DIArgList').mark('(').typedValues(0, listed).mark(')');
  return listed;
}

/** The whole of a `dbg`, but for the attachments of its call form. */
export function writeDebug(out: TokenWriter): void {
  const { signature, operation, flags, indexes } = out.instr.detail;
  if (signature) {
    for (const flag of flags ?? []) out.put('keyword', flag).mark(' ');
    out.put('opcode', 'call').mark(' ').type(VOID).mark(' ');
    writeArguments(out.put('symbol', `@llvm.dbg.${operation}`), signature, 0);
    return;
  }
  out.put('opcode', `#dbg_${operation}`).mark('(');
  const next = out.count > 0 || indexes ? writeMetadataArgument(out, 0) : 0;
  for (let index = next; index < out.count; index++) out.mark(', ').typedValue(index);
  out.mark(', ').put('metadata', out.instr.location ?? out.instr.detail.clauses?.[0] ?? '!{}');
  out.mark(')');
}

export function bareSignature(type: Signature['type']): Signature {
  return { type, resultAttributes: [], parameterAttributes: [], functionAttributes: [] };
}

export function isPiece({ opcode }: Instr): boolean {
  return opcode === IR.part || opcode === IR.join;
}

/** The function that a `part` or a `join` prints as a call to. Its name holds the bit offsets. */
export function pieceFunction(fn: Func, instr: Instr): { name: string; signature: Signature } {
  const typeOf = ({ isVirtual, value, constant }: Instr['operands'][number]): Type =>
    (isVirtual ? fn.registers.get(value)?.type : constant?.type) ?? VOID;
  const result = instr.result === undefined ? VOID : typeOf(instr.operands[0]);
  const inputs = instr.inputs.map(typeOf);
  const suffixes = [result, ...(instr.opcode === IR.part ? inputs : [])].map(mangle);
  const name = ['spillway', instr.opcode.name, ...(instr.detail.indexes ?? []), ...suffixes];
  return { name: name.join('.'), signature: bareSignature(functionType(result, inputs)) };
}

function mangle(type: Type): string {
  if (type.kind === 'array' || type.kind === 'vector') {
    return `${type.kind[0]}${type.count}${mangle(type.element)}`;
  }
  if (type.kind === 'struct') return `s_${type.members.map(mangle).join('')}_`;
  if (type.kind === 'named') return `s_${type.text.replace(/\W/g, '')}`;
  return type.kind === 'pointer' ? 'ptr' : type.text;
}

export function writePiece(out: TokenWriter): void {
  const { name, signature } = pieceFunction(out.fn, out.instr);
  out.put('opcode', 'call').mark(' ').type(signature.type.result).mark(' ');
  out.put('symbol', printGlobalName(name)).mark('(').typedValues().mark(')');
}
