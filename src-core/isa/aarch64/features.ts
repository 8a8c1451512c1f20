/** The subtarget features that change AArch64 code. */
import type { SubtargetRequest } from '../../machine/subtarget.ts';

export interface Features {
  /** Whose variant of the procedure call standard applies. */
  readonly platform: 'standard' | 'darwin' | 'windows';
  readonly hasFloat: boolean;
  /** Integer code may use SIMD instructions. */
  readonly hasSimd: boolean;
  readonly strictAlignment: boolean;
  /** The numbers of the X registers that may not be allocated. */
  readonly reserved: readonly number[];
  /** Each prologue instruction has an unwind code of its own. */
  readonly windowsUnwinding: boolean;
  /** The calling conventions under which a callee pops its arguments. Only LLVM's code has any. */
  readonly popping: readonly string[];
  /** Those under which it keeps more registers, each with its mask. Again only in LLVM's code. */
  readonly preserving: ReadonlyMap<string, string>;
  /** Whether a feature is switched on: `ldp-aligned-only`. */
  has(name: string): boolean;
}

const PLATFORM_REGISTER = 18;
const DARWIN = /-(darwin|macos|ios|tvos|watchos|xros|driverkit)/;
/** With the first release of LLVM in which it holds. */
const PRESERVING = [
  ['preserve_mostcc', 'csr_aarch64_rt_mostregs', 14],
  ['preserve_allcc', 'csr_aarch64_rt_allregs', 17],
  ['aarch64_vector_pcs', 'csr_aarch64_aavpcs', 14],
] as const;

export function featuresOf(request: SubtargetRequest): Features {
  const { triple, features, release, guaranteesTailCalls } = request;
  const settings = new Map(features.map((one) => [one.slice(1), one.startsWith('+')]));
  const has = (name: string): boolean => settings.get(name) === true;
  const hasFloat = settings.get('fp-armv8') !== false;
  const reserved = [...Array(31).keys()].filter((number) => has(`reserve-x${number}`));
  if (/android|fuchsia|ohos|apple|windows/.test(triple)) reserved.push(PLATFORM_REGISTER);
  const isWindows = /windows|win32|mingw/.test(triple);
  return {
    platform: isWindows ? 'windows' : DARWIN.test(triple) ? 'darwin' : 'standard',
    hasFloat,
    hasSimd: hasFloat && settings.get('neon') !== false && settings.get('implicit-float') !== false,
    strictAlignment: has('strict-align'),
    reserved,
    windowsUnwinding: isWindows,
    popping: [...(release ? ['tailcc'] : []), ...(guaranteesTailCalls ? ['fastcc'] : [])],
    preserving: new Map(
      PRESERVING.flatMap(([name, mask, first]) => ((release ?? 0) >= first ? [[name, mask]] : [])),
    ),
    has,
  };
}
