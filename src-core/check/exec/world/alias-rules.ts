/** What the metadata of an access promises about the other accesses that may meet it. */
import type { Module } from '../../../ir/module.ts';
import type { InstrDetail } from '../../../model/detail.ts';
import type { Instr } from '../../../model/instr.ts';

export interface AliasLabel {
  readonly tbaa: string | undefined;
  /** For a copy of a struct, the type of each member. */
  readonly fields: readonly { offset: number; size: number; label: AliasLabel }[];
  readonly scopes: readonly string[];
  readonly excluded: readonly string[];
  readonly invariant: boolean;
}

export const UNLABELLED: AliasLabel = {
  tbaa: undefined,
  fields: [],
  scopes: [],
  excluded: [],
  invariant: false,
};

function elementsOf(module: Module, node: string | undefined): readonly string[] {
  return (node === undefined ? undefined : module.metadata(node)?.elements) ?? [];
}

const numberIn = (element: string | undefined): number => Number(element?.split(' ').at(-1) ?? 0);

/** Whether following one tag down through members and then up to parents meets the other. */
function leadsTo(module: Module, tag: string, other: string): boolean {
  const [base, , offset] = elementsOf(module, tag);
  const [otherBase, otherAccess, otherOffset] = elementsOf(module, other);
  const seen = new Set<string>();
  let [type, position]: [string | undefined, number] = [base, numberIn(offset)];
  while (type !== undefined && !seen.has(type)) {
    if (type === otherBase) return otherBase === otherAccess || position === numberIn(otherOffset);
    seen.add(type);
    const fields = elementsOf(module, type);
    let at = 1;
    while (at + 2 < fields.length && numberIn(fields[at + 3]) <= position) at += 2;
    position -= numberIn(fields.at(at + 1));
    type = fields.at(at);
  }
  return false;
}

/** A dump's numbers are not the module's, so this assumes the most that the nodes could promise. */
function labelOfMachineAccess({ memory = [] }: InstrDetail): AliasLabel {
  const text = memory.map((operand) => operand.text).join();
  const scopesOf = (kind: string): string[] => (text.includes(`!${kind} `) ? ['any'] : []);
  const [scopes, excluded] = [scopesOf('alias.scope'), scopesOf('noalias')];
  const tbaa = /!tbaa [^,)]+/.exec(text)?.[0];
  const invariant = memory.some(({ flags }) => flags?.includes('invariant'));
  const promises = tbaa !== undefined || invariant || scopes.length + excluded.length > 0;
  return promises ? { tbaa, fields: [], scopes, excluded, invariant } : UNLABELLED;
}

export class AliasRules {
  private readonly labels = new WeakMap<InstrDetail, AliasLabel>();
  private readonly aliasing = new Map<string, boolean>();

  constructor(private readonly module: Module) {}

  labelOf(instr: Instr | undefined): AliasLabel {
    if (!instr) return UNLABELLED;
    const { detail } = instr;
    if (!detail.metadata && !detail.memory) return UNLABELLED;
    let label = this.labels.get(detail);
    if (!label) {
      label = detail.memory ? labelOfMachineAccess(detail) : this.read(detail);
      this.labels.set(detail, label);
    }
    return label;
  }

  /** A dump has only the numbers of its nodes. */
  isResolved(node: string): boolean {
    return this.module.metadata(node) !== undefined;
  }

  scopesIn(list: string): readonly string[] {
    return elementsOf(this.module, list);
  }

  typesMayAlias(a: string, b: string): boolean {
    const { module, aliasing } = this;
    const answer = aliasing.get(a + b) ?? (leadsTo(module, a, b) || leadsTo(module, b, a));
    aliasing.set(a + b, answer);
    return answer;
  }

  private read({ metadata = [] }: InstrDetail): AliasLabel {
    const node = (name: string): string | undefined =>
      metadata.find(({ kind }) => kind === name)?.node;
    const list = (name: string): readonly string[] => elementsOf(this.module, node(name));
    // Each member of a struct has three elements: its offset, its size and its type.
    const fields = list('tbaa.struct').flatMap((tbaa, at, all) => {
      const [offset, size] = [numberIn(all[at - 2]), numberIn(all[at - 1])];
      return at % 3 === 2 ? [{ offset, size, label: { ...UNLABELLED, tbaa } }] : [];
    });
    return {
      tbaa: node('tbaa'),
      fields,
      scopes: list('alias.scope'),
      excluded: list('noalias'),
      invariant: node('invariant.load') !== undefined,
    };
  }
}
