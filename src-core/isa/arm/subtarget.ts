/** What a triple and its features say about the core that code is generated for. */
import type { SubtargetRequest } from '../../machine/subtarget.ts';
import { physReg, type PhysReg } from '../../model/register.ts';

export interface Subtarget {
  /** As the assembler's `.arch` spells it: `armv7e-m`. */
  readonly architecture: string;
  readonly profile: 'A' | 'R' | 'M';
  readonly thumb2: boolean;
  readonly hardwareDivide: boolean;
  readonly strictAlignment: boolean;
  /** Floating-point arguments travel in VFP registers. */
  readonly hardFloatAbi: boolean;
  /** The features, the CPU or the architecture say that there are floating-point registers. */
  readonly hasFloatUnit: boolean;
  /** LLVM passes floating point in those registers by `fastcc`, whatever the ABI. */
  readonly hardFloatFastCalls: boolean;
  /** With llc's `-tailcallopt`, a `fastcc` callee pops its arguments. */
  readonly fastCallsPop: boolean;
  /** LLVM holds doubles in these registers, which changes how it returns a structure of them. */
  readonly floatRegisters: boolean;
  /** It decides how vectors are passed, even in integer registers. */
  readonly vectorUnit: 'neon' | 'mve' | undefined;
  /** The 16-bit floating-point types that NEON has vectors of. */
  readonly shortFloats: readonly string[];
  /** Its runtime has atomics under their `__sync` names. */
  readonly linux: boolean;
  readonly longCalls: boolean;
  /** Code may not be read as data, so it holds no pools or tables. */
  readonly executeOnly: boolean;
  readonly noMovt: boolean;
  readonly reserved: readonly PhysReg[];
}

type Core = Pick<Subtarget, 'architecture' | 'profile' | 'thumb2' | 'hardwareDivide'>;

function core(architecture: string, profile: Core['profile'], has: 'v6' | 'v7' | 'divide'): Core {
  return { architecture, profile, thumb2: has !== 'v6', hardwareDivide: has === 'divide' };
}

/** By what follows `thumb` in the triple. ARMv8-M is compiled through its v6-M or v7-M subset. */
const CORES: Readonly<Record<string, Core | undefined>> = {
  v6m: core('armv6s-m', 'M', 'v6'),
  v6sm: core('armv6s-m', 'M', 'v6'),
  v7: core('armv7-a', 'A', 'v7'),
  v7a: core('armv7-a', 'A', 'v7'),
  v7l: core('armv7-a', 'A', 'v7'),
  v7neon: core('armv7-a', 'A', 'v7'),
  v7s: core('armv7ve', 'A', 'divide'),
  v7k: core('armv7ve', 'A', 'divide'),
  v7ve: core('armv7ve', 'A', 'divide'),
  v7r: core('armv7-r', 'R', 'divide'),
  v7m: core('armv7-m', 'M', 'divide'),
  v7em: core('armv7e-m', 'M', 'divide'),
  'v8m.base': core('armv8-m.base', 'M', 'v6'),
  'v8m.main': core('armv8-m.main', 'M', 'divide'),
  'v8.1m.main': core('armv8.1-m.main', 'M', 'divide'),
};

const ARCHITECTURE = /^(arm|thumb)(eb)?(v[\w.]+)?(?:-|$)/;
const FLOAT_UNIT = /^\+(fpregs|vfp[234]|fp-armv8)(d16)?(sp)?$/;
const WITH_FLOAT_UNIT = /^cortex-(m4|m7|m33|m35p|m52|m55|m85|r4f|r5|r7|r8|r52|a\d+)$/;
const NOT_ELF = /-(apple|darwin|ios|macos|watchos|tvos|win32|windows|macho|coff)/;

export function isArmTriple(triple: string): boolean {
  return ARCHITECTURE.test(triple);
}

/** Undefined when the request does not mention the feature. */
export function hasFeature({ features }: SubtargetRequest, feature: string): boolean | undefined {
  return features.findLast((one) => one.slice(1) === feature)?.startsWith('+');
}

export function subtargetOf(request: SubtargetRequest): Subtarget {
  const { triple, features } = request;
  const version = ARCHITECTURE.exec(triple)?.at(3) ?? '';
  const older = /^(v[4-6](?!t2).*)?$/.test(version);
  const base = CORES[version] ?? core('armv7-a', 'A', older ? 'v6' : 'v7');
  const has = (feature: string, otherwise = false): boolean =>
    hasFeature(request, feature) ?? otherwise;
  const mayUseFloats = base.thumb2 && !has('soft-float');
  const unit = has('neon') ? 'neon' : has('mve') || has('mve.fp') ? 'mve' : undefined;
  const floatRegisters =
    mayUseFloats &&
    (unit !== undefined || features.some((one) => FLOAT_UNIT.test(one) && has(one.slice(1))));
  const isImplied =
    WITH_FLOAT_UNIT.test(request.cpu) ||
    (/^v(7a?|8a?)$/.test(version) && /^(generic)?$/.test(request.cpu));
  const hasFloatUnit =
    floatRegisters || (mayUseFloats && isImplied && has('fpregs', true) && has('vfp2sp', true));
  return {
    ...base,
    floatRegisters,
    hasFloatUnit,
    hardFloatFastCalls: hasFloatUnit && has('vfp2sp', true),
    fastCallsPop: request.guaranteesTailCalls ?? false,
    vectorUnit: mayUseFloats ? unit : undefined,
    shortFloats: [...(has('fullfp16') ? ['half'] : []), ...(has('bf16') ? ['bfloat'] : [])],
    hardwareDivide: base.thumb2 && has('hwdiv', base.hardwareDivide),
    strictAlignment: !base.thumb2 || has('strict-align'),
    hardFloatAbi: /^(hard|soft)$/.test(request.floatAbi ?? '')
      ? request.floatAbi === 'hard'
      : /eabihf/.test(triple),
    linux: triple.includes('-linux'),
    longCalls: has('long-calls'),
    executeOnly: has('execute-only'),
    noMovt: has('no-movt'),
    reserved: features.flatMap((one) => /^\+reserve-(r\d+)$/.exec(one)?.[1] ?? []).map(physReg),
  };
}

/** Why no code is generated for a request, if none is. */
export function refusalOf(request: SubtargetRequest): string | undefined {
  const { triple } = request;
  const [, state, bigEndian, version = ''] = ARCHITECTURE.exec(triple) ?? [];
  const known = CORES[version];
  if (bigEndian) return `${triple} is big-endian; Spillway generates little-endian code only`;
  if (NOT_ELF.test(triple))
    return `${triple} is not an ELF target; use --target thumbv7m-none-eabi`;
  if (!known || (state === 'arm' && known.profile !== 'M')) {
    return `Spillway has no back end for ${triple}; on Arm it has thumbv6m, thumbv7* and thumbv8*m.*`;
  }
  if (!known.thumb2 && subtargetOf(request).executeOnly) {
    return `execute-only code needs Thumb-2, which ${triple} lacks; compile without -mexecute-only`;
  }
  return undefined;
}
