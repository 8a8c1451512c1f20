import { describe, expect, test } from 'vitest';
import { checkedRun, Run } from './support/allocate.ts';
import { AL, blockOf, CALL, count, RETURN, thumb, thumb2 } from './support/mir.ts';

const ENTRY = `
    liveins: $r0, $r1
    %0:tgpr = COPY $r0
    %1:tgpr = COPY $r1`;
const CALLER_SAVED = /^r[0-3]$/;

const call = (a: string, b: string) => `$r0 = COPY ${a}\n    $r1 = COPY ${b}\n    ${CALL}`;

const ACROSS_CALL = thumb(`
  bb.0:${ENTRY}
    ${call('%0', '%1')}
    %2:tgpr, dead $cpsr = tADDrr %0, %1, ${AL}
    $r0 = COPY %2
    ${RETURN}`);

/** A hot loop that counts %2 up by %1, and now and then makes a call. */
const COLD_CALL = thumb(`
  bb.0:
    successors: %bb.1${ENTRY}
    %2:tgpr, dead $cpsr = tMOVi8 0, ${AL}
  bb.1:
    successors: %bb.3(0x7f000000), %bb.2(0x01000000)
    %2:tgpr, dead $cpsr = tADDrr %2, %1, ${AL}
    tCMPi8 %2, 9, ${AL}, implicit-def $cpsr
    tBcc %bb.3, 8, $cpsr
  bb.2:
    successors: %bb.3
    ${call('%2', '%2')}
  bb.3:
    successors: %bb.1(0x7c000000), %bb.4(0x04000000)
    tCMPr %2, %0, ${AL}, implicit-def $cpsr
    tBcc %bb.1, 3, $cpsr
  bb.4:
    $r0 = COPY %2
    ${RETURN}`);

describe('assignment', () => {
  test('says what ruled out each register, and why r7 is missing', () => {
    const framed = ACROSS_CALL.replace('%b) {', '%b) "frame-pointer"="all" {');
    const run = checkedRun(framed, { passes: ['greedy'] });
    const second = run
      .ofKind('assign')
      .find(({ reason }) => 'register' in reason && reason.register === 'r5')!;
    const { notes, evidence } = run.explain(second);
    expect(notes).toContain('$r7 is not in the order: the frame pointer.');
    expect(evidence![0].rows.map(({ cells }) => cells.slice(0, 2).join(': '))).toEqual([
      expect.stringMatching(/^(\$r[0-3] ?){4}: clobbered by the call at 80r$/),
      expect.stringMatching(/^\$r4: holds %[01] at 32r$/),
      '$r5: free',
    ]);
  });

  test('takes the next-best register when the user skips the step', () => {
    const [first] = new Run(ACROSS_CALL).ofKind('assign');
    const run = checkedRun(ACROSS_CALL, { skip: { function: 'f', step: first.number } });
    expect(first.reason).toMatchObject({ register: 'r4' });
    expect(run.steps[first.number - 1].reason).toMatchObject({ register: 'r5' });
  });

  test('lets a value share a fixed register that holds a copy of it', () => {
    const run = checkedRun(thumb(`\n  bb.0:${ENTRY}\n    ${call('%0', '%0')}\n    ${RETURN}`));
    expect(count(run.listing(), 'COPY')).toBe(1);
  });

  test('evicts a lighter interval, which cannot evict it back', () => {
    const run = checkedRun(COLD_CALL, { registers: /^r[014]$/ });
    const [eviction] = run.ofKind('evict');
    expect(run.explain(eviction).summary).toMatch(/evicts %\d+ from \$r4/);
    const pairs = run.ofKind('evict').map(({ subjects }) => subjects.map(({ id }) => id));
    for (const [evictor, victim] of pairs) expect(pairs).not.toContainEqual([victim, evictor]);
  });

  test('moves other unspillable intervals as a last resort', () => {
    const run = checkedRun(
      thumb2(`
  bb.0:
    liveins: $r0
    INLINEASM &"", 1, 10, def %0:rgpr
    INLINEASM &"", 1, 11, def early-clobber %1:rgpr, 9, %0
    INLINEASM &"", 1, 9, %1, 12, implicit-def early-clobber $r2
    ${RETURN}`),
      { registers: /^r[12]$/ },
    );
    expect(run.ofKind('recolor')[0].reason).toMatchObject({
      rule: 'last-chance-recoloring',
      moves: [
        { reg: 0, to: 'r2' },
        { reg: 1, to: 'r1' },
      ],
    });
  });

  test('keeps out of a register that crosses blocks, in MIR that lists no live-ins', () => {
    const text = thumb(`
  bb.0:
    successors: %bb.1
    %0:tgpr, dead $cpsr = tADDi3 $r1, 1, ${AL}
  bb.1:
    $r0, dead $cpsr = tSUBrr $r0, %0, ${AL}
    ${RETURN}`).replace('tracksRegLiveness: true', '');
    expect(checkedRun(text, { passes: ['greedy'] }).ofKind('assign')[0].reason).toMatchObject({
      register: 'r1',
    });
  });

  test('says which instruction it ran out of registers for', () => {
    expect(() => new Run(ACROSS_CALL, { registers: /^r4$/ })).toThrow(
      /ran out of registers for %\d+: tADDrr needs more tGPR registers .*the class has r4/,
    );
  });
});

