import { expect, test } from 'vitest';
import { bisectText } from '../../support/suspects.ts';
import { timeTravel } from '../../support/time-travel.ts';

const options = { passes: ['codegenprepare'] };

function branchOn(junction: string, result = '2') {
  return `define i32 @f(i32 %a, i32 %b) {
    entry:
      %x = icmp slt i32 %a, 3
      %y = icmp ugt i32 %b, 9
      %c = ${junction}
      %number = zext i1 %c to i32
      br i1 %c, label %yes, label %join
    yes:
      br label %join
    join:
      %r = phi i32 [ 1, %entry ], [ ${result}, %yes ]
      ret i32 %r
  }`.replace(result === '2' ? /%number.*/ : '', '');
}

test.each([
  'and i1 %x, %y',
  'or i1 %x, %y',
  'select i1 %x, i1 %y, i1 false',
  'select i1 %x, i1 true, i1 %y',
])('a branch on %s becomes two', async (junction) => {
  expect(timeTravel(branchOn(junction), options).listing.match(/br i1/g)).toHaveLength(2);
  expect((await bisectText(branchOn(junction), options)).verdict).toBe('clean');
});

test('a condition that is wanted as a value too stays whole', () => {
  expect(timeTravel(branchOn('and i1 %x, %y', '%number'), options).steps).toEqual([]);
});
