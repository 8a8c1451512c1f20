import { expect, test } from 'vitest';
import { compileFor, instructionsOf, machineFunction, V6M } from '../../targets/arm/support.ts';

function propagate(...lines: string[]) {
  const body = ['bb.0:', 'liveins: $r0, $r1, $r8', ...lines, 'tBX_RET AL, implicit $r0'].join('\n');
  const { listing } = compileFor(V6M, machineFunction(body), { passes: ['machine-cp'] });
  return instructionsOf(listing).slice(0, -1);
}

test('a copy back to where the value still is goes', () => {
  const store = 'tSTRi $r0, $r2, 0';
  expect(propagate('$r2 = COPY $r0', '$r0 = COPY $r2', `${store}, AL`)).toEqual([
    'tSTRi $r0, $r0, 0',
  ]);
});

test('a result is computed where it is wanted', () => {
  expect(propagate('$r2 = tLDRi $r0, 0, AL', '$r0 = COPY $r2')).toEqual(['$r0 = tLDRi $r0, 0']);
});

test.each([
  ['the reader cannot name the source', ['$r2 = COPY $r8', '$r0 = tLDRi $r2, 0, AL']],
  [
    'the source changes first',
    ['$r2 = COPY $r1', '$r1 = tLDRi $r0, 0, AL', '$r0 = tLDRr $r2, $r1, AL'],
  ],
  ['the reader is tied', ['$r0 = COPY $r1', '$r0, dead $cpsr = tADDi8 $r0, 9, AL']],
])('a copy stays when %s', (_, lines) => {
  expect(propagate(...lines)).toHaveLength(lines.length);
});
