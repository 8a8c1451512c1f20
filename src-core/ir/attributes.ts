/** Looks up attributes, through the groups that hold most of them. */
import { type Signature, type Attribute } from '../model/detail.ts';
import { functionHeader, type Module } from './module.ts';

export function findAttribute(
  module: Module,
  attributes: readonly Attribute[] | undefined,
  name: string,
): Attribute | undefined {
  if (!attributes) return undefined;
  for (const attribute of attributes) {
    if (attribute.name === name) return attribute;
    if (attribute.name[0] !== '#') continue;
    for (const member of module.attributeGroups.get(attribute.name) ?? []) {
      if (member.name === name) return member;
    }
  }
  return undefined;
}

/** An attribute of the function with this name. */
export function functionAttribute(module: Module, fn: string, name: string): Attribute | undefined {
  return findAttribute(module, functionHeader(module, fn)?.signature.functionAttributes, name);
}

export function expandGroups(module: Module, attributes: readonly Attribute[]): Attribute[] {
  return attributes.flatMap((one) => module.attributeGroups.get(one.name) ?? [one]);
}

/** Equal for two signatures that differ at most in the attributes of the function as a whole. */
export function spellPassing(signature: Signature): string {
  const { convention = '', type, variadicTypes = [] } = signature;
  let text = `${convention} ${spellAttributes(signature.resultAttributes)}${type.text}`;
  for (const variadic of variadicTypes) text += `;${variadic.text}`;
  for (const attributes of signature.parameterAttributes) text += `,${spellAttributes(attributes)}`;
  return text;
}

export function spellAttributes(attributes: readonly Attribute[]): string {
  let text = '';
  for (const attribute of attributes) text += `${attribute.text} `;
  return text;
}

/** By the module's list of flags. Each function asks for several. */
const knownFlags = new WeakMap<readonly string[], ReadonlyMap<string, string>>();

/** Each module flag's value: a number, a string without its quotes, or the reference to a node. */
export function moduleFlags(module: Module): ReadonlyMap<string, string> {
  const nodes = module.namedMetadata.get('llvm.module.flags');
  if (!nodes) return new Map();
  let flags = knownFlags.get(nodes);
  if (!flags) knownFlags.set(nodes, (flags = readFlags(module, nodes)));
  return flags;
}

function readFlags(module: Module, nodes: readonly string[]): Map<string, string> {
  const flags = new Map<string, string>();
  for (const node of nodes) {
    const [, key = '', value = ''] = module.metadata(node)?.elements ?? [];
    const plain = /^!"(.*)"$|^i\d+ (.*)$/s.exec(value);
    flags.set(key.slice(2, -1), plain?.at(1) ?? plain?.at(2) ?? value);
  }
  return flags;
}

/** The integer value of a module flag, such as `PIC Level`. */
export function moduleFlag(module: Module, name: string): number | undefined {
  const value = moduleFlags(module).get(name);
  return value === undefined ? undefined : Number(value);
}
