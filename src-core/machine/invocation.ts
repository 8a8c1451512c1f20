/** What a run of LLVM says about its subtarget that the IR does not. */
import type { SubtargetRequest } from './subtarget.ts';

/** The values of an option, whether it is written `-mattr=+v` or `--mattr +v`. */
function valuesOf(argv: readonly string[], option: string): string[] {
  return argv.flatMap((word, at) => {
    const [name, value = argv.at(at + 1) ?? ''] = word.split(/=(.*)/);
    return name === `-${option}` || name === `--${option}` ? [value] : [];
  });
}

/** From a tool's line about its version, where rustc's own number or a vendor's may come first. */
export function llvmRelease(version = ''): number | undefined {
  const major = /(?:LLVM|clang) version (\d+)/.exec(version)?.[1];
  return major === undefined ? undefined : Number(major);
}

/** As llc has it, `-mattr` adds to a function's own features, and its own CPU wins over `-mcpu`. */
export function underInvocation(
  request: SubtargetRequest,
  argv: readonly string[],
  version: string | undefined,
): SubtargetRequest {
  const listed = valuesOf(argv, 'mattr').flatMap((list) => list.split(','));
  const added = listed.map((feature) => (/^[-+]/.test(feature) ? feature : `+${feature}`));
  // llc does not normalise a module's own triple, so it takes this `eabihf` for an operating system.
  const losesEnvironment =
    /^[^-]*-[^-]*-\w*eabihf$/.test(request.triple) && valuesOf(argv, 'mtriple').length === 0;
  return {
    triple: request.triple,
    cpu: request.cpu || (valuesOf(argv, 'mcpu').at(-1) ?? ''),
    features: [...request.features, ...added],
    abi: valuesOf(argv, 'target-abi').at(-1) ?? request.abi,
    floatAbi: valuesOf(argv, 'float-abi').at(-1) ?? (losesEnvironment ? 'soft' : undefined),
    guaranteesTailCalls:
      argv.some((word) => /^--?tailcallopt(=(1|true))?$/.test(word)) || undefined,
    release: llvmRelease(version),
  };
}
