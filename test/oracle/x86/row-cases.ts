/** Makes instances of x86 rows and states to run them on, and runs them in the layout of `rows.c`. */
import { RegisterValues } from '../../../src-core/check/exec/machine/register-values.ts';
import type { Dice } from '../../../src-core/check/exec/seeded.ts';
import { fromLanes, lane, withLane } from '../../../src-core/isa/lanes.ts';
import { findSemantics } from '../../../src-core/isa/registry.ts';
import { STATUS } from '../../../src-core/isa/x86/flags.ts';
import type { Cpu } from '../../../src-core/model/cpu.ts';
import { Func } from '../../../src-core/model/func.ts';
import type { Instr } from '../../../src-core/model/instr.ts';
import type { Opcode } from '../../../src-core/model/opcode.ts';
import { physReg, physRegName } from '../../../src-core/model/register.ts';
import { BINARY32, BINARY64 } from '../../../src-core/support/binary-format.ts';

export const X86 = findSemantics({ triple: 'x86_64-linux-gnu', cpu: '', features: [] })!;
export const STATE_ADDRESS = 0x20_0000_0000n;

/** The fields of a state in order, with their bytes. */
// prettier-ignore
export const FIELDS = Object.entries({
  memory: 128, ymm0: 32, ymm1: 32, ymm2: 32, ymm3: 32,
  rax: 8, rcx: 8, rdx: 8, rbx: 8, r8: 8, rsi: 8, rdi: 8, eflags: 8, row: 8, faulted: 8,
});
const REGISTERS = FIELDS.slice(1, -2).map(([name]) => name);
export type State = Record<string, bigint>;

const MEMBERS: Record<string, string[]> = {
  GR8: ['al', 'cl', 'dl', 'bl', 'ah', 'ch'],
  GR16: ['ax', 'cx', 'dx', 'bx', 'r8w'],
  GR32: ['eax', 'ecx', 'edx', 'ebx', 'r8d'],
  GR64: ['rax', 'rcx', 'rdx', 'rbx', 'r8'],
  VR128: ['xmm0', 'xmm1', 'xmm2', 'xmm3'],
  VR256: ['ymm0', 'ymm1', 'ymm2', 'ymm3'],
};

function immediateFor(name: string, dice: Dice): bigint {
  if (/^(CMOV|SETCC|V?ROUND)/.test(name)) return dice.bits(4);
  if (/^V?CMP[PS][SD]/.test(name)) return dice.bits(name.startsWith('V') ? 5 : 3);
  if (name === 'MOV32ri64') return dice.bits(32);
  const integer = /^(?:LOCK_)?(?:AD[DC]|S[UB]B|AND|X?OR|CMP|TEST|IMUL|MOV)(\d+)/.exec(name);
  if (!integer) return dice.bits(dice.pick([1, 3, 5, 6, 8, 8, 8]));
  const bits = /i8/.test(name) ? 8 : /i32/.test(name) ? 32 : Number(integer[1]);
  return BigInt.asIntN(bits, dice.bits(bits));
}

/** A line of MIR. A gather needs three different registers. */
export function instanceOf(opcode: Opcode, dice: Dice): string {
  const { name, implicitDefs, implicitUses } = opcode;
  const specs = /^BS[FR]/.test(name) ? scanOperands(opcode) : opcode.operands;
  const isGather = name.includes('GATHER');
  const index = !isGather ? '$rdi' : /(Q..?|D(D|PS))Yrm/.test(name) ? '$ymm3' : '$xmm3';
  // No encoding has both a high byte and a REX prefix.
  const excluded = /^[A-Z_]+8|NOREX/.test(name) ? /r8/ : /h/;
  const texts: string[] = [];
  while (texts.length < specs.length) {
    const { role, className = 'VR128', tiedTo, kinds } = specs[texts.length];
    const members = MEMBERS[className].filter((one) => !excluded.test(one));
    if (kinds) texts.push('$rsi', '8', index, '16', '$noreg');
    else if (role === 'other') texts.push(`${immediateFor(name, dice)}`);
    else if (role === 'def' && name.endsWith('SAVE_RBX')) texts.push('$r8');
    else if (tiedTo !== undefined) texts.push(texts[tiedTo]);
    else texts.push(`$${isGather ? members[texts.length] : dice.pick(members)}`);
  }
  const results = texts.splice(0, specs.filter(({ role }) => role === 'def').length);
  const implicit = [
    ...implicitDefs.map((reg) => `implicit-def $${physRegName(reg)}`),
    ...implicitUses.map((reg) => `implicit $${physRegName(reg)}`),
  ];
  return `${results.join(', ')}${results.length > 0 ? ' = ' : ''}${name} ${[...texts, ...implicit].join(', ')}`;
}

