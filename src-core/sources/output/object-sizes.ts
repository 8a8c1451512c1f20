/**
 * Reads the size of each function from an object file. Only the object knows it, since the assembler
 * chooses the length of branches. `llvm-nm` may not be installed, and has sizes for ELF alone.
 */
import { ObjectBytes } from './object-bytes.ts';
import { wasmSizes } from './wasm-sizes.ts';

interface ObjectSymbol {
  readonly name: string;
  readonly section: number;
  readonly offset: number;
}

const ELF_MAGIC = 0x464c457f;
const COFF_MACHINES = [0x14c, 0x8664, 0x1c4, 0xaa64, 0xa641];

/** By symbol. Empty for a format that is not read. */
export function functionSizes(bytes: Uint8Array): Map<string, number> {
  if (bytes.length < 32) return new Map();
  const file = new ObjectBytes(bytes);
  const magic = file.number(0, 4);
  if (magic === ELF_MAGIC) return new Map(elfFunctions(file).map(({ name, size }) => [name, size]));
  if (magic === 0x6d736100) return wasmSizes(file);
  if (magic === 0xfeedface || magic === 0xfeedfacf) return machOSizes(file, magic & 1 ? 8 : 4);
  return COFF_MACHINES.includes(file.number(0, 2)) ? coffSizes(file) : new Map<string, number>();
}

/** By symbol. Empty for any other format. */
export function elfFunctionCode(bytes: Uint8Array): Map<string, Uint8Array> {
  const file = new ObjectBytes(bytes);
  const functions = bytes.length >= 32 && file.number(0, 4) === ELF_MAGIC ? elfFunctions(file) : [];
  return new Map(
    functions.map(({ name, start, size }) => [name, bytes.subarray(start, start + size)]),
  );
}

function table(start: number, count: number, entrySize: number): number[] {
  return Array.from({ length: count }, (_, index) => start + index * entrySize);
}

/** `start` is a place in the file. */
function elfFunctions(file: ObjectBytes): { name: string; start: number; size: number }[] {
  const [SHT_SYMTAB, STT_FUNC, EM_ARM] = [2, 2, 40];
  file.isLittleEndian = file.number(5, 1) === 1;
  const word = file.number(4, 1) === 2 ? 8 : 4;
  const offsetOf = (section: number): number => file.number(section + 8 + 2 * word, word);
  const sizeOf = (section: number): number => file.number(section + 8 + 3 * word, word);
  const start = file.number(24 + 2 * word, word);
  // A count that does not fit in the header is kept as the size of section 0.
  const count = file.number(36 + 3 * word, 2) || sizeOf(start);
  const sections = table(start, count, 16 + 6 * word);
  const symbols = sections.find((section) => file.number(section + 4, 4) === SHT_SYMTAB);
  if (symbols === undefined) return [];
  const strings = offsetOf(sections[file.number(symbols + 8 + 4 * word, 4)]);
  // On Arm, the lowest bit of a symbol's value marks Thumb code. On x86, a function may start there.
  const addressBits = file.number(18, 2) === EM_ARM ? ~1 : ~0;
  const [entrySize, info, size] = word === 8 ? [24, 4, 16] : [16, 12, 8];
  return table(offsetOf(symbols), sizeOf(symbols) / entrySize, entrySize)
    .filter((at) => (file.number(at + info, 1) & 0xf) === STT_FUNC)
    .map((at) => {
      const section = sections.at(file.number(at + info + 2, 2)) ?? start;
      const offset = file.number(at + size - word, word) & addressBits;
      const name = file.string(strings + file.number(at, 4));
      return { name, start: offsetOf(section) + offset, size: file.number(at + size, word) };
    });
}

function machOSizes(file: ObjectBytes, word: number): Map<string, number> {
  const [LC_SYMTAB, LC_SEGMENT, N_SECT] = [2, word === 8 ? 0x19 : 1, 0xe];
  const sectionEnds: number[] = [];
  let symbols: ObjectSymbol[] = [];
  for (let at = 24 + word, left = file.number(16, 4); left-- > 0; at += file.number(at + 4, 4)) {
    const command = file.number(at, 4);
    if (command === LC_SEGMENT) {
      const count = file.number(at + 32 + 4 * word, 4);
      for (const section of table(at + 40 + 4 * word, count, 56 + 3 * word)) {
        sectionEnds.push(file.number(section + 32, word) + file.number(section + 32 + word, word));
      }
    } else if (command === LC_SYMTAB) {
      symbols = table(file.number(at + 8, 4), file.number(at + 12, 4), 8 + word)
        .filter((entry) => (file.number(entry + 4, 1) & 0xee) === N_SECT)
        .map((entry) => ({
          name: file.string(file.number(at + 16, 4) + file.number(entry, 4)),
          section: file.number(entry + 5, 1) - 1,
          offset: file.number(entry + 8, word),
        }));
    }
  }
  return distances(symbols, sectionEnds);
}

function coffSizes(file: ObjectBytes): Map<string, number> {
  const [SYMBOL_SIZE, FUNCTION_TYPE] = [18, 0x20];
  const sections = table(20 + file.number(16, 2), file.number(2, 2), 40);
  const start = file.number(8, 4);
  const strings = start + file.number(12, 4) * SYMBOL_SIZE;
  const symbols: ObjectSymbol[] = [];
  // Each symbol says how many auxiliary records follow it.
  for (let at = start; at < strings; at += (1 + file.number(at + 17, 1)) * SYMBOL_SIZE) {
    if (file.number(at + 14, 2) !== FUNCTION_TYPE) continue;
    const isShort = file.number(at, 4) !== 0;
    const name = isShort ? file.string(at, 8) : file.string(strings + file.number(at + 4, 4));
    symbols.push({ name, section: file.number(at + 12, 2) - 1, offset: file.number(at + 8, 4) });
  }
  return distances(
    symbols,
    sections.map((section) => file.number(section + 16, 4)),
  );
}

/** Mach-O and COFF state no sizes, so a symbol reaches to the next one, padding included. */
function distances(
  symbols: readonly ObjectSymbol[],
  sectionEnds: readonly number[],
): Map<string, number> {
  const sizes = new Map<string, number>();
  const backwards = symbols
    .filter(({ section }) => section >= 0 && section < sectionEnds.length)
    .sort((a, b) => b.section - a.section || b.offset - a.offset);
  let [next, end] = [undefined as ObjectSymbol | undefined, 0];
  for (const symbol of backwards) {
    if (next?.section !== symbol.section) end = sectionEnds[symbol.section];
    else if (next.offset > symbol.offset) end = next.offset;
    sizes.set(symbol.name, end - symbol.offset);
    next = symbol;
  }
  return sizes;
}
