/**
 * The annotations of IR that execution understands. Each of the others may give a compiler a licence
 * that we do not know of, so meeting one makes a run unknown.
 *
 * A `modelled` name has code that gives it its meaning. A `harmless` one cannot change what one
 * function does on one input: it steers optimisation or layout, or tells callers something.
 */
import { words } from '../../../ir/parser/keywords.ts';

export interface Vocabulary {
  readonly modelled: ReadonlySet<string>;
  readonly harmless: ReadonlySet<string>;
}

function vocabulary(modelled: readonly string[], harmless: readonly string[]): Vocabulary {
  return { modelled: words(modelled.join(' ')), harmless: words(harmless.join(' ')) };
}

/** Of functions and of calls. */
export const FUNCTION_ATTRIBUTES = vocabulary(
  [
    // What a callee may do: callees.ts.
    'memory readnone readonly writeonly argmemonly inaccessiblememonly noreturn willreturn',
    'inaccessiblemem_or_argmemonly',
    // Floating point: ir/float-rules.ts.
    'no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math unsafe-fp-math approx-func-fp-math',
    'less-precise-fpmad denormal-fp-math denormal-fp-math-f32 strictfp',
    // The target's semantics say whether they can follow these.
    'target-cpu target-features use-soft-float shadowcallstack interrupt',
    'ssp sspstrong sspreq',
  ],
  [
    // Inlining and optimisation.
    'alwaysinline inlinehint noinline cold hot minsize optsize optnone optdebug optforfuzzing',
    'nomerge noduplicate convergent nodivergencesource noimplicitfloat nooutline no-jump-tables',
    'tune-cpu min-legal-vector-width prefer-vector-width vscale_range disable-tail-calls',
    'function-inline-cost function-inline-cost-multiplier inline-remark no-inline-line-tables',
    'fmv-features branch-target-enforcement',
    // A made-up callee never frees, recurses or synchronises. Which may throw or return twice is
    // for world/departures.ts to say.
    'nounwind nofree nosync nocallback norecurse mustprogress returns_twice speculatable',
    'nocreateundeforpoison',
    // Only the optimiser uses what it knows of library calls, and it is not judged where it may have.
    'builtin nobuiltin no-builtins allockind allocsize alloc-family alloc-variant-zeroed',
    'modular-format',
    // They make more inputs defined than we try, or concern exception flags, which are not compared.
    'null_pointer_is_valid no-trapping-math',
    // Division and square roots are always rounded correctly.
    'correctly-rounded-divide-sqrt-fp-math',
    // The frame, whose layout is the compiler's to choose.
    'uwtable frame-pointer noredzone alignstack stackrealign no-realign-stack warn-stack-size',
    'stack-protector-buffer-size stack-probe-size no-stack-arg-probe probe-stack',
    'sign-return-address sign-return-address-key guarded-control-stack nocf_check',
    'zero-call-used-regs no-frame-pointer-elim no-frame-pointer-elim-non-leaf',
    // Linking, placement, diagnostics and profiles.
    'nonlazybind jumptable implicit-section-name patchable-function-entry patchable-function-prefix',
    'dontcall-error dontcall-warn noprofile skipprofile profile-sample-accurate use-sample-profile',
    'sample-profile-suffix-elision-policy disable_sanitizer_instrumentation nosanitize_bounds',
    'nosanitize_coverage',
  ],
);

/** Only of the function that is executed. The target's semantics know what it must keep, but not what its callers may. */
export const OWN_ATTRIBUTES = words('no_caller_saved_registers');

/** The rest of such a name is a function of the C library. */
export const HARMLESS_PREFIX = 'no-builtin-';

/** Of parameters, arguments and results. */
export const VALUE_ATTRIBUTES = vocabulary(
  [
    // Promises: world/promises.ts.
    'noundef nonnull align dereferenceable dereferenceable_or_null range nofpclass noalias',
    // What a callee may do with it: callees.ts.
    'readnone readonly writeonly nocapture captures returned initializes dead_on_return',
    // How it is passed: the target's convention.
    'byval sret zeroext signext nest alignstack inreg elementtype swiftself swiftasync',
  ],
  [
    'immarg noext nofree allocptr allocalign',
    // Front ends give it together with `noalias`, whose memory is not compared when a run unwinds.
    'dead_on_unwind',
    // A store that leaves memory as it was is never a difference.
    'writable',
  ],
);

/** Attached to instructions. */
export const METADATA = vocabulary(
  [
    'range nonnull align noundef dereferenceable dereferenceable_or_null',
    'tbaa tbaa.struct alias.scope noalias invariant.load captures fpmath callees',
  ],
  [
    'dbg DIAssignID srcloc heapallocsite annotation nosanitize pcsections inline_history',
    'prof unpredictable irr_loop nontemporal memprof callsite callee_type alloc_token nofree',
    // A loop promises independent iterations only of accesses with `llvm.access.group`.
    'llvm.loop',
  ],
);

/** Attached to globals and functions. */
export const GLOBAL_METADATA = vocabulary(
  [],
  [
    'dbg prof type vcall_visibility section_prefix associated exclude annotation callback srcloc',
    'kcfi_type func_sanitize pcsections implicit.ref PGOFuncName PGOName',
  ],
);

/** The keywords of instructions. */
export const FLAGS = vocabulary(
  [
    'nuw nsw nusw exact disjoint nneg samesign inbounds volatile atomic tail musttail',
    'fast nnan ninf nsz arcp contract afn reassoc',
  ],
  ['weak notail cleanup'],
);

/** The operand bundles of `llvm.assume`. No other call's are understood. */
export const ASSUMPTIONS = vocabulary(['nonnull align dereferenceable noundef'], ['ignore cold']);

/** The clauses of a function's definition. */
export const FUNCTION_CLAUSES = vocabulary([], ['personality prefix']);
