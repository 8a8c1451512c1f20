/** Buries a small failing input, among other functions or in a long function, for a reducer to dig out. */
import { Dice } from '../../src-core/check/exec/seeded.ts';

const OPERATIONS = ['add', 'xor', 'sub', 'mul', 'or'];

/** About `count` instructions that read and write `%memory`, with a branch now and then. */
function filler(
  dice: Dice,
  tag: string,
  start: string,
  count: number,
): { lines: string[]; last: string } {
  const [lines, values] = [[] as string[], [start]];
  for (let at = 0; lines.length < count; at++) {
    const [name, last, other] = [`${tag}${at}`, values.at(-1), dice.pick(values.slice(-8))];
    const address = `%${name}.at = getelementptr i64, i64* %memory, i64 ${dice.below(16)}`;
    const kind = dice.below(12);
    if (kind === 0) lines.push(address, `store i64 ${other}, i64* %${name}.at`);
    else if (kind === 1) {
      lines.push(
        address,
        `%${name}.in = load i64, i64* %${name}.at`,
        `%${name} = add i64 ${last}, %${name}.in`,
      );
    } else if (kind === 2) {
      lines.push(
        `%${name}.if = icmp ult i64 ${last}, ${other}`,
        `br i1 %${name}.if, label %${name}.yes, label %${name}.no`,
        ...[
          `${name}.yes:`,
          address,
          `store i64 ${last}, i64* %${name}.at`,
          `br label %${name}.end`,
        ],
        ...[
          `${name}.no:`,
          `%${name}.else = add i64 ${last}, ${dice.below(99)}`,
          `br label %${name}.end`,
        ],
        `${name}.end:`,
        `%${name} = phi i64 [ ${last}, %${name}.yes ], [ %${name}.else, %${name}.no ]`,
      );
    } else {
      const operand = other === last || dice.percent(30) ? 2 * dice.below(500) + 3 : other;
      lines.push(
        `%${name} = ${dice.pick(OPERATIONS.slice(0, typeof operand === 'number' ? 4 : 3))} i64 ${last}, ${operand}`,
      );
    }
    if (kind !== 0) values.push(`%${name}`);
  }
  return {
    lines: lines.map((line) => (line.endsWith(':') ? line : `  ${line}`)),
    last: values.at(-1)!,
  };
}

/** `core` makes the i64 `%out` of the i64 `%in`. It goes in the middle of at least `count` instructions. */
export function longFunction(core: string, count: number, seed: number): string {
  const dice = new Dice(seed);
  const [before, after] = [
    filler(dice, 'a', '%x', 0.6 * count),
    filler(dice, 'b', '%out', 0.6 * count),
  ];
  const middle = core.replaceAll('%in', before.last);
  return [
    'define i64 @long(i64 %x, i64* %memory) {',
    ...before.lines,
    middle,
    ...after.lines,
    `  ret i64 ${after.last}`,
    '}',
    '',
  ].join('\n');
}

/** The functions of an .ll or .mir file, between others that are sound. */
export function amongOthers(text: string, seed = 1): string {
  const isMir = /^---/m.test(text);
  const isTyped = /\w\*/.test(text) || !/\bptr\b/.test(text);
  const other = (name: string, at: number): string => {
    const { lines, last } = filler(new Dice(seed + at), 'v', '%x', 20);
    const body = `define i64 @${name}(i64 %x, i64* %memory) {\n${lines.join('\n')}\n  ret i64 ${last}\n}\n`;
    return isTyped ? body : body.replaceAll('i64*', 'ptr');
  };
  const names = ['filler0', 'filler1', 'filler2', 'filler3'];
  if (!isMir) {
    const [one, two, ...rest] = names.map(other);
    return text.replace(/^define /m, `${one}${two}define `) + rest.join('');
  }
  const ret = /triple = "x86/.test(text) ? 'RET64' : 'RET_ReallyLR';
  const machine = (name: string): string =>
    `---\nname: ${name}\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    ${ret}\n...\n`;
  const stubs = names.map((name) => `  define void @${name}() { ret void }\n`).join('');
  return (
    text.replace(/^\.\.\.\n/m, `${stubs}...\n${machine(names[0])}`) +
    names.slice(1).map(machine).join('')
  );
}

/** LLVM 14 takes this for a swap of two bytes on RISC-V, and loses the third. */
export const HALF_SWAP = `  %up = shl i64 %in, 8
  %down = lshr i64 %in, 8
  %both = or i64 %up, %down
  %top = shl i64 %both, 48
  %out = ashr i64 %top, 48`;
