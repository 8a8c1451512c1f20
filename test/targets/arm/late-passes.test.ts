import { expect, test } from 'vitest';
import { compileFor, instructionsOf, machineFunction, V6M, V7M } from './support.ts';

function run(target: string, pass: string, body: string) {
  const trip = compileFor(target, machineFunction(body), { passes: [pass] });
  return {
    ...trip,
    opcodes: instructionsOf(trip.listing).map((line) => /\bt2?[A-Z]\w*/.exec(line)?.[0]),
  };
}

const branchingOn = (condition: number, setUp: string, filler = '') => `
  bb.0:
    successors: %bb.1, %bb.2
    liveins: $r0, $r1
    ${setUp}
    tBcc %bb.2, ${condition}, $cpsr
  bb.1:
    successors: %bb.2
    liveins: $r0
    ${filler}
  bb.2:
    tBX_RET AL`;
const COMPARE = 'tCMPi8 $r0, 0, AL, implicit-def $cpsr';
const COUNT_DOWN = `$r0, dead $cpsr = tSUBi8 $r0, 1, AL\n${COMPARE}`;
const nops = (count: number) => '$r0 = tMOVr $r0, AL\n'.repeat(count);

test('a comparison with zero goes, unless the branch reads the overflow flag', () => {
  expect(run(V6M, 'arm-compare-elim', branchingOn(1, COUNT_DOWN)).opcodes).toEqual([
    'tSUBi8',
    'tBcc',
    'tBX_RET',
  ]);
  expect(run(V6M, 'arm-compare-elim', branchingOn(12, COUNT_DOWN)).steps).toEqual([]);
});

test('a narrow encoding is refused where it would overwrite live flags', () => {
  const move = '$r1 = t2MOVi 3, AL, $noreg';
  const { opcodes, refusals } = run(
    V7M,
    'thumb2-reduce-size',
    branchingOn(0, `${move}\n${COMPARE}\n${move}`),
  );
  expect(opcodes.slice(0, 3)).toEqual(['tMOVi8', 'tCMPi8', 't2MOVi']);
  expect(refusals.map(({ reason }) => reason.rule)).toEqual(['narrow-encoding-sets-flags']);
});

test.each([
  [V7M, 0, ['tCMPi8', 'tBcc']],
  [V7M, 64, ['tCBZ']],
  [V7M, 65, ['tCMPi8', 'tBcc']],
  [V7M, 129, ['tCMPi8', 't2Bcc']],
  [V6M, 128, ['tCMPi8', 'tBcc']],
  [V6M, 129, ['tCMPi8', 'tBcc', 'tB']],
])('on %s a branch over %i instructions is %j', (target, count, expected) => {
  const { opcodes } = run(target, 'arm-cp-islands', branchingOn(0, COMPARE, nops(count)));
  expect(opcodes.filter((name) => name !== 'tMOVr' && name !== 'tBX_RET')).toEqual(expected);
});

test('a far branch is refused where lr holds the return address', () => {
  const text = machineFunction(branchingOn(0, COMPARE, nops(1100)));
  const { result } = compileFor(V6M, text, { passes: ['arm-cp-islands'], fails: true });
  expect(result.failure?.message).toContain('does not save lr');
});

test.each([
  [10, ['end']],
  [600, ['split']],
])('a constant that is %i stores from the end gets an island at %j', (count, places) => {
  const stores =
    'store volatile i32 305419896, ptr %p\n' + 'store volatile ptr %p, ptr %p\n'.repeat(count);
  const { steps } = compileFor(V6M, `define void @f(ptr %p) {\n${stores}ret void\n}`, {
    verify: false,
  });
  expect(
    steps.filter(({ kind }) => kind === 'place-island').map(({ reason }) => reason),
  ).toMatchObject(places.map((place) => ({ place })));
});

test('neighbouring words merge, unless they are volatile', () => {
  const loads = (flag: string) => `
    bb.0:
      liveins: $r8
      $r0 = t2LDRi12 $r8, 8, AL :: (${flag} load (s32))
      $r1 = t2LDRi12 $r8, 12, AL :: (load (s32))
      tBX_RET AL, implicit $r0, implicit $r1`;
  expect(run(V7M, 'arm-ldst-opt', loads('')).opcodes).toEqual(['t2LDRDi8', 'tBX_RET']);
  expect(run(V7M, 'arm-ldst-opt', loads('volatile')).steps).toEqual([]);
});

test('opposite conditions share an IT block', () => {
  const body = `
    bb.0:
      liveins: $r0, $r1, $cpsr
      $r0 = t2MOVi 1, 0, $cpsr, $noreg, implicit $r0
      $r1 = t2MOVi 2, 1, $cpsr, $noreg, implicit $r1
      tBX_RET AL, implicit $r0, implicit $r1`;
  const { listing, opcodes } = run(V7M, 'thumb2-it', body);
  expect(opcodes).toEqual(['t2IT', 't2MOVi', 't2MOVi', 'tBX_RET']);
  expect(listing).toContain('t2IT 0, 12');
});

test('a store multiple steps a base that is dead, and never a reserved one', () => {
  const stores = (features: string) => {
    const module = `--- |\n  define void @f() "target-features"="${features}" { ret void }\n...\n`;
    const body = `
      bb.0:
        liveins: $r0, $r1, $r3
        tSTRi $r0, $r3, 0, AL :: (store (s32))
        tSTRi $r1, $r3, 1, AL :: (store (s32))
        tBX_RET AL`;
    const text = module + machineFunction(body);
    return compileFor(V6M, text, { passes: ['arm-ldst-opt'] }).listing;
  };
  expect(stores('')).toContain('tSTMIA_UPD');
  expect(stores('+reserve-r3')).not.toContain('tSTMIA_UPD');
});
