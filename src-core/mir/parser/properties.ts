/** Works out what holds of a machine function that was read, where its text does not say. */
import { isPhi } from '../../model/block.ts';
import type { Func, Property } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';

/** `stated` has what the text affirms or denies. */
export function propertiesOf(fn: Func, stated: Partial<Record<Property, boolean>>): Property[] {
  const instrs = fn.instrs().filter((instr) => !instr.is(Trait.Debug));
  const noPhis = !instrs.some(isPhi);
  const noVregs = !instrs.some(({ operands }) => operands.some((operand) => operand.isVirtual));
  const holds: Partial<Record<Property, boolean>> = {
    machine: true,
    'tracks-liveness': stated['tracks-liveness'],
    ssa: stated.ssa ?? (!noVregs && instrs.every((instr) => definesOnlyFresh(fn, instr))),
    'no-phis': noPhis,
    'two-address': noPhis && instrs.every(isInTwoAddressForm),
    'no-vregs': noVregs,
    framed: noVregs && stated.framed !== false && !instrs.some(awaitsFrame),
  };
  return (Object.keys(holds) as Property[]).filter((property) => holds[property]);
}

function definesOnlyFresh(fn: Func, { operands }: Instr): boolean {
  return operands.every(
    (each) => !each.isVirtual || !each.isDef || (!each.subReg && !!fn.definition(each.virtReg)),
  );
}

function isInTwoAddressForm({ opcode, operands }: Instr): boolean {
  if (opcode.name === 'REG_SEQUENCE' || opcode.name === 'INSERT_SUBREG') return false;
  return operands.every(({ tiedTo, value }) => tiedTo < 0 || operands.at(tiedTo)?.value === value);
}

function awaitsFrame(instr: Instr): boolean {
  return instr.is(Trait.CallFrame) || instr.operands.some(({ kind }) => kind === 'frame');
}
