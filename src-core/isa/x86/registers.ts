/** The registers of x86-64 up to AVX2, with LLVM's names. */
import { numbered, type RegisterDeclaration } from '../../machine/registers/declarations.ts';
import { describeRegisters } from '../../machine/registers/register-file.ts';

/** From the low byte up: two bytes, the low word, the high word, 32 bits and 64 bits. */
type Views = readonly [string, string, string, string, string, string];

/** LLVM names the parts that no instruction can, so that they have units of their own. */
function general([low, high, word, upper, double, quad]: Views): RegisterDeclaration[] {
  const highIndex = /^[A-D]H$/.test(high) ? 'sub_8bit_hi' : 'sub_8bit_hi_phony';
  return [
    { name: low, bits: 8 },
    { name: high, bits: 8 },
    { name: word, bits: 16, parts: { sub_8bit: low, [highIndex]: high } },
    { name: upper, bits: 16 },
    { name: double, bits: 32, parts: { sub_16bit: word, sub_16bit_hi: upper } },
    { name: quad, bits: 64, parts: { sub_32bit: double } },
  ];
}

const GENERAL: readonly Views[] = [
  ...['A', 'C', 'D', 'B'].map((r): Views => [
    `${r}L`,
    `${r}H`,
    `${r}X`,
    `H${r}X`,
    `E${r}X`,
    `R${r}X`,
  ]),
  ...['SI', 'DI', 'BP', 'SP'].map((r): Views => [`${r}L`, `${r}H`, r, `H${r}`, `E${r}`, `R${r}`]),
  ...['R8', 'R9', 'R10', 'R11', 'R12', 'R13', 'R14', 'R15'].map((r): Views => [
    `${r}B`,
    `${r}BH`,
    `${r}W`,
    `${r}WH`,
    `${r}D`,
    r,
  ]),
];

const all = (view: number): string => GENERAL.map((views) => views[view]).join(', ');
const XMM = '(sequence "XMM%u", 0, 15)';
const SYSTEM_V = '(add RBX, RBP, R12, R13, R14, R15)';
const MOST = `(add ${SYSTEM_V}, RCX, RDX, RSI, RDI, R8, R9, R10)`;

/** Instructions name them, but they keep the values that the ABI gives them, so none is stored. */
export const UNCHANGING = ['RIP', 'SSP', 'MXCSR', 'FPCW', 'FPSW', 'DF', 'FS', 'GS'];

export const X86_REGISTERS = describeRegisters({
  indexes: [
    { name: 'sub_8bit', bits: 8 },
    { name: 'sub_8bit_hi', bits: 8, bitOffset: 8 },
    { name: 'sub_8bit_hi_phony', bits: 8, bitOffset: 8 },
    { name: 'sub_16bit', bits: 16 },
    { name: 'sub_16bit_hi', bits: 16, bitOffset: 16 },
    { name: 'sub_32bit', bits: 32 },
    { name: 'sub_xmm', bits: 128 },
  ],
  registers: [
    ...GENERAL.flatMap(general),
    { name: 'EFLAGS', bits: 32 },
    ...UNCHANGING.map((name) => ({ name, bits: 0 })),
    ...numbered(16, (n) => ({ name: `XMM${n}`, bits: 128 })),
    ...numbered(16, (n) => ({ name: `YMM${n}`, bits: 256, parts: { sub_xmm: `XMM${n}` } })),
  ],
  classes: [
    { name: 'GR8', bits: 8, members: `(add ${all(0)}, AH, CH, DH, BH)` },
    { name: 'GR16', bits: 16, members: `(add ${all(2)})` },
    { name: 'GR32', bits: 32, members: `(add ${all(4)})` },
    { name: 'GR64', bits: 64, members: `(add ${all(5)})` },
    { name: 'GR8_NOREX', bits: 8, members: '(add AL, CL, DL, AH, CH, DH, BL, BH)' },
    { name: 'GR16_ABCD', bits: 16, members: '(trunc GR16, 4)' },
    { name: 'GR32_ABCD', bits: 32, members: '(trunc GR32, 4)' },
    { name: 'GR64_ABCD', bits: 64, members: '(trunc GR64, 4)' },
    { name: 'GR32_NOSP', bits: 32, members: '(sub GR32, ESP)' },
    { name: 'GR64_NOSP', bits: 64, members: '(sub GR64, RSP)' },
    { name: 'CCR', bits: 32, members: '(add EFLAGS)', allocatable: false },
    { name: 'FR32', bits: 32, members: XMM },
    { name: 'FR64', bits: 64, members: XMM },
    { name: 'VR128', bits: 128, members: XMM },
    { name: 'VR256', bits: 256, members: '(sequence "YMM%u", 0, 15)' },
  ],
  llvmClasses: [{ name: 'FR16', bits: 32, members: XMM }],
  masks: {
    csr_64: SYSTEM_V,
    csr_win64: `(add ${SYSTEM_V}, RSI, RDI, (sequence "XMM%u", 6, 15))`,
    csr_64_mostregs: `(add ${MOST}, R11, ${XMM})`,
    csr_64_rt_mostregs: `(add ${MOST}, RAX)`,
    csr_64_rt_allregs: `(add ${MOST}, RAX, ${XMM})`,
    csr_64_rt_allregs_avx: `(add ${MOST}, RAX, (sequence "YMM%u", 0, 15))`,
    csr_64_noneregs: '(add RBP)',
    csr_noregs: '(add RIP)',
  },
});
