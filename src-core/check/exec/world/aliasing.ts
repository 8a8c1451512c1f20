/**
 * Notices when an input makes two accesses meet that the IR promises are apart: by `noalias`,
 * type-based rules, alias scopes or `!invariant.load`. It errs toward objecting, which only costs
 * an input, and shares nothing with the alias analysis whose users it judges.
 */
import type { Instr } from '../../../model/instr.ts';
import { keyOf } from '../address-space.ts';
import { undefinedBehaviour } from '../stop.ts';
import type { MemoryObject } from '../values.ts';
import { UNLABELLED, type AliasLabel, type AliasRules } from './alias-rules.ts';

interface Touch {
  readonly label: AliasLabel;
  readonly exclusive: MemoryObject | undefined;
  readonly writes: boolean;
  /** It is of one byte, as a `char` is, or of a local variable. Such accesses often meet others on purpose. */
  readonly oftenAliases: boolean;
  /** How often any scope had been renewed by then. */
  readonly round: number;
  /** A bit for each byte of the granule. */
  bytes: number;
}

const GRANULE = 8;

export class AliasLog {
  private readonly granules = new Map<number, Touch[]>();
  private readonly labelled = new Set<MemoryObject>();
  private readonly renewed = new Map<string, number>();
  private round = 0;

  /** `acceptsDoubt` is asked whether a run may go on although two unknown types meet. */
  constructor(
    private readonly rules: AliasRules,
    private readonly acceptsDoubt: () => boolean,
  ) {}

  note(object: MemoryObject, address: number, size: number, writes: boolean, source?: Instr): void {
    const label = this.rules.labelOf(source);
    this.noteAs(label, object, address, size, writes);
    for (const field of label.fields)
      this.noteAs(field.label, object, address + field.offset, field.size, writes);
  }

  private noteAs(
    label: AliasLabel,
    object: MemoryObject,
    address: number,
    size: number,
    writes: boolean,
  ): void {
    const exclusive = object.kind === 'exclusive' ? object : undefined;
    // A stack object or a global has one name, so only a label can promise anything of it.
    if (
      label === UNLABELLED &&
      object.kind !== 'outside' &&
      !exclusive &&
      !this.labelled.has(object)
    )
      return;
    this.labelled.add(object);
    const [end, round] = [
      address + size,
      label.scopes.length + label.excluded.length > 0 ? this.round : 0,
    ];
    const oftenAliases = size === 1 || object.kind === 'stack';
    for (let base = address - (address & (GRANULE - 1)); base < end; base += GRANULE) {
      const bytes = (1 << Math.min(GRANULE, end - base)) - (1 << Math.max(0, address - base));
      this.touch(keyOf(base), { label, exclusive, writes, oftenAliases, round, bytes });
    }
  }

  /** Whether a load would break a promise, by the writes to its first bytes. It is not noted. */
  forbidsLoad(address: number, size: number, source: Instr | undefined): boolean {
    const offset = address & (GRANULE - 1);
    const bytes = (1 << Math.min(GRANULE, offset + size)) - (1 << offset);
    const label = this.rules.labelOf(source);
    const load = {
      label,
      exclusive: undefined,
      writes: false,
      oftenAliases: false,
      round: this.round,
      bytes,
    };
    const touches = this.granules.get(keyOf(address - offset)) ?? [];
    return touches.some((other) => other.bytes & bytes && this.breach(load, other));
  }

  /** Memory that comes into use again may hold another type. */
  forget(object: MemoryObject): void {
    if (!this.labelled.delete(object)) return;
    const { address, size } = object;
    for (let at = address - (address & (GRANULE - 1)); at < address + size; at += GRANULE)
      this.granules.delete(keyOf(at));
  }

  /** Scopes promise something only within one round of a loop, or one inlined call. */
  renewScopes(list: string): void {
    for (const scope of this.rules.scopesIn(list)) this.renewed.set(scope, ++this.round);
  }

  private touch(granule: number, touch: Touch): void {
    const touches = this.granules.get(granule);
    if (!touches) return void this.granules.set(granule, [touch]);
    const isAlike = (one: Touch): boolean =>
      one.label === touch.label && one.exclusive === touch.exclusive && one.writes === touch.writes;
    const same = touches.find((one) => isAlike(one) && one.round === touch.round);
    if (same && (touch.bytes & ~same.bytes) === 0) return;
    for (const other of touches) {
      const meets = other.bytes & touch.bytes && (other.writes || touch.writes);
      const breach = meets ? this.breach(touch, other) : undefined;
      if (breach) undefinedBehaviour(breach);
    }
    if (same) same.bytes |= touch.bytes;
    else this.granules.set(granule, [...touches.filter((one) => !isAlike(one)), touch]);
  }

  /** The promise that two accesses break by meeting, if any. */
  private breach(touch: Touch, other: Touch): string | undefined {
    const [a, b] = [touch.label, other.label];
    if (touch.exclusive !== other.exclusive) return 'the input breaks noalias';
    if (a.invariant || b.invariant) return 'an invariant location is written';
    const excludes = (one: AliasLabel, two: AliasLabel): boolean =>
      one.scopes.some(
        (scope) => two.excluded.includes(scope) && (this.renewed.get(scope) ?? 0) <= other.round,
      );
    if (excludes(a, b) || excludes(b, a)) return 'the input breaks an alias scope';
    if (a.tbaa === undefined || b.tbaa === undefined || a.tbaa === b.tbaa) return undefined;
    if (this.rules.typesMayAlias(a.tbaa, b.tbaa)) return undefined;
    const mayBeMeant = (touch.oftenAliases || other.oftenAliases) && !this.rules.isResolved(a.tbaa);
    return mayBeMeant && this.acceptsDoubt() ? undefined : 'the input breaks type-based aliasing';
  }
}
