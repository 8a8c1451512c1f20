/** A wrong change to a function is caught, and a change that the LangRef allows is never accused. */
import { describe, expect, test } from 'vitest';
import { Explorer } from '../../src-core/check/exec/explore/explorer.ts';
import { harnessOf, judge } from './support.ts';

const DECLARATIONS = `
  @port = external global i32
  declare void @effect(i32)
  declare void @fill(ptr)
  declare void @stop(i32) noreturn
  declare i32 @square(i32) memory(none) nounwind willreturn
  declare i32 @peek(ptr) memory(argmem: read) nounwind willreturn
  !0 = !{!"root"}
  !1 = !{!"omnipotent char", !0, i64 0}
  !2 = !{!"int", !1, i64 0}
  !3 = !{!"float", !1, i64 0}
  !4 = !{!2, !2, i64 0}
  !5 = !{!3, !3, i64 0}
  !6 = distinct !{!6}
  !7 = distinct !{!7, !6}
  !8 = !{!7}`;

/** Swaps the first two instructions. */
function swapped(header: string, first: string, second: string, rest: string) {
  return judge(
    header,
    [first, second, rest].join('\n'),
    [second, first, rest].join('\n'),
    DECLARATIONS,
  );
}

const changed = (header: string, body: string, from: string | RegExp, to: string) =>
  judge(header, body, body.replace(from, to), DECLARATIONS);

describe('a load that is moved over a store', () => {
  const [store, load, ret] = ['store i32 77, ptr %p', '%v = load i32, ptr %q', 'ret i32 %v'];
  test('is caught through equal pointers', () => {
    expect(swapped('i32 @f(ptr %p, ptr %q)', store, load, ret)).toBe('result');
  });
  test('is allowed by noalias', () => {
    expect(swapped('i32 @f(ptr noalias %p, ptr %q)', store, load, ret)).toBe('same');
  });
  test('is allowed by their types', () => {
    expect(swapped('i32 @f(ptr %p, ptr %q)', `${store}, !tbaa !4`, `${load}, !tbaa !5`, ret)).toBe(
      'same',
    );
  });
});

describe('calls', () => {
  test('keep their order', () => {
    expect(
      swapped('void @f()', 'call void @effect(i32 1)', 'call void @effect(i32 2)', 'ret void'),
    ).toBe('event');
  });
  test('see what was stored before them', () => {
    expect(
      swapped('void @f()', 'store i32 99, ptr @port', 'call void @effect(i32 1)', 'ret void'),
    ).toBe('memory');
  });
  test('do not see a noalias argument', () => {
    expect(
      swapped(
        'void @f(ptr noalias %p)',
        'store i32 99, ptr %p',
        'call void @effect(i32 1)',
        'ret void',
      ),
    ).toBe('same');
  });
  test('do not see a scope that they promise to keep out of', () => {
    const [store, call] = [
      'store i32 99, ptr %p, !alias.scope !8',
      'call void @effect(i32 1), !noalias !8',
    ];
    expect(swapped('void @f(ptr %p)', store, call, 'ret void')).toBe('same');
  });
  test('may write what they are given', () => {
    const start = '%a = alloca i32\n store i32 1000, ptr %a\n';
    const [call, load] = ['call void @fill(ptr %a)\n', '%v = load i32, ptr %a\n'];
    expect(
      judge(
        'i32 @f()',
        `${start}${call}${load}ret i32 %v`,
        `${start}${load}${call}ret i32 %v`,
        DECLARATIONS,
      ),
    ).toBe('result');
  });
  test('that are pure may be moved', () => {
    expect(
      swapped(
        'i32 @f(i32 %x)',
        'call void @effect(i32 1)',
        '%v = call i32 @square(i32 %x)',
        'ret i32 %v',
      ),
    ).toBe('same');
  });
  test('that read may not be moved over a store', () => {
    expect(
      swapped(
        'i32 @f(ptr %p)',
        'store i32 77, ptr %p',
        '%v = call i32 @peek(ptr %p)',
        'ret i32 %v',
      ),
    ).toBe('result');
  });
  test('that do not return have their arguments compared', () => {
    expect(changed('void @f()', 'call void @stop(i32 1)\n unreachable', 'i32 1', 'i32 2')).toBe(
      'event',
    );
  });
});

describe('volatile accesses', () => {
  const twice = 'store volatile i32 1, ptr @port\n store volatile i32 1, ptr @port\n ret void';
  test('may not be dropped, though memory ends the same', () => {
    expect(changed('void @f()', twice, /.*\n/, '')).toBe('event');
  });
  test('may stand for atomic ones', () => {
    const body = 'store atomic i32 1, ptr @port monotonic, align 4\n ret void';
    expect(changed('void @f()', body, /.*\n/, 'store volatile i32 1, ptr @port\n')).toBe('same');
  });
  test('may be split', () => {
    const halves =
      'store volatile i16 0, ptr getelementptr (i8, ptr @port, i64 2)\n store volatile i16 1, ptr @port\n';
    expect(changed('void @f()', twice, /.*\n/, halves)).toBe('same');
  });
  test('are compared in a function that never returns', () => {
    const body =
      'br label %again\nagain:\n %v = load volatile i32, ptr @port\n call void @effect(i32 %v)\n br label %again';
    expect(changed('void @f()', body, 'i32 %v)', 'i32 0)')).toBe('event');
  });
});