describe('splitting and spilling', () => {
  test('keeps values in registers through a hot loop, and spills around the cold call', () => {
    const run = checkedRun(COLD_CALL, { registers: CALLER_SAVED });
    const listing = run.listing();
    expect(run.ofKind('split').map(({ reason }) => reason.rule)).toContain('region-split');
    for (const hot of [1, 3]) expect(blockOf(listing, hot)).not.toContain('%stack');
    expect(blockOf(listing, 2)).toMatch(/tBL.*(\n.*tLDRspi.*){3}/);
  });

  test('splits around a cold call rather than save a register, when that is set to cost', () => {
    const settings = { 'greedy.csr-first-time-cost': 2 };
    expect(checkedRun(COLD_CALL).listing()).toContain('$r4');
    const run = checkedRun(COLD_CALL, { settings });
    expect(run.steps.map(({ reason }) => reason.rule)).toContain('split-to-spare-callee-saved');
    expect(run.listing()).not.toContain('$r4');
  });

  test('stores a value once, however many calls it crosses', () => {
    const use = `${call('%0', '%0')}\n    `;
    const text = thumb(`\n  bb.0:${ENTRY}\n    ${use.repeat(5)}${RETURN}`);
    const listing = checkedRun(text, { registers: CALLER_SAVED }).listing();
    expect(count(listing, 'tSTRspi')).toBe(1);
    expect(count(listing, 'tLDRspi')).toBe(4);
  });

  test('cuts a very long interval into runs before it searches them', () => {
    const round = `${`%1:tgpr, dead $cpsr = tADDrr %1, %0, ${AL}\n    `.repeat(30)}${call('%1', '%1')}
    %1:tgpr = COPY $r0\n    `;
    const run = new Run(thumb(`\n  bb.0:${ENTRY}\n    ${round.repeat(5)}${RETURN}`), {
      registers: CALLER_SAVED,
    });
    expect(run.problems(({ kind }) => kind === 'split')).toEqual([]);
    expect(run.explain(run.ofKind('split')[0]).summary).toMatch(/each run of 48 of its 151/);
  });

  test('remakes a constant only where the flags are dead', () => {
    const text = (opcode: string, flags: string) =>
      thumb(`
  bb.0:${ENTRY}
    %2:tgpr, dead $cpsr = tMOVi8 7, ${AL}
    ${call('%0', '%1')}
    %3:tgpr = COPY $r0
    tCMPi8 %3, 9, ${AL}, implicit-def $cpsr
    %3:tgpr, dead $cpsr = ${opcode} %3, %2, ${AL}${flags}
    $r0 = COPY %3
    ${RETURN}`);
    const rules = (mir: string) =>
      checkedRun(mir, { registers: CALLER_SAVED }).steps.map(({ reason }) => reason.rule);
    expect(rules(text('tORR', ''))).toContain('rematerialized');
    expect(rules(text('tORR', ''))).not.toContain('spilled');
    expect(rules(text('tADC', ', implicit $cpsr'))).toContain('spilled');
  });

  test("folds a callee's address into its calls, with their masks", () => {
    const indirect = call('%0', '%0').replace(/tBL (.*), @sink/, 'tBLXr $1, %2');
    const run = checkedRun(
      thumb(`
  bb.0:${ENTRY}
    %2:tgpr = tLDRpci %const.0, ${AL} :: (load (s32) from constant-pool)
    ${`${indirect}\n    `.repeat(3)}${RETURN}`),
      { registers: CALLER_SAVED },
    );
    expect(run.ofKind('fold')).toHaveLength(3);
    expect(count(run.listing(), '@sink, csr_aapcs')).toBe(3);
    expect(run.listing()).not.toContain('tLDRpci');
  });

  test('loads an argument from the stack again, rather than spill it', () => {
    const text = thumb(`
  bb.0:${ENTRY}
    %2:tgpr = tLDRspi %fixed-stack.0, 0, ${AL} :: (load (s32) from %fixed-stack.0)
    ${call('%0', '%1')}
    $r0 = COPY %2
    ${RETURN}`).replace(
      'body:',
      'fixedStack: [{ id: 0, offset: 0, size: 4, alignment: 4, isImmutable: true }]\n$&',
    );
    const fiveArguments = text.replace('i32 %b', '$&, i32 %c, i32 %d, i32 %e');
    const listing = checkedRun(fiveArguments, { registers: CALLER_SAVED }).listing();
    expect(listing).toMatch(/tBL.*\n.*\$r0 = tLDRspi %fixed-stack.0/);
    expect(listing).not.toContain('tSTRspi');
  });

  test('narrows a pair so that its store cannot name sp', () => {
    const run = checkedRun(
      thumb2(`
  bb.0:
    liveins: $r0, $r1
    %0:gprpair = COPY $r0_r1
    ${CALL}
    $r0 = COPY %0.gsub_1
    ${RETURN}`),
      { registers: /^r[0-3](_|$)/ },
    );
    expect(run.ofKind('constrain')[0].reason).toMatchObject({ to: 'GPRPair_with_gsub_1_in_rGPR' });
    expect(run.listing()).toContain('t2STRDi8 $r0, $r1');
  });

  test('shares a slot between values that are never live together', () => {
    const run = checkedRun(
      thumb(`
  bb.0:${ENTRY}
    ${call('%0', '%1')}
    %2:tgpr = COPY $r0
    ${call('%0', '%2')}
    $r0 = COPY %2
    %3:tgpr, dead $cpsr = tADDi3 %2, 1, ${AL}
    ${call('%2', '%2')}
    $r0 = COPY %3
    ${RETURN}`),
      { registers: CALLER_SAVED },
    );
    expect(run.ofKind('spill')).toHaveLength(3);
    expect(new Set(run.listing().match(/%stack\.\d+/g)).size).toBe(1);
  });

  test('lets a variable follow its value through a split', () => {
    const debugged = COLD_CALL.replace('    tCMPr %2', '    DBG_VALUE %2, $noreg\n    tCMPr %2');
    const listing = checkedRun(debugged, { registers: CALLER_SAVED }).listing();
    const [, described, compared] = /DBG_VALUE \S*(\$\w+).*\n\s*tCMPr renamable (\$\w+)/.exec(
      listing,
    )!;
    expect(described).toBe(compared);
    const plain = new Run(COLD_CALL, { registers: CALLER_SAVED }).listing();
    expect(listing.replace(/ *DBG_VALUE.*\n/, '')).toBe(plain);
  });
});
