/** The keywords that come in families. */

export function words(list: string): ReadonlySet<string> {
  return new Set(list.split(' '));
}

export const FAST_MATH_FLAGS = words('fast nnan ninf nsz arcp contract afn reassoc');

/** What may stand between an opcode and its first type. */
export const INSTRUCTION_FLAGS: ReadonlySet<string> = new Set([
  ...FAST_MATH_FLAGS,
  ...words('nuw nsw nusw exact disjoint nneg samesign inbounds volatile atomic weak'),
  ...words('inalloca swifterror'),
]);

export const TAIL_MARKERS = words('tail musttail notail');
export const INTEGER_PREDICATES = words('eq ne ugt uge ult ule sgt sge slt sle');
export const FLOAT_PREDICATES = words(
  'false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true',
);
export const ORDERINGS = words('unordered monotonic acquire release acq_rel seq_cst');
export const ATOMIC_OPERATIONS = words(
  'xchg add sub and nand or xor max min umax umin fadd fsub fmax fmin fmaximum fminimum ' +
    'uinc_wrap udec_wrap usub_cond usub_sat',
);
export const LINKAGES = words(
  'private internal available_externally linkonce weak common appending extern_weak ' +
    'linkonce_odr weak_odr external',
);
