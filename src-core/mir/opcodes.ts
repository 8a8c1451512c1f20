/** The machine opcodes that every target has. The interpreter gives them their meaning. */
import { irOpcode } from '../ir/opcodes.ts';
import type { Machine } from '../machine/machine.ts';
import {
  defineOpcodes,
  opaqueOpcode,
  Trait,
  type Opcode,
  type OpcodeResolver,
  type OperandSpec,
} from '../model/opcode.ts';

const { Variadic, Meta, Debug, SideEffects, NotDuplicable, Cheap } = Trait;
const result: OperandSpec = { role: 'def' };
const source: OperandSpec = { role: 'use' };
const other: OperandSpec = { role: 'other' };
const debug = Debug | Meta | Variadic;
const marker = Meta | SideEffects | Variadic;

export const GENERIC = defineOpcodes({
  PHI: {
    meaning: 'the value from whichever block came before',
    traits: Variadic,
    operands: [result],
  },
  COPY: { meaning: 'copy a register', traits: Cheap, operands: [result, source] },
  IMPLICIT_DEF: {
    meaning: 'define a register with no particular value',
    traits: Meta | Cheap | Trait.Rematerializable,
    operands: [result],
  },
  KILL: { meaning: 'mark where values end; emits nothing', traits: Meta | Variadic },
  /** The result, 0, the source, and the sub-register index as text: `%subreg.sub_32`. */
  SUBREG_TO_REG: {
    meaning: 'widen a register whose upper bits are known to be zero',
    operands: [result, other, source, other],
  },
  INSERT_SUBREG: {
    meaning: 'replace a sub-register',
    operands: [result, { role: 'use', tiedTo: 0 }, source, other],
  },
  REG_SEQUENCE: { meaning: 'build a register tuple', traits: Variadic, operands: [result] },
  BUNDLE: { meaning: 'stands for the instructions bundled after it', traits: Meta | Variadic },
  /** The text as a symbol, the extra information, then groups of a flag word and its operands. */
  INLINEASM: { meaning: 'inline assembly', traits: Variadic | SideEffects | NotDuplicable },
  /** The directive as text: `def_cfa_offset 16`. */
  CFI_INSTRUCTION: {
    meaning: 'describe the frame to unwinders',
    traits: marker | NotDuplicable | Trait.Unwind,
  },
  EH_LABEL: { meaning: 'label for exception tables', traits: marker | NotDuplicable },
  LIFETIME_START: { meaning: 'a stack object comes into use', traits: marker },
  LIFETIME_END: { meaning: 'a stack object goes out of use', traits: marker },
  MEMBARRIER: { meaning: 'keep memory accesses on their side; emits nothing', traits: marker },
  DBG_VALUE: { meaning: 'where a source variable is', traits: debug },
  DBG_VALUE_LIST: { meaning: 'where the parts of a source variable are', traits: debug },
  DBG_INSTR_REF: { meaning: 'which instruction computes a source variable', traits: debug },
  DBG_PHI: { meaning: 'where a merged source value is', traits: debug },
  DBG_LABEL: { meaning: 'a source label', traits: debug },
});

const GENERIC_BY_NAME = new Map<string, Opcode>(Object.entries(GENERIC));

/** Without a machine, only IR and the generic machine opcodes are known. */
export function opcodeResolver(machine: Machine | undefined): OpcodeResolver {
  return (name, dialect) => {
    if (dialect === 'ir') return irOpcode(name);
    return machine?.opcodes.get(name) ?? GENERIC_BY_NAME.get(name) ?? opaqueOpcode(name);
  };
}
