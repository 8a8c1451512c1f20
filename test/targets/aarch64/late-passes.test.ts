import { describe, expect, test } from 'vitest';
import { timeTravel } from '../../support/time-travel.ts';
import { machineBlock } from './support.ts';

/** Lines are separated by `;`. Returns the opcodes that are left. */
function run(pass: string, source: string) {
  const text = machineBlock([...source.split('; '), 'RET undef $lr']).replace(
    / {2}(bb\.[1-9])/g,
    '$1',
  );
  const { fn, listing } = timeTravel(text, { passes: [pass] });
  return {
    listing,
    opcodes: fn
      .instrs()
      .map(({ opcode }) => opcode.name)
      .slice(0, -1)
      .join(' '),
  };
}

const SETS = 'implicit-def $nzcv';
const select = (condition: number) => `$x3 = CSELXr $x3, $x1, ${condition}, implicit $nzcv`;

describe('aarch64-compare-elim', () => {
  const compare = (amount: number) => `$xzr = SUBSXri $x0, ${amount}, 0, ${SETS}`;

  test.each([
    [`${compare(5)}; ${select(0)}; ${compare(5)}; ${select(11)}`, 'SUBSXri CSELXr CSELXr'],
    [
      `${compare(5)}; $x0 = ADDXri $x0, 1, 0; ${compare(5)}; ${select(0)}`,
      'SUBSXri ADDXri SUBSXri CSELXr',
    ],
    [`$x2 = SUBXri $x0, 5, 0; ${compare(5)}; ${select(8)}`, 'SUBSXri CSELXr'],
    [`$x0 = SUBXri $x0, 5, 0; ${compare(5)}; ${select(0)}`, 'SUBXri SUBSXri CSELXr'],
    [`$x0 = ADDXrr $x0, $x1; ${compare(0)}; ${select(12)}`, 'ADDXrr SUBSXri CSELXr'],
    [
      `${compare(1)}; $x0 = ADDXrr $x0, $x1; ${select(0)}; ${compare(0)}; ${select(0)}`,
      'SUBSXri ADDXrr CSELXr SUBSXri CSELXr',
    ],
  ])('%s', (source, expected) =>
    expect(run('aarch64-compare-elim', source).opcodes).toBe(expected),
  );

  test('"less than zero" becomes "negative", which overflow does not change', () => {
    const { listing } = run(
      'aarch64-compare-elim',
      `$x0 = ADDXrr $x0, $x1; ${compare(0)}; ${select(11)}`,
    );
    expect(listing).toMatch(/ADDSXrr.*\n.*CSELXr \$x3, \$x1, 4,/);
  });

  test('flags are kept live into a block that repeats the compare', () => {
    const source = `${compare(5)}; Bcc 12, %bb.2, implicit killed $nzcv; bb.1:; liveins: $x0, $x1, $x3; ${compare(5)}; ${select(0)}; bb.2:`;
    expect(run('aarch64-compare-elim', source).listing).toMatch(
      /liveins: .*\$nzcv\s+\$x3 = CSELXr/,
    );
  });
});

test.each([
  ['CBNZX $x0', '$x0 = MOVi64imm 0', false],
  ['CBZX $x0', '$x0 = MOVi64imm 0', true],
  ['CBNZW $w0', '$x0 = MOVi64imm 0', true],
  ['CBNZW $w0', '$w0 = MOVi32imm 0, implicit-def $x0', true],
])('after %s falls through, %s is needed: %s', (branch, move, needed) => {
  const { opcodes } = run('aarch64-copyelim', `${branch}, %bb.2; bb.1:; ${move}; bb.2:`);
  expect(opcodes.includes('MOVi')).toBe(needed);
});
