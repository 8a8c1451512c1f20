/** Stops a run of step 0 at the first annotation that the tables do not list, and names it. */
import { expandGroups } from '../../../ir/attributes.ts';
import { intrinsicName } from '../../../ir/instructions.ts';
import type { GlobalValue, Module } from '../../../ir/module.ts';
import type { Attribute, Signature } from '../../../model/detail.ts';
import type { Instr } from '../../../model/instr.ts';
import { scalarType, type Type } from '../../../model/type.ts';
import { notUnderstood } from '../stop.ts';
import * as tables from './tables.ts';

function check({ modelled, harmless }: tables.Vocabulary, name: string, kind: string): void {
  if (!modelled.has(name) && !harmless.has(name)) notUnderstood(`${kind}${name}`);
}

function checkAttributes(vocabulary: tables.Vocabulary, attributes: readonly Attribute[]): void {
  for (const { name } of attributes) {
    // A dump numbers its groups in its own way, so the importer leaves them without a name.
    if (name !== '' && !name.startsWith(tables.HARMLESS_PREFIX))
      check(vocabulary, name, 'the attribute ');
  }
}

/** Of the function that is executed, of a call, or of its callee. */
export function checkSignature(module: Module, signature: Signature): void {
  checkAttributes(tables.FUNCTION_ATTRIBUTES, expandGroups(module, signature.functionAttributes));
  for (const attributes of [signature.resultAttributes, ...signature.parameterAttributes])
    checkAttributes(tables.VALUE_ATTRIBUTES, attributes);
}

/** A pointer into another address space may have another size, and overlap the default one. */
export function checkType(type: Type): void {
  const scalar = scalarType(type);
  if (scalar.kind === 'pointer' && scalar.addressSpace)
    notUnderstood(`addrspace(${scalar.addressSpace})`);
}

/** Of a global that is used. */
export function checkGlobal({ addressSpace, metadata }: GlobalValue): void {
  if (addressSpace !== 0) notUnderstood(`addrspace(${addressSpace})`);
  for (const { kind } of metadata) check(tables.GLOBAL_METADATA, kind, 'the metadata !');
}

export function checkDefinition(module: Module, name: string): void {
  const header = module.globals.get(name);
  if (header?.kind !== 'function') return;
  checkGlobal(header);
  const functionAttributes = expandGroups(module, header.signature.functionAttributes).filter(
    ({ name }) => !tables.OWN_ATTRIBUTES.has(name),
  );
  checkSignature(module, { ...header.signature, functionAttributes });
  for (const clause of header.clauses) check(tables.FUNCTION_CLAUSES, clause, 'the clause ');
}

export function checkInstruction(module: Module, instr: Instr): void {
  const { flags = [], metadata = [], bundles = [], signature } = instr.detail;
  for (const flag of flags) check(tables.FLAGS, flag, 'the flag ');
  for (const { kind } of metadata) check(tables.METADATA, kind, 'the metadata !');
  for (const { tag } of bundles) {
    if (intrinsicName(instr) !== 'assume') notUnderstood(`the operand bundle ${tag}`);
    check(tables.ASSUMPTIONS, tag, 'the operand bundle ');
  }
  if (signature) checkSignature(module, signature);
}
