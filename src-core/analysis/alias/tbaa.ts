/** Type-based alias analysis, on the struct-path `!tbaa` tags that the LangRef describes. */
import type { Module } from '../../ir/module.ts';

interface Tag {
  readonly base: string;
  readonly access: string;
  readonly offset: number;
}

/** Bounds every walk, since metadata may be cyclic. */
const DEEPEST = 256;

function integerOf(element: string | undefined): number {
  return Number(element?.split(/\s+/)[1] ?? 0);
}

export class TypeAliasing {
  private readonly verdicts = new Map<string, boolean>();

  constructor(private readonly module: Module) {}

  mayAlias(first: string | undefined, second: string | undefined): boolean {
    if (first === undefined || second === undefined || first === second) return true;
    const key = first + second;
    let verdict = this.verdicts.get(key);
    if (verdict === undefined) this.verdicts.set(key, (verdict = this.compare(first, second)));
    return verdict;
  }

  private compare(first: string, second: string): boolean {
    const [a, b] = [this.tag(first), this.tag(second)];
    if (!a || !b) return true;
    const [aboveA, aboveB] = [this.lineage(a.access), this.lineage(b.access)];
    // Types under different roots come from different languages, and say nothing of each other.
    if (!aboveA || aboveA.at(-1) !== aboveB?.at(-1)) return true;
    const common = aboveA.find((type) => aboveB?.includes(type));
    return this.reaches(a, b, common) ?? this.reaches(b, a, common) ?? false;
  }

  private elements(node: string): readonly string[] {
    return this.module.metadata(node)?.elements ?? [];
  }

  /** Undefined for a form that we do not know. The oldest form is a scalar type used as a tag. */
  private tag(node: string): Tag | undefined {
    const elements = this.elements(node);
    if (elements.at(0)?.startsWith('!"')) return { base: node, access: node, offset: 0 };
    const [base, access, offset] = elements;
    const known = elements.length >= 3 && this.elements(base).at(0)?.startsWith('!"');
    return known ? { base, access, offset: integerOf(offset) } : undefined;
  }

  /** A scalar type and those above it, ending with the root. */
  private lineage(type: string): string[] | undefined {
    const types = [type];
    for (let parent = this.elements(type).at(1); parent; parent = this.elements(parent).at(1)) {
      if (types.push(parent) > DEEPEST) return undefined;
    }
    return types;
  }

  /** Whether the two overlap, if `inner`'s base lies on `outer`'s path; otherwise undefined. */
  private reaches(outer: Tag, inner: Tag, common: string | undefined): boolean | undefined {
    if (outer.base === outer.access && outer.access === common) return true;
    let place: { base: string; offset: number } | undefined = outer;
    for (let depth = 0; place; depth++) {
      if (depth > DEEPEST) return true;
      if (place.base === inner.base) {
        return (
          place.offset === inner.offset ||
          place.base === outer.access ||
          inner.base === inner.access
        );
      }
      place = this.fieldAt(place.base, place.offset);
    }
    return undefined;
  }

  /** A type is its name, then pairs of a field's type and offset. A scalar's one field is its parent. */
  private fieldAt(type: string, offset: number): { base: string; offset: number } | undefined {
    const elements = this.elements(type);
    let chosen = 1;
    while (chosen + 2 < elements.length && integerOf(elements.at(chosen + 3)) <= offset)
      chosen += 2;
    const base = elements.at(chosen);
    return base === undefined
      ? undefined
      : { base, offset: offset - integerOf(elements.at(chosen + 1)) };
  }
}
