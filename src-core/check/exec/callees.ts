/** What a call may do when its callee is not executed, as its attributes and its callee's tell. */
import type { HelperTable } from '../../isa/runtime.ts';
import { expandGroups } from '../../ir/attributes.ts';
import type { DataLayout } from '../../ir/data-layout.ts';
import { argumentTypes } from '../../ir/instructions.ts';
import { functionHeader, type Module } from '../../ir/module.ts';
import { plainSignature, type Attribute, type Signature } from '../../model/detail.ts';
import { PTR, VOID, type Type } from '../../model/type.ts';
import { END_CLEANUP, RESUME, type AddressSpace, type WholeModule } from './address-space.ts';
import type { Helper } from './runtime/helper.ts';
import { findHelper } from './runtime/helpers.ts';
import { cannotExecute } from './stop.ts';
import { rangesIn, type Range } from './world/promises.ts';

export interface Effect {
  readonly reads: boolean;
  readonly writes: boolean;
}

export interface Parameter extends Effect {
  readonly type: Type;
  readonly attributes: readonly Attribute[];
  /** The callee may keep the pointer, and access memory through it in a later call. */
  readonly captures: boolean;
  /** It neither keeps the pointer, even to read through, nor returns it. */
  readonly forgets: boolean;
  /** The bytes behind it that the callee writes before it reads them. */
  readonly initializes: readonly Range[];
  /** Nobody may look at what it points to once the callee has returned. */
  readonly isDeadOnReturn: boolean;
  /** The size of what a `byval` pointer stands for. */
  readonly copiedBytes: number | undefined;
}

export interface Contract {
  readonly signature: Signature;
  readonly parameters: readonly Parameter[];
  readonly resultAttributes: readonly Attribute[];
  /** The index of the argument that it gives back, or -1. */
  readonly returned: number;
  /** On memory that it is given no pointer to. */
  readonly elsewhere: Effect;
  /** It writes nothing, so the compiler may move, merge or drop it. */
  readonly pure: boolean;
  /** It reads nothing that it writes, so a second call with the same arguments adds nothing to the first. */
  readonly isIdempotent: boolean;
  /** It writes only through its arguments, and returns, so it may go when nobody reads what it wrote. */
  readonly isDroppable: boolean;
  readonly returns: 'always' | 'maybe' | 'never';
}

export interface Callee {
  readonly declared: Signature | undefined;
  readonly helper: Helper | undefined;
  /** The signature with which it passes an exception on to the caller, if it does. */
  readonly resuming?: Signature;
  /** In a whole module, the name of a function that another module defines. */
  readonly libraryName?: string;
  readonly isKnownToOptimiser?: boolean;
}

export const RESUMING = plainSignature(VOID, [PTR]);
export const ENDING_CLEANUP = plainSignature(VOID, []);
const RESUMERS = new Map([
  [RESUME, RESUMING],
  [END_CLEANUP, ENDING_CLEANUP],
]);

const named = (attributes: readonly Attribute[], name: string): Attribute | undefined =>
  attributes.find((attribute) => attribute.name === name);

/** What one attribute allows at a kind of location: `argmem`, `inaccessiblemem` or `other`. */
function allows({ name, value = '' }: Attribute, location: string): string {
  if (name === 'memory') {
    const entries = value.split(',').map((entry) => entry.trim().split(/:\s*/));
    const entry =
      entries.find(([key]) => key === location) ?? entries.find((one) => one.length === 1);
    return entry?.at(-1) ?? 'none';
  }
  if (name === 'readnone') return 'none';
  if (name === 'readonly' || name === 'writeonly') return name.replace('only', '');
  return name.endsWith('memonly') && !name.includes(location) ? 'none' : 'readwrite';
}

function effectOf(attributes: readonly Attribute[], location: string): Effect {
  const allowed = attributes.map((attribute) => allows(attribute, location));
  return {
    reads: allowed.every((access) => access.includes('read')),
    writes: allowed.every((access) => access.includes('write')),
  };
}

/** `effects` are on locations that may overlap. */
function readsOwnWrites(effects: readonly Effect[]): boolean {
  return effects.some(({ reads }) => reads) && effects.some(({ writes }) => writes);
}

/** What follows `ret:` concerns only the result, and `read_provenance` allows no write. */
function allowsCapture({ name, value = '' }: Attribute): boolean {
  if (name !== 'captures') return name !== 'nocapture';
  return /\bprovenance/.test(value.split('ret:')[0]);
}