describe('what is undefined', () => {
  test('may become anything', () => {
    expect(
      changed(
        'i32 @f()',
        '%a = alloca i32\n %v = load i32, ptr %a\n ret i32 %v',
        'i32 %v',
        'i32 5',
      ),
    ).toBe('same');
  });
  test('excuses a comparison that only differs on overflow', () => {
    const body = '%n = add nsw i8 %x, 1\n %c = icmp sgt i8 %n, %x\n ret i1 %c';
    expect(changed('i1 @f(i8 %x)', body, 'i1 %c', 'i1 true')).toBe('same');
    expect(changed('i1 @f(i8 %x)', body.replace(' nsw', ''), 'i1 %c', 'i1 true')).toBe('result');
  });
  test('may not be introduced', () => {
    expect(changed('i32 @f(i32 %x)', 'ret i32 0', 'ret', '%q = udiv i32 1, %x\n ret')).toBe(
      'ending',
    );
  });
  test('includes where the stack objects are', () => {
    const rest =
      'call void @fill(ptr %a)\n call void @fill(ptr %b)\n %c = icmp ult ptr %a, %b\n ret i1 %c';
    expect(swapped('i1 @f()', '%a = alloca i32', '%b = alloca i32', rest)).toBe('same');
  });
});

test('a comparison is tried on its boundary', () => {
  expect(
    changed(
      'i1 @f(i32 %x)',
      '%y = mul i32 %x, 3\n %c = icmp slt i32 %y, 370368\n ret i1 %c',
      'slt',
      'sle',
    ),
  ).toBe('result');
});

test('an endless loop is caught', () => {
  expect(changed('void @f()', 'br label %a\na:\n ret void', 'ret void', 'br label %a')).toBe(
    'ending',
  );
});

test('a loop whose body has grown a hundredfold is not endless', () => {
  const loop = (filler: string, stride: number) => `br label %a
    a:
      %i = phi i32 [ 0, %0 ], [ %j, %a ]
      ${filler}
      %j = add i32 %i, ${stride}
      %done = icmp eq i32 %j, 200
      br i1 %done, label %b, label %a
    b:
      ret i32 %j`;
  const filler = Array.from({ length: 400 }, (_, at) => `%f${at} = xor i32 %i, ${at}`).join('\n');
  expect(judge('i32 @f()', loop('', 1), loop(filler, 1))).toBe('same');
  expect(judge('i32 @f()', loop('', 1), loop(filler, 0))).toBe('ending');
});

describe('a runaway loop is stopped early', () => {
  const declaration = 'declare void @g()';
  /** Replays a function that returns at once, as one that repeats `body` for ever. */
  function replayLoop(body: string, options = {}, spent = 100_000) {
    const original = harnessOf(`define void @f(ptr %p) {\n ret void\n}\n${declaration}`);
    const changed = harnessOf(`define void @f(ptr %p) {
      br label %a
    a:
      %i = phi i32 [ 0, %0 ], [ %j, %a ]
      %j = add i32 %i, 1
      ${body}
      br label %a
    }\n${declaration}`);
    const behaviour = { ...new Explorer(original).next()!, spent };
    return original.replay(original.stateOf(changed.subject.fn), behaviour, options);
  }

  test('when it makes calls', () => {
    const { world, comparison } = replayLoop('call void @g()', { runsOn: true });
    expect(comparison.judgement).toBe('bad');
    expect(world.events.length).toBeLessThan(30_000);
  });

  test('when it fills memory', () => {
    const { world, comparison } = replayLoop(`
      %q = getelementptr i64, ptr inttoptr (i64 1342177280 to ptr), i32 %i
      store i64 1, ptr %q`);
    expect(comparison.judgement).toBe('bad');
    expect(world.memory.writtenBytes).toBeLessThan(300_000);
  });

  test('and is not judged when it is too long to be shown endless', () => {
    const filler = Array.from({ length: 400 }, (_, at) => `%f${at} = freeze i32 %i`).join('\n');
    expect(replayLoop(filler, {}, 4000).comparison.judgement).toBe('unknown');
  });
});

test('what cannot be executed is unknown, never bad', () => {
  const body = '%v = call i32 @llvm.get.fpmode.i32()\n ret i32 %v';
  expect(judge('i32 @f()', 'ret i32 1', body, 'declare i32 @llvm.get.fpmode.i32()')).toBe(
    'unknown',
  );
});

test.each([
  ['inbounds', 'same'],
  ['', 'result'],
])('an index that is wider than a pointer may lose bits, but not under %j', (flag, verdict) => {
  const before = `%q = getelementptr ${flag} i8, ptr %p, i128 %i\n%r = icmp eq ptr %q, %p\nret i1 %r`;
  const after = '%n = trunc nsw i128 %i to i64\n%r = icmp eq i64 %n, 0\nret i1 %r';
  expect(judge('i1 @f(ptr %p, i128 %i)', before, after)).toBe(verdict);
});
