/** Spells the flag words of INLINEASM as a dump does. MIR, and so Spillway, has them as numbers. */

const EXTRAS = { sideeffect: 1, mayload: 8, maystore: 16, isconvergent: 32, alignstack: 2 };
const INTEL_DIALECT = 4;
const KINDS = ['', 'reguse', 'regdef', 'regdef-ec', 'clobber', 'imm', 'mem', 'func'];

/** `classes` has the names of the register classes, in LLVM's order. */
export function withAsmFlags(line: string, classes: readonly string[]): string {
  const match = /^(.*\bINLINEASM(?:_BR)? &(?:"[^"]*"|[^,]*)), (\d+)(.*)$/.exec(line);
  if (!match) return line;
  const extra = Number(match[2]);
  const extras = Object.entries(EXTRAS).flatMap(([name, bit]) => (extra & bit ? `[${name}]` : []));
  const dialect = extra & INTEL_DIALECT ? '[inteldialect]' : '[attdialect]';
  const operands = match[3].replace(/ \/\*.*?\*\//g, '').split(', ');
  for (let at = 1, group = 0; /^\d+$/.test(operands[at] ?? ''); group++) {
    const word = Number(operands[at]);
    operands[at] = `$${group}:[${describe(word, classes)}]`;
    at += 1 + ((word >>> 3) & 0x1fff);
  }
  return `${match[1]} ${extras.join(' ')} ${dialect}${operands.join(', ')}`;
}

function describe(word: number, classes: readonly string[]): string {
  const [kind, data] = [KINDS[word & 7], (word >>> 16) & 0x3fff];
  if (word >>> 31) return `${kind} tiedto:$${data}`;
  if (kind === 'mem') return 'mem:m';
  return data === 0 ? kind : `${kind}:${classes[data - 1]}`;
}