export class Callees {
  private readonly byAddress = new Map<number, Callee>();
  private readonly contracts = new WeakMap<Signature, Map<Callee, Contract>>();
  private readonly anonymous: Callee = { declared: undefined, helper: undefined };

  constructor(
    private readonly module: Module,
    private readonly layout: DataLayout,
    private readonly space: AddressSpace,
    private readonly targetHelpers: HelperTable | undefined,
    private readonly whole?: WholeModule,
  ) {}

  at(address: number): Callee {
    const symbol = this.space.symbolAt(address);
    if (symbol?.address !== address) return this.anonymous;
    let callee = this.byAddress.get(address);
    if (!callee) this.byAddress.set(address, (callee = this.describe(symbol.name)));
    return callee;
  }

  contract(callee: Callee, signature: Signature): Contract {
    let known = this.contracts.get(signature);
    if (!known) this.contracts.set(signature, (known = new Map()));
    let contract = known.get(callee);
    if (!contract) known.set(callee, (contract = this.combine(signature, callee.declared)));
    return contract;
  }

  /** The contract of the function being executed. */
  own(signature: Signature): Contract {
    return this.contract(this.anonymous, signature);
  }

  private describe(name: string): Callee {
    const header = functionHeader(this.module, name);
    const helper = findHelper(name, header?.signature, this.layout, this.targetHelpers);
    const isOutside = !header?.defined || header.linkage === 'available_externally';
    return {
      declared: header?.signature,
      helper,
      resuming: RESUMERS.get(name),
      libraryName: this.whole && isOutside ? name : undefined,
      isKnownToOptimiser: !helper && header && this.whole?.isKnown(header),
    };
  }

  private combine(signature: Signature, header: Signature | undefined): Contract {
    // The optimiser may since have taken parameters away, and the attributes of the rest have then moved.
    const isShifted =
      header?.type.parameters.length !== signature.type.parameters.length && !header?.type.variadic;
    const declared = header && isShifted ? { ...header, parameterAttributes: [] } : header;
    const both = (pick: (one: Signature) => readonly Attribute[] | undefined): Attribute[] =>
      expandGroups(this.module, [
        ...(pick(signature) ?? []),
        ...((declared && pick(declared)) ?? []),
      ]);
    const attributes = both((one) => one.functionAttributes);
    const [byArgument, elsewhere, hidden, errno] = [
      'argmem',
      'other',
      'inaccessiblemem',
      'errnomem',
    ].map((location) => effectOf(attributes, location));
    const parameters = argumentTypes(signature).map((type, index) =>
      this.parameter(
        type,
        both((one) => one.parameterAttributes.at(index)),
        byArgument,
      ),
    );
    const never = named(attributes, 'noreturn') !== undefined;
    const returns = never ? 'never' : named(attributes, 'willreturn') ? 'always' : 'maybe';
    return {
      signature,
      parameters,
      resultAttributes: both((one) => one.resultAttributes),
      returned: parameters.findIndex((one) => named(one.attributes, 'returned')),
      elsewhere,
      pure: !never && ![byArgument, elsewhere, hidden, errno].some(({ writes }) => writes),
      isIdempotent: ![[byArgument, elsewhere, errno], [hidden]].some(readsOwnWrites),
      isDroppable: returns === 'always' && ![elsewhere, hidden, errno].some(({ writes }) => writes),
      returns,
    };
  }

  private parameter(type: Type, attributes: readonly Attribute[], limit: Effect): Parameter {
    const copied = named(attributes, 'byval')?.type;
    const dead = named(attributes, 'dead_on_return');
    if (dead?.value) cannotExecute(`the attribute ${dead.text}`);
    const own = effectOf(attributes, 'argmem');
    const reaches = type.kind === 'pointer' && !copied;
    return {
      type,
      attributes,
      reads: reaches && own.reads && limit.reads,
      writes: reaches && own.writes && limit.writes,
      captures: reaches && attributes.every(allowsCapture),
      forgets: attributes.some(
        ({ name, value }) =>
          name === 'nocapture' || (name === 'captures' && !value?.includes('provenance')),
      ),
      initializes: attributes.flatMap(({ name, value }) =>
        name === 'initializes' ? rangesIn(value) : [],
      ),
      isDeadOnReturn: dead !== undefined,
      copiedBytes: copied && this.layout.sizeOf(copied),
    };
  }
}
