import { describe, expect, test } from 'vitest';
import { timeTravel } from '../../support/time-travel.ts';

function run(pass: string, body: string, target = 'aarch64-linux-gnu') {
  const text = `declare i32 @g()\ndefine i32 @f(i1 %a, i1 %b, i1 %c, ptr %p, ptr %q) {\nentry:\n${body.replaceAll('; ', '\n')}\n}`;
  return timeTravel(text, { target, passes: ['legalise', pass] }).listing;
}

test('edges that give a phi the same constant meet first', () => {
  const listing = run(
    'share-phi-edges',
    `br i1 %a, label %done, label %one; one:; br i1 %b, label %done, label %two; two:; br i1 %c, label %done, label %last
    last:; br label %done; done:; %r = phi i32 [ 7, %entry ], [ 7, %one ], [ 7, %two ], [ 1, %last ]; ret i32 %r`,
  );
  expect(listing).toMatch(/phi i32 \[ 1, %last \], \[ 7, %b\d+ \]\n/);
});

describe('duplicate-returns', () => {
  const body = (
    call: string,
  ) => `br i1 %a, label %calls, label %done; calls:; %x = ${call} i32 @g(); br label %done
    done:; %r = phi i32 [ 0, %entry ], [ %x, %calls ]; ret i32 %r`;

  test('copies a return up to a tail call', () =>
    expect(run('duplicate-returns', body('tail call'))).toContain('ret i32 %x'));

  test('leaves other calls, and targets without tail calls', () => {
    expect(run('duplicate-returns', body('call'))).not.toContain('ret i32 %x');
    expect(run('duplicate-returns', body('tail call'), 'thumbv6m-none-eabi')).not.toContain(
      'ret i32 %x',
    );
  });
});

describe('merge-stores', () => {
  const body = (
    between: string,
  ) => `%p1 = getelementptr i8, ptr %p, i32 1; %p2 = getelementptr i8, ptr %p, i32 2
    store i8 2, ptr %p1; ${between}; store i16 1027, ptr %p2; store i8 1, ptr %p; ret i32 0`;
  const stores = (listing: string) => listing.match(/store /g)?.length;

  test('makes a word of bytes and a halfword', () => {
    expect(run('merge-stores', body(''))).toContain(`store i32 ${0x04030201}, ptr %p, align 1`);
  });

  test('moves no store past what may read it', () => {
    expect(stores(run('merge-stores', body('%v = load volatile i8, ptr %q')))).toBe(3);
  });

  test('makes no unaligned store where that would fault', () => {
    expect(stores(run('merge-stores', body(''), 'thumbv6m-none-eabi'))).toBe(3);
  });
});
