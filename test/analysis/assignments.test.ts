/** A value has only the names that hold where it is read, and a loop's temporary is not its first value. */
import { expect, test } from 'vitest';
import { sourceNames } from '../../src-core/analysis/variables/source-names.ts';
import { Variables } from '../../src-core/analysis/variables/variables.ts';
import { reportSpillSlots } from '../../src-core/explain/allocation/spill-report.ts';
import { SpillCauses } from '../../src-core/explain/allocation/spill-causes.ts';
import { describeValues } from '../../src-core/explain/values.ts';
import { timeTravel } from '../support/time-travel.ts';

const NAMES = ['bias', 'mix', 'same', 'sum', 'p'];
const gives = (name: string, value: string) =>
  `#dbg_value(${value}, !${10 + NAMES.indexOf(name)}, !DIExpression(), !3)`;

function traced(signature: string, body: string) {
  const text = `declare i32 @next()
declare void @use(i32)
define i32 @f(${signature}) !dbg !1 {
${body}
}
!1 = distinct !DISubprogram(name: "f", file: !2, line: 1)
!2 = !DIFile(filename: "f.c", directory: "/")
!3 = !DILocation(line: 2, scope: !1)
${NAMES.map((name, at) => `!${10 + at} = !DILocalVariable(name: "${name}", scope: !1, line: ${at + 1})`).join('\n')}`;
  const { timeline, unit } = timeTravel(text, { target: 'thumbv6m-none-eabi' });
  return new Variables(timeline, sourceNames(timeline, unit.module));
}

const SUMS = `entry:
  %first = call i32 @next()
  ${gives('mix', 'i32 %first')}
  ${gives('bias', 'i32 %first')}
  ${gives('same', 'i32 %first')}
  ${gives('sum', 'i32 0')}
  br i1 %c, label %loop, label %exit
loop:
  %mix = phi i32 [ %first, %entry ], [ %mixed, %loop ]
  ${gives('mix', 'i32 %mix')}
  %mixed = mul i32 %mix, %first
  ${gives('mix', 'i32 %mixed')}
  %sum = call i32 @next()
  ${gives('sum', 'i32 %sum')}
  %again = icmp ne i32 %sum, %mixed
  br i1 %again, label %loop, label %exit
exit:
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %chosen = phi i32 [ 7, %entry ], [ %sum, %loop ]
  call void @use(i32 %chosen)
  ret i32 %total`;

test.for([
  ['a variable that is given another value is no longer a name of the old one', 0, 'bias, same'],
  ['a phi of all that a variable was given is that variable', -4, 'sum'],
  ['a phi with another constant is not', -3, 'phi(7, sum)'],
] as const)('%s', ([, at, text]) => {
  const variables = traced('i1 %c', SUMS);
  const { result } = variables.timeline.seek(0).instrs().at(at)!;
  expect(describeValues(variables, [variables.firstValue(result!)])?.text).toBe(text);
});

test('a spilled pointer that a loop advances is not called by its first value', () => {
  const kept = ['a', 'b', 'c', 'd', 'e'];
  const variables = traced(
    'ptr %p',
    `entry:
  ${gives('p', 'ptr %p')}
${kept.map((name) => `  %${name} = call i32 @next()`).join('\n')}
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %after, %loop ]
${[...kept, ...kept, ...kept].map((name) => `  call void @use(i32 %${name})`).join('\n')}
  %read = call i32 @next()
  store i32 %read, ptr %at
  %after = getelementptr i32, ptr %at, i32 1
  %again = icmp ne i32 %read, 0
  br i1 %again, label %loop, label %exit
exit:
  ret i32 0`,
  );
  variables.timeline.seek(variables.timeline.lastStep);
  const slots = reportSpillSlots(variables, new SpillCauses(variables));
  const subjects = slots.map(({ report }) => report.summary.split(' is reloaded')[0]);
  expect(subjects).toContain('The temporary that a loop advances from `p`');
  expect(subjects).not.toContain('`p`');
});
