/** The families of loads and stores, and the addressing modes that each comes in. */

/** What one register of a load or store carries. */
export interface Transfer {
  /** The middle of the opcode's name: `X` in `LDRXui`. */
  readonly suffix: string;
  readonly className: string;
  readonly bytes: number;
  readonly registerBits: number;
  readonly signExtends: boolean;
  /** What follows `ldr` in the mnemonic. */
  readonly mnemonic: string;
  readonly pairs: boolean;
}

export type AddressingMode = 'scaled' | 'unscaled' | 'pre' | 'post' | 'roW' | 'roX';

export interface AccessForm {
  readonly name: string;
  readonly loads: boolean;
  readonly transfer: Transfer;
  readonly mode: AddressingMode;
  readonly paired: boolean;
  /** It stores allocation tags. */
  readonly tags: boolean;
  /** The operand indexes of the first register transferred, and of the base; the offset follows. */
  readonly data: number;
  readonly base: number;
  /** The bytes that one unit of the offset stands for, and the range of units. */
  readonly scale: number;
  readonly lowest: number;
  readonly highest: number;
  /** The same access in each mode that it has. */
  readonly siblings: Readonly<Partial<Record<AddressingMode, AccessForm>>>;
}

function transfer(suffix: string, className: string, bytes: number, mnemonic = ''): Transfer {
  const registerBits = Number(/\d+/.exec(className));
  const signExtends = mnemonic.startsWith('s');
  return { suffix, className, bytes, registerBits, signExtends, mnemonic, pairs: bytes >= 4 };
}

const TRANSFERS = [
  transfer('BB', 'GPR32', 1, 'b'),
  transfer('HH', 'GPR32', 2, 'h'),
  transfer('W', 'GPR32', 4),
  transfer('X', 'GPR64', 8),
  transfer('B', 'FPR8', 1),
  transfer('H', 'FPR16', 2),
  transfer('S', 'FPR32', 4),
  transfer('D', 'FPR64', 8),
  transfer('Q', 'FPR128', 16),
  transfer('SBW', 'GPR32', 1, 'sb'),
  transfer('SBX', 'GPR64', 1, 'sb'),
  transfer('SHW', 'GPR32', 2, 'sh'),
  transfer('SHX', 'GPR64', 2, 'sh'),
  transfer('SW', 'GPR64', 4, 'sw'),
];

type Family = Pick<AccessForm, 'loads' | 'transfer' | 'paired' | 'tags'>;

const TAG_GRANULE = 16;

function offsetRange({ paired, tags, transfer }: Family, mode: AddressingMode): number[] {
  if (paired) return [tags ? TAG_GRANULE : transfer.bytes, -64, 63];
  if (tags) return [TAG_GRANULE, -256, 255];
  return mode === 'scaled' ? [transfer.bytes, 0, 4095] : [1, -256, 255];
}

function formsOf(family: Family, names: Partial<Record<AddressingMode, string>>): AccessForm[] {
  const { loads, transfer, paired, tags } = family;
  const siblings: Partial<Record<AddressingMode, AccessForm>> = {};
  for (const [mode, name] of Object.entries(names) as [AddressingMode, string][]) {
    const data = mode === 'pre' || mode === 'post' ? 1 : 0;
    const base = data + (paired ? 2 : 1);
    const [scale, lowest, highest] = offsetRange(family, mode);
    siblings[mode] = {
      name,
      loads,
      transfer,
      mode,
      paired,
      tags,
      data,
      base,
      scale,
      lowest,
      highest,
      siblings,
    };
  }
  return Object.values(siblings);
}

function plainForms(transfer: Transfer, loads: boolean): AccessForm[] {
  const [verb, { suffix }] = [loads ? 'LD' : 'ST', transfer];
  const [single, pair] = [`${verb}R${suffix}`, `${verb}P${suffix}`];
  const singles = formsOf(
    { loads, transfer, paired: false, tags: false },
    {
      scaled: `${single}ui`,
      unscaled: `${verb}UR${suffix}i`,
      pre: `${single}pre`,
      post: `${single}post`,
      roW: `${single}roW`,
      roX: `${single}roX`,
    },
  );
  if (!transfer.pairs) return singles;
  const names = { scaled: `${pair}i`, pre: `${pair}pre`, post: `${pair}post` };
  return [...singles, ...formsOf({ loads, transfer, paired: true, tags: false }, names)];
}

function tagForms(): AccessForm[] {
  const singles = ['STG', 'STZG', 'ST2G', 'STZ2G'].flatMap((name) => {
    const granules = transfer(name, 'GPR64sp', name.includes('2') ? 2 * TAG_GRANULE : TAG_GRANULE);
    const names = { scaled: `${name}i`, pre: `${name}PreIndex`, post: `${name}PostIndex` };
    return formsOf({ loads: false, transfer: granules, paired: false, tags: true }, names);
  });
  const family = { loads: false, transfer: transfer('STGP', 'GPR64', 8), paired: true, tags: true };
  return [...singles, ...formsOf(family, { scaled: 'STGPi', pre: 'STGPpre', post: 'STGPpost' })];
}

let byName: ReadonlyMap<string, AccessForm> | undefined;

/** By opcode name. */
export function accessForms(): ReadonlyMap<string, AccessForm> {
  if (byName) return byName;
  const loads = TRANSFERS.flatMap((one) => plainForms(one, true));
  const stores = TRANSFERS.flatMap((one) => (one.signExtends ? [] : plainForms(one, false)));
  byName = new Map([...loads, ...stores, ...tagForms()].map((form) => [form.name, form]));
  return byName;
}

function fitsOffset({ scale, lowest, highest }: AccessForm, bytes: number): boolean {
  return bytes % scale === 0 && bytes >= lowest * scale && bytes <= highest * scale;
}

/** The scaled or the unscaled sibling, whichever can encode an offset in bytes. */
export function formForOffset({ siblings }: AccessForm, bytes: number): AccessForm | undefined {
  const { scaled, unscaled } = siblings;
  if (scaled && fitsOffset(scaled, bytes)) return scaled;
  return unscaled && fitsOffset(unscaled, bytes) ? unscaled : undefined;
}