/** The row leaves its operands open, since releases differ. */
function scanOperands({ name, operands: [result] }: Opcode): Opcode['operands'] {
  const source = { ...result, role: 'use' as const };
  const address = X86.opcodes.get('MOV8rm')!.operands.slice(1);
  return [result, { ...source, tiedTo: 0 }, ...(name.endsWith('m') ? address : [source])];
}

const REALS = [
  0,
  -0,
  1,
  -1,
  0.5,
  2.5,
  -3.5,
  1e-40,
  1e-310,
  65520,
  2 ** 31,
  -(2 ** 31),
  2 ** 63,
  Infinity,
  -Infinity,
];

function laneFor(bits: number, dice: Dice): bigint {
  const format = bits === 32 ? BINARY32 : BINARY64;
  const kind = dice.below(bits < 32 ? 4 : 7);
  if (kind === 0)
    return dice.pick([0n, 1n, -1n, 1n << BigInt(bits - 1), (1n << BigInt(bits - 1)) - 1n]);
  if (kind === 1) return dice.bits(dice.pick([2, 4, 6]));
  if (kind < 4) return dice.bits(bits);
  if (kind === 4) return format.fromNumber(dice.pick(REALS));
  if (kind === 5 && dice.percent(30)) return format.infinity | dice.bits(bits);
  return format.fromNumber((dice.below(2 ** 20) - 2 ** 19) / 777);
}

/** Equal lanes and equal registers are likely, since many results turn on them. */
export function valuesFor(dice: Dice): State {
  const width = dice.pick([8, 16, 32, 32, 64, 64]);
  const shared = fromLanes(64 / width, width, () => laneFor(width, dice));
  const next = () => (dice.percent(15) ? shared : laneFor(width, dice));
  return Object.fromEntries(
    FIELDS.map(([name, bytes]) => [name, fromLanes((8 * bytes) / width, width, next)]),
  );
}

/** Points the address at the state's memory, now and then where it is not aligned. */
export function stateFor(name: string, row: number, values: State, dice: Dice): State {
  const state: State = {
    ...values,
    rsi: STATE_ADDRESS + (dice.percent(15) ? 8n : 0n),
    rdi: 2n,
    eflags: BigInt(dice.below(0x1000) & STATUS),
    row: BigInt(row),
    faulted: 0n,
  };
  if (name.startsWith('REP_')) return { ...state, rcx: dice.bits(3), rdi: STATE_ADDRESS + 24n };
  if (name.includes('_RM')) return { ...state, rax: 3n, rcx: 15n, rdx: 0n, rbx: 9n, r8: 12n };
  if (name.includes('CMPXCHG') && dice.percent(50))
    return { ...state, rax: lane(state.memory, 64, 4), rdx: lane(state.memory, 64, 5) };
  if (/DIV\d/.test(name) && dice.percent(50))
    return { ...state, rdx: 0n, rax: state.rax & ~0xff00n };
  if (!name.includes('GATHER')) return state;
  const bits = name.includes('GATHERD') ? 32 : 64;
  return { ...state, ymm3: fromLanes(256 / bits, bits, () => dice.bits(3) - 2n) };
}

const registers = new RegisterValues(new Func('f'), X86);
const FAULT = new Error('fault');

/** What is undefined comes from `garbage`. */
export function execute(instr: Instr, state: State, garbage: number): State {
  registers.reset(0);
  let { memory } = state;
  const getRegister = (reg: number) => registers.read(X86.storage.placeOf(reg as never));
  const setRegister = (reg: number, value: bigint) =>
    registers.write(X86.storage.placeOf(reg as never), value);
  for (const name of REGISTERS) setRegister(physReg(name), state[name]);
  const cpu: Partial<Cpu> = {
    instr,
    get flags() {
      return Number(getRegister(X86.flagsRegister!));
    },
    set flags(value) {
      setRegister(X86.flagsRegister!, BigInt(value));
    },
    getRegister,
    setRegister,
    getWide(at) {
      const operand = instr.operands[at];
      return operand.isReg ? getRegister(operand.reg) : BigInt.asUintN(64, operand.wideValue);
    },
    setWide: (at, value) => setRegister(instr.operands[at].reg, value),
    loadWide: (address, bytes) =>
      BigInt.asUintN(8 * bytes, memory >> (8n * (address - STATE_ADDRESS))),
    storeWide(address, bytes, value) {
      for (let at = 0; at < bytes; at++)
        memory = withLane(memory, 8, Number(address - STATE_ADDRESS) + at, lane(value, 8, at));
    },
    arbitrary: () => garbage,
    fault() {
      throw FAULT;
    },
    fence() {},
    spend() {},
  };
  try {
    instr.opcode.run!(cpu as Cpu);
  } catch (error) {
    if (error === FAULT) return { faulted: 1n };
    throw error;
  }
  return {
    ...Object.fromEntries(REGISTERS.map((name) => [name, getRegister(physReg(name))])),
    memory,
    faulted: 0n,
  };
}
