/**
 * The IR instructions. Operand 0 is the result, when there is one; the inputs follow in the order
 * that the text has them, except where a row says otherwise.
 */
import { defineOpcodes, opaqueOpcode, Trait, type Opcode } from '../model/opcode.ts';

const { Terminator, Branch, Barrier, Return, Call, MayLoad, MayStore, SideEffects } = Trait;
const commutable = Trait.Commutable;
const jump = Terminator | Branch | Barrier;
const anyEffect = MayLoad | MayStore | SideEffects;

export const IR = defineOpcodes(
  {
    ret: { meaning: 'return', traits: Terminator | Barrier | Return },
    /** A block; or the condition, the true block and the false block. */
    br: { meaning: 'branch', traits: jump },
    /** The value and the default block, then pairs of a constant and a block. */
    switch: { meaning: 'branch by value', traits: jump },
    indirectbr: { meaning: 'branch to an address', traits: jump | Trait.IndirectBranch },
    unreachable: { meaning: 'never reached', traits: Terminator | Barrier },
    /** As `call`, with the normal block and the unwind block last. */
    invoke: { meaning: 'call that may unwind', traits: jump | Call | anyEffect },
    /** As `call`, with the fall-through block and the indirect blocks last. */
    callbr: { meaning: 'inline assembly that may branch', traits: jump | Call | anyEffect },
    resume: { meaning: 'go on unwinding', traits: Terminator | Barrier | anyEffect },
    catchswitch: { meaning: 'choose an exception handler', traits: jump | anyEffect },
    catchret: { meaning: 'leave an exception handler', traits: jump | anyEffect },
    cleanupret: { meaning: 'leave a clean-up', traits: jump | anyEffect },

    add: { meaning: 'add', traits: commutable },
    sub: { meaning: 'subtract' },
    mul: { meaning: 'multiply', traits: commutable },
    udiv: { meaning: 'unsigned divide' },
    sdiv: { meaning: 'signed divide' },
    urem: { meaning: 'unsigned remainder' },
    srem: { meaning: 'signed remainder' },
    shl: { meaning: 'shift left' },
    lshr: { meaning: 'logical shift right' },
    ashr: { meaning: 'arithmetic shift right' },
    and: { meaning: 'bitwise and', traits: commutable },
    or: { meaning: 'bitwise or', traits: commutable },
    xor: { meaning: 'bitwise exclusive or', traits: commutable },
    fneg: { meaning: 'floating-point negate' },
    fadd: { meaning: 'floating-point add', traits: commutable },
    fsub: { meaning: 'floating-point subtract' },
    fmul: { meaning: 'floating-point multiply', traits: commutable },
    fdiv: { meaning: 'floating-point divide' },
    frem: { meaning: 'floating-point remainder' },
    icmp: { meaning: 'compare integers', traits: Trait.Compare },
    fcmp: { meaning: 'compare floating-point values', traits: Trait.Compare },

    trunc: { meaning: 'drop high bits' },
    zext: { meaning: 'zero-extend' },
    sext: { meaning: 'sign-extend' },
    fptrunc: { meaning: 'narrow a floating-point value' },
    fpext: { meaning: 'widen a floating-point value' },
    fptoui: { meaning: 'floating point to unsigned integer' },
    fptosi: { meaning: 'floating point to signed integer' },
    uitofp: { meaning: 'unsigned integer to floating point' },
    sitofp: { meaning: 'signed integer to floating point' },
    ptrtoint: { meaning: 'pointer to integer' },
    ptrtoaddr: { meaning: 'pointer to its address' },
    inttoptr: { meaning: 'integer to pointer' },
    bitcast: { meaning: 'the same bits as another type' },
    addrspacecast: { meaning: 'pointer to another address space' },

    /** The result, then the count if one is written. */
    alloca: { meaning: 'allocate on the stack' },
    load: { meaning: 'load', traits: MayLoad },
    /** The value, then the pointer. */
    store: { meaning: 'store', traits: MayStore },
    getelementptr: { meaning: 'compute an address' },
    fence: { meaning: 'memory barrier', traits: anyEffect },
    cmpxchg: { meaning: 'atomic compare and exchange', traits: anyEffect },
    atomicrmw: { meaning: 'atomic read, modify and write', traits: anyEffect },

    extractelement: { meaning: 'read a lane of a vector' },
    insertelement: { meaning: 'replace a lane of a vector' },
    shufflevector: { meaning: 'pick lanes from two vectors' },
    extractvalue: { meaning: 'read a member of an aggregate' },
    insertvalue: { meaning: 'replace a member of an aggregate' },

    phi: { meaning: 'the value from whichever block came before' },
    select: { meaning: 'choose between two values' },
    freeze: { meaning: 'fix poison to some value' },
    /** The result if any, the callee, the arguments, then the operands of any bundles. */
    call: { meaning: 'call', traits: Call | anyEffect },
    va_arg: { meaning: 'take the next variadic argument', traits: anyEffect },
    landingpad: { meaning: 'receive an exception', traits: anyEffect },
    catchpad: { meaning: 'begin an exception handler', traits: anyEffect },
    cleanuppad: { meaning: 'begin a clean-up', traits: anyEffect },
    /**
     * `#dbg_value` and its kin, and the `llvm.dbg.*` calls that they replaced, which have a
     * signature. The described values come first, then the metadata as text operands.
     */
    dbg: { meaning: 'describe a source variable', traits: Trait.Debug | Trait.Meta },

    // Ours. Legalisation leaves these where a value crosses the ABI, and they print as calls to
    // declared functions. Bit offsets, in `detail.indexes`, count through the value as it is stored.
    part: { meaning: 'the bits of a value that travel in one register or stack slot' },
    join: { meaning: 'a value put together from the parts that it travels in' },
  },
  'ir',
);

const BY_NAME = new Map<string, Opcode>(Object.entries(IR));

export function findIrOpcode(name: string): Opcode | undefined {
  return BY_NAME.get(name);
}

function opcodeSet(names: string): ReadonlySet<Opcode> {
  return new Set(names.split(' ').map(irOpcode));
}

export const INTEGER_BINARY = opcodeSet('add sub mul udiv sdiv urem srem shl lshr ashr and or xor');
export const FLOAT_BINARY = opcodeSet('fadd fsub fmul fdiv frem');
export const CASTS = opcodeSet(
  'trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ' +
    'ptrtoint ptrtoaddr inttoptr bitcast addrspacecast',
);

export function irOpcode(name: string): Opcode {
  return BY_NAME.get(name) ?? opaqueOpcode(name);
}
