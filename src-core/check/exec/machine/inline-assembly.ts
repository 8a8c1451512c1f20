/** Inline assembly in machine code. Its text is never executed: see `assemblyOutput`. */
import { functionHeader } from '../../../ir/module.ts';
import { readFunction } from '../../../ir/parser/index.ts';
import { AsmExtra, asmGroups, AsmOperandKind, type AsmGroup } from '../../../mir/inline-asm.ts';
import type { InlineAssembly } from '../../../model/constant.ts';
import type { Instr } from '../../../model/instr.ts';
import { RegFlag } from '../../../model/operand.ts';
import { outputRules } from '../ir/inline-assembly.ts';
import { cannotExecute } from '../stop.ts';
import { cellsOfBits, type Cell } from '../values.ts';
import { assemblyOutput, assemblySignal } from '../world/world.ts';
import type { SimulatedCpu } from './cpu.ts';

const DEFINITIONS: readonly number[] = [AsmOperandKind.Def, AsmOperandKind.EarlyClobberDef];

const outputCounts = new WeakMap<Instr, number>();

/** The outputs come first. Whether one in memory is the last of them or an input, only the IR says. */
function outputCount({ instr, world, fn }: SimulatedCpu, groups: readonly AsmGroup[]): number {
  const [{ text }, extra] = instr.operands;
  const { module } = world.program;
  const fewest = groups.findLastIndex(({ kind }) => DEFINITIONS.includes(kind)) + 1;
  const mayBeMore =
    groups.at(fewest)?.kind === AsmOperandKind.Memory && extra.value & AsmExtra.MayStore;
  if (!mayBeMore) return fewest;
  const known = outputCounts.get(instr);
  if (known !== undefined) return known;
  const source = functionHeader(module, fn.name)?.defined ? readFunction(module, fn.name) : fn;
  const operandCount = groups.filter(({ kind }) => kind !== AsmOperandKind.Clobber).length;
  const isSame = ({ template, constraints }: InlineAssembly): boolean =>
    template.trim() === text.trim() &&
    constraints.split(',').filter((rule) => /^[^~]/.test(rule)).length === operandCount;
  const counts = source
    .instrs()
    .flatMap(({ operands }) => operands)
    .flatMap(({ constant }) =>
      constant?.kind === 'asm' && isSame(constant) ? outputRules(constant.constraints).length : [],
    );
  if (new Set(counts).size !== 1) cannotExecute('inline assembly whose outputs are not known');
  outputCounts.set(instr, counts[0]);
  return counts[0];
}

/** What is in each input that is one register. */
function inputsOf(cpu: SimulatedCpu, groups: readonly AsmGroup[]): (Cell[] | undefined)[] {
  const inputs = groups.filter(({ kind }) => kind !== AsmOperandKind.Clobber);
  return inputs.map(({ kind, first, count }) => {
    if (kind !== AsmOperandKind.Use || count !== 1) return undefined;
    const place = cpu.placeOf(cpu.instr.operands[first]);
    return cellsOfBits(cpu.registers.read(place), place.bits / 8);
  });
}

function addressOf(cpu: SimulatedCpu, { first, count }: AsmGroup): bigint {
  if (count === 1) return cpu.getWide(first);
  return (
    cpu.target.assemblyAddress?.(cpu, first) ?? cannotExecute('this address in inline assembly')
  );
}

export function inlineAssembly(cpu: SimulatedCpu): void {
  const { instr, world, registers } = cpu;
  const [{ text }, extra] = instr.operands;
  const isEmpty = text.trim() === '';
  const groups = asmGroups(instr);
  const outputs = groups.slice(0, outputCount(cpu, groups));
  const inputs = world.leavesOpen ? [] : inputsOf(cpu, groups.slice(outputs.length));
  if (extra.value & AsmExtra.SideEffects) world.signal(assemblySignal(text), inputs);
  // When it is empty, it only hides a value from the optimiser.
  const tied = instr.operands.flatMap(({ tiedTo }, index) =>
    tiedTo >= 0 && isEmpty ? [{ tiedTo, value: cpu.getWide(index) }] : [],
  );
  for (const [at, group] of outputs.entries())
    if (group.kind === AsmOperandKind.Memory && !isEmpty)
      cpu.storeWide(addressOf(cpu, group), 1, assemblyOutput(text, at) & 0xffn);
  const stack = registers.physical(cpu.target.stackPointer).words;
  for (const { kind, first, count } of groups) {
    if (kind !== AsmOperandKind.Clobber && !(DEFINITIONS.includes(kind) && count > 1)) continue;
    // Assembly may list the stack pointer, but must give it back all the same.
    for (const operand of instr.operands.slice(first, first + count))
      registers.scramble(cpu.placeOf(operand).words.filter((word) => !stack.includes(word)));
  }
  const isDead = ({ first }: AsmGroup): number => Number(instr.operands[first].has(RegFlag.Dead));
  // An output that nobody reads may still be written last.
  for (const group of outputs
    .filter(({ kind, count }) => DEFINITIONS.includes(kind) && count === 1)
    .sort((a, b) => isDead(a) - isDead(b)))
    cpu.setWide(group.first, assemblyOutput(text, outputs.indexOf(group)));
  for (const { tiedTo, value } of tied) cpu.setWide(tiedTo, value);
}

/** `asm goto`. */
export function branchingAssembly(cpu: SimulatedCpu): void {
  inlineAssembly(cpu);
  const labels = cpu.instr.operands.flatMap(({ kind }, at) => (kind === 'block' ? at : []));
  if (labels.length === 0) cannotExecute('an `asm goto` that names no block');
  const exit = cpu.world.assemblyExit(labels.length);
  if (exit >= 0) cpu.jump(labels[exit]);
}
